"""Reads a checkpoint in PyTorch's older format without PyTorch, allowing nothing but tensors."""

import collections
import io
import pickle
from typing import Any

import numpy as np

from facepad.plugin import Floats

_STORAGES = {"FloatStorage": np.float32, "LongStorage": np.int64}


def read_checkpoint(content: bytes) -> dict[str, Floats]:
    file = io.BytesIO(content)
    storages: dict[str, Any] = {}

    def tensor(storage: Any, offset: int, shape: tuple[int, ...], strides: tuple[int, ...], *_: Any) -> Any:
        return np.lib.stride_tricks.as_strided(storage[offset:], shape, [step * storage.itemsize for step in strides])

    allowed = {"OrderedDict": collections.OrderedDict, "_rebuild_tensor_v2": tensor, **_STORAGES}

    class TensorsOnly(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            if name not in allowed:
                raise pickle.UnpicklingError(f"{module}.{name} is not part of a tensor")
            return allowed[name]

        def persistent_load(self, identity: Any) -> Any:
            _, dtype, key, _, size, _ = identity
            return storages.setdefault(key, np.empty(size, dtype))

    # A magic number, a version, system details, the tensors and their storages' keys; then each storage's data.
    *_, tensors, keys = (TensorsOnly(file).load() for _ in range(5))
    for key in keys:
        file.seek(8, io.SEEK_CUR)  # its length
        file.readinto(storages[key])
    return {name.removeprefix("module."): values for name, values in tensors.items()}
