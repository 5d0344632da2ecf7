#include "CFacepad.h"

#ifdef __APPLE__
#include <CommonCrypto/CommonDigest.h>
#define SHA256 CC_SHA256
#else
#include <openssl/sha.h>
#endif

void facepad_sha256(const void *bytes, uint32_t count, unsigned char *digest) { SHA256(bytes, count, digest); }
