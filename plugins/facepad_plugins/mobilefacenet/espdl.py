"""Reads a network in ESP-DL's format, a FlatBuffer shaped like ONNX, as float arithmetic on int8 weights."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from facepad.plugin import Tensor, const, op, prelu

_HEADER_BYTES, _BLOCK = 16, 16
_GRAPH = 7
_NODES, _INITIALIZERS = 0, 2
_INPUTS, _OUTPUTS, _OPERATOR, _ATTRIBUTES = 0, 1, 3, 5
_ATTRIBUTE_NAME, _INT, _INTS = 0, 5, 11
_DIMS, _DATA_TYPE, _TENSOR_NAME, _DATA, _EXPONENTS = 0, 1, 6, 8, 13
_TYPES = {3: "i1", 6: "<i4"}


class _Place(NamedTuple):
    """A table, vector, string or number in a FlatBuffer."""

    content: bytes
    at: int

    def number(self, dtype: str, offset: int = 0) -> int:
        return int(np.frombuffer(self.content, dtype, 1, self.at + offset)[0])

    def moved(self, offset: int) -> Self:
        return self._replace(at=self.at + offset)

    def followed(self) -> Self:
        return self.moved(self.number("<u4"))

    def field(self, slot: int) -> Self:
        return self.moved(self.moved(-self.number("<i4")).number("<u2", 4 + 2 * slot))

    def array(self, slot: int, dtype: str, count: int | None = None) -> NDArray[Any]:
        vector = self.field(slot).followed()
        return np.frombuffer(self.content, dtype, count or vector.number("<u4"), vector.at + 4)

    def items(self, slot: int) -> Iterator[Self]:
        vector = self.field(slot).followed()
        return (vector.moved(4 + 4 * index).followed() for index in range(vector.number("<u4")))

    def text(self) -> str:
        return self.content[self.at + 4 : self.at + 4 + self.number("<u4")].decode()


class _Quantized(NamedTuple):
    integers: NDArray[Any]
    scale: float

    @classmethod
    def read(cls, tensor: _Place) -> Self:
        dims, dtype = tensor.array(_DIMS, "<i8").tolist(), _TYPES[tensor.field(_DATA_TYPE).number("<i4")]
        integers = tensor.array(_DATA, dtype, math.prod(dims)).reshape(dims)
        return cls(integers, 2.0 ** int(tensor.array(_EXPONENTS, "<i8")[0]))

    def floats(self) -> NDArray[np.float64]:
        return self.integers.ravel() * self.scale

    def kernel(self) -> Tensor:
        """(N, C, H, W). It stays int8 in the file, and the runtime turns it to float32 as it loads."""
        height, width, inputs, outputs = self.integers.shape
        per_filter = 1 if outputs == 1 else inputs  # a depthwise filter has dims (H, W, C, 1)
        blocks = self.integers.reshape(-1, height, width, per_filter, _BLOCK).transpose(0, 4, 3, 1, 2)
        return const(blocks.reshape(-1, per_filter, height, width)).astype(np.float32) * self.scale


def run_espdl(content: bytes, image: Tensor) -> Tensor:
    """The output of a network with one input, for an `image` (1, C, H, W)."""
    graph = _Place(content, _HEADER_BYTES).followed().field(_GRAPH).followed()
    values: dict[str, Any] = {
        tensor.field(_TENSOR_NAME).followed().text(): _Quantized.read(tensor) for tensor in graph.items(_INITIALIZERS)
    }
    for node in graph.items(_NODES):
        [name], inputs = node.items(_OUTPUTS), [values.get(name.text(), image) for name in node.items(_INPUTS)]
        values[name.text()] = output = _apply(node, *inputs)
    return output


def _apply(node: _Place, x: Tensor, *others: Any) -> Tensor:
    match node.field(_OPERATOR).followed().text():
        case "Conv":
            named = {item.field(_ATTRIBUTE_NAME).followed().text(): item for item in node.items(_ATTRIBUTES)}
            sizes = {name: named[name].array(_INTS, "<i8").tolist() for name in ("pads", "strides")}
            group = named["group"].field(_INT).number("<i8")
            return op.conv(x, others[0].kernel(), others[1].floats(), group=group, **sizes)
        case "Gemm":
            return op.gemm(x, op.flatten(others[0].kernel()), others[1].floats(), transB=1)
        case "PRelu":
            return prelu(x, others[0].floats())
        case "Add":
            return x + others[0]
        case "Flatten":
            return op.flatten(x)
        case "Transpose":  # to channels first, as they are here already
            return x
        case operator:
            raise NotImplementedError(f"the ESP-DL operator {operator} is not supported")
