"""A value in an ONNX graph, with NumPy's operators and indexing, so that graph code reads like its formula."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import spox
from numpy.typing import ArrayLike, DTypeLike
from spox.opset.ai.onnx import v17

Axes = int | Sequence[int] | None
SMALL_CONSTANT_BYTES = 64
_END = np.iinfo(np.int64).max


class Tensor:
    """A value in the graph that is being built, with NumPy's operators and indexing. It wraps the Spox `var`.

    Numbers and arrays take the tensor's type when combined with it; two tensors must have the same type.
    """

    __array_ufunc__ = None  # makes `array * tensor` call __rmul__

    def __init__(self, var: spox.Var) -> None:
        self.var = var

    @property
    def shape(self) -> tuple[Any, ...]:
        """A size that is known only when the graph runs is a name or None."""
        shape = self.var.unwrap_tensor().shape
        if shape is None:
            raise TypeError("This tensor's rank is unknown; reshape it first.")
        return shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.var.unwrap_tensor().dtype

    def __repr__(self) -> str:
        return f"Tensor({self.var.type})"

    def __bool__(self) -> bool:
        raise TypeError("A tensor has no value while the graph is being built; use where() or branch().")

    def __iter__(self) -> Iterator[Tensor]:
        return (self[index] for index in range(self.shape[0]))

    def __getitem__(self, key: Any) -> Tensor:
        """Integers, slices, None, one Ellipsis, and lists or tensors of indices, each along its own axis."""
        keys = list(key) if isinstance(key, tuple) else [key]
        for place, item in enumerate(keys):
            if item is Ellipsis:
                given = sum(other is not None for other in keys) - 1
                keys[place : place + 1] = [slice(None)] * (len(self.shape) - given)
                break
        result, axis = self, 0
        for item in keys:
            if item is None:
                result, axis = op.unsqueeze(result, _ints(axis)), axis + 1
            elif isinstance(item, slice):
                result, axis = result._slice(item, axis), axis + 1
            else:
                indices = as_tensor(item, np.int64)
                result, axis = op.gather(result, indices, axis=axis), axis + len(indices.shape)
        return result

    def _slice(self, part: slice, axis: int) -> Tensor:
        if part == slice(None):
            return self
        step = part.step or 1
        first, last = (0, _END) if step > 0 else (-1, -_END)
        start, stop = first if part.start is None else part.start, last if part.stop is None else part.stop
        return op.slice(self, _ints(start), _ints(stop), _ints(axis), _ints(step))

    def _like(self, other: Operand) -> Tensor:
        if self.dtype.kind != "f" and not isinstance(other, Tensor) and np.asarray(other).dtype.kind == "f":
            raise TypeError(f"Cannot combine a tensor of {self.dtype} with floats; use astype first.")
        return as_tensor(other, self.dtype)

    def __add__(self, other: Operand) -> Tensor:
        return op.add(self, self._like(other))

    def __sub__(self, other: Operand) -> Tensor:
        return op.sub(self, self._like(other))

    def __rsub__(self, other: Operand) -> Tensor:
        return self._like(other) - self

    def __mul__(self, other: Operand) -> Tensor:
        return op.mul(self, self._like(other))

    def __truediv__(self, other: Operand) -> Tensor:
        return op.div(self, self._like(other))

    def __rtruediv__(self, other: Operand) -> Tensor:
        return self._like(other) / self

    def __matmul__(self, other: Operand) -> Tensor:
        return op.matmul(self, self._like(other))

    def __rmatmul__(self, other: Operand) -> Tensor:
        return self._like(other) @ self

    def __neg__(self) -> Tensor:
        return op.neg(self)

    def __abs__(self) -> Tensor:
        return op.abs(self)

    def __lt__(self, other: Operand) -> Tensor:
        return op.less(self, self._like(other))

    def __le__(self, other: Operand) -> Tensor:
        return op.less_or_equal(self, self._like(other))

    def __gt__(self, other: Operand) -> Tensor:
        return op.greater(self, self._like(other))

    def __ge__(self, other: Operand) -> Tensor:
        return op.greater_or_equal(self, self._like(other))

    def __and__(self, other: Operand) -> Tensor:
        return op.and_(self, self._like(other))

    def __or__(self, other: Operand) -> Tensor:
        return op.or_(self, self._like(other))

    def __invert__(self) -> Tensor:
        return op.not_(self)

    __radd__, __rmul__ = __add__, __mul__

    def equals(self, other: Operand) -> Tensor:
        """Return where it equals `other`, element by element, as `==` does in NumPy."""
        return op.equal(self, self._like(other))

    def astype(self, dtype: DTypeLike) -> Tensor:
        """Return the same values as `dtype`."""
        return self if self.dtype == dtype else op.cast(self, to=dtype)

    def reshape(self, *shape: int) -> Tensor:
        """Return the same values in another `shape`. One size may be -1."""
        return op.reshape(self, _ints(shape))

    def transpose(self, *axes: int) -> Tensor:
        """Return it with its `axes` in the given order, or reversed."""
        return op.transpose(self, perm=axes or None)

    def clip(self, low: Operand | None = None, high: Operand | None = None) -> Tensor:
        """Return the values, limited to the scalars `low` and `high`."""
        return op.clip(self, *(None if bound is None else self._like(bound) for bound in (low, high)))

    def sum(self, axis: Axes = None, keepdims: bool = False) -> Tensor:
        """Return the sum over `axis`, or over all axes. With `keepdims`, they stay with size 1."""
        return op.reduce_sum(self, None if axis is None else _ints(axis), keepdims=int(keepdims))

    def mean(self, axis: Axes = None, keepdims: bool = False) -> Tensor:
        """Return the mean over `axis`, or over all axes. With `keepdims`, they stay with size 1."""
        return self._reduce(op.reduce_mean, axis, keepdims)

    def max(self, axis: Axes = None, keepdims: bool = False) -> Tensor:
        """Return the maximum over `axis`, or over all axes. With `keepdims`, they stay with size 1. It skips NaN."""
        return self._reduce(op.reduce_max, axis, keepdims)

    def min(self, axis: Axes = None, keepdims: bool = False) -> Tensor:
        """Return the minimum over `axis`, or over all axes. With `keepdims`, they stay with size 1. It skips NaN."""
        return self._reduce(op.reduce_min, axis, keepdims)

    def norm(self, axis: Axes = None, keepdims: bool = False) -> Tensor:
        """Return the Euclidean length over `axis`, or over all axes. With `keepdims`, they stay with size 1."""
        return self._reduce(op.reduce_l2, axis, keepdims)

    def argmax(self, axis: int = 0) -> Tensor:
        """Return the index of the first maximum along `axis`."""
        return op.arg_max(self, axis=axis, keepdims=0)

    def any(self) -> Tensor:
        """Return one boolean: some element is true."""
        return self.astype(np.float32).sum() > 0

    def all(self) -> Tensor:
        """Return one boolean: every element is true."""
        return ~(~self).any()

    def _reduce(self, operator: Callable[..., Tensor], axis: Axes, keepdims: bool) -> Tensor:
        return operator(self, axes=None if axis is None else _ints(axis).tolist(), keepdims=int(keepdims))


Operand = Tensor | ArrayLike


class _Operators:
    def __getattr__(self, name: str) -> Callable[..., Tensor]:
        operator = getattr(v17, name)

        def unwrap(value: Any) -> Any:
            if isinstance(value, list):
                return [unwrap(item) for item in value]
            return const(value).var if isinstance(value, np.ndarray) else getattr(value, "var", value)

        def call(*inputs: Any, **attributes: Any) -> Any:
            outputs = operator(*map(unwrap, inputs), **attributes)
            return Tensor(outputs) if isinstance(outputs, spox.Var) else tuple(map(Tensor, outputs))

        return call


op = _Operators()
"""Every operator of opset 17 under its Spox name, on tensors and NumPy arrays: `op.conv(x, w, strides=[2, 2])`."""


def const(value: ArrayLike, dtype: DTypeLike | None = None) -> Tensor:
    """Make a constant from a `value`. Unless `dtype` is given, float64 becomes float32."""
    array = np.asarray(value, dtype)
    array = array.astype(np.float32) if dtype is None and array.dtype == np.float64 else array
    if array.dtype.kind in "biuf" and 0 < array.nbytes <= SMALL_CONSTANT_BYTES:
        return Tensor(_small_constant(array.tobytes(), array.dtype, array.shape))
    return Tensor(v17.const(array))


@functools.lru_cache(4096)
def _small_constant(content: bytes, dtype: np.dtype[Any], shape: tuple[int, ...]) -> spox.Var:
    """Making each anew would take a third of a model's time to build."""
    return v17.const(np.frombuffer(content, dtype).reshape(shape))


def as_tensor(value: Operand, dtype: DTypeLike | None = None) -> Tensor:
    return value if isinstance(value, Tensor) else const(value, dtype)


def _ints(values: int | Sequence[int]) -> np.ndarray[Any, Any]:
    return np.array(values, np.int64, ndmin=1)


def _alike(values: Sequence[Operand]) -> list[Tensor]:
    dtype = next((value.dtype for value in values if isinstance(value, Tensor)), None)
    if dtype is None:
        dtype = const(np.zeros((), np.result_type(*map(np.asarray, values)))).dtype
    return [as_tensor(value, dtype) for value in values]


def where(condition: Tensor, if_true: Operand, if_false: Operand) -> Tensor:
    """Return `if_true` or `if_false` by `condition`, element by element. Both are computed, unlike in `branch`."""
    chosen, other = _alike([if_true, if_false])
    if chosen.dtype == np.bool_:  # ONNX Runtime has no Where for booleans
        return (condition & chosen) | (~condition & other)
    return op.where(condition, chosen, other)


def concat(parts: Sequence[Operand], axis: int = 0) -> Tensor:
    """Return the `parts`, joined along an `axis` that they have."""
    return op.concat(_alike(parts), axis=axis)


def stack(parts: Sequence[Operand], axis: int = 0) -> Tensor:
    """Return the `parts`, joined along a new `axis`."""
    return concat([op.unsqueeze(part, _ints(axis)) for part in _alike(parts)], axis)


def maximum(*values: Operand) -> Tensor:
    """Return the largest of the `values`, element by element."""
    return op.max(_alike(values))


def minimum(*values: Operand) -> Tensor:
    """Return the smallest of the `values`, element by element."""
    return op.min(_alike(values))


def is_finite(values: Tensor) -> Tensor:
    """One boolean: no value is NaN or infinite."""
    return (values * 0).sum().equals(0)


def is_score(value: Tensor) -> Tensor:
    """Whether it is in 0..1, which NaN is not. `logit` clips, so it would make a score of anything."""
    return (value >= 0) & (value <= 1)


def logit(score: Tensor) -> Tensor:
    """The inverse of the sigmoid. It stops at ±9.2, past which platforms' sigmoids differ too much."""
    inside = score.clip(1e-4, 1 - 1e-4)
    return op.log(inside / (1 - inside))


def length(tensor: Tensor) -> Tensor:
    """Return the size of a `tensor`'s first axis when the graph runs, as an int64 scalar."""
    return op.shape(tensor)[0]


def cross(a: Tensor, b: Tensor) -> Tensor:
    """(..., 2), (..., 2) -> (...)."""
    return (a * (b @ [[0, -1], [1, 0]])).sum(-1)
