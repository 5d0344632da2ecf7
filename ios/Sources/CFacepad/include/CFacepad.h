// ONNX Runtime's C API, for which Microsoft's Swift package has no module, and the system's SHA-256.
#pragma once

#include <onnxruntime/onnxruntime_c_api.h>
#include <stdint.h>

/// Writes 32 bytes to `digest`.
void facepad_sha256(const void *bytes, uint32_t count, unsigned char *digest);
