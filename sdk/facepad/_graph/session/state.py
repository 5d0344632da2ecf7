"""The float64 vector in which a host carries a session's state, which may be any tree of tensors."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from facepad._graph.ops.compose import Tree, leaves, with_leaves
from facepad._graph.ops.tensor import Tensor, as_tensor, concat, const, length, op, where


def as_tensors(tree: Any) -> Any:
    """The same tree with its numbers and arrays as constants."""
    if isinstance(tree, Mapping):
        return {key: as_tensors(part) for key, part in tree.items()}
    if isinstance(tree, tuple):
        return getattr(type(tree), "_make", tuple)(map(as_tensors, tree))
    return as_tensor(float(tree) if type(tree) is int else tree)


def pack(state: Any, landmarks: Tensor, settings: Tensor) -> Tensor:
    """The landmarks go last, as their number is not known until the detector has been built."""
    values, tail = flatten(state), landmarks.reshape(-1).astype(np.float64)
    return concat([values, _checksum(values, tail, settings), tail])


def unpack(vector: Tensor, initial: Tree, settings: Tensor) -> tuple[Tree, Tensor, Tensor]:
    """The state, its landmarks (L, 3), and whether its checksum holds. An empty or damaged vector gives `initial`."""
    size = sum(_sizes(initial)) + 1
    head, tail = _head(vector, size), vector[size:]
    checksum_ok = (head[-1:] - _checksum(head[:-1], tail, settings)).equals(0).reshape()
    state = _unflatten(where(checksum_ok, head[:-1], flatten(initial)), initial)
    landmarks = op.slice(tail, np.array([0]), (length(tail) / 3 * 3)[None]).astype(np.float32).reshape(-1, 3)
    return state, landmarks, checksum_ok | length(vector).equals(0)


def peek(vector: Tensor, first_parts: Tree) -> Tree:
    """A state's first parts, unchecked. An empty vector gives zeros."""
    return _unflatten(_head(vector, sum(_sizes(first_parts))), first_parts)


def flatten(state: Any) -> Tensor:
    return concat([const([], np.float64), *(leaf.astype(np.float64).reshape(-1) for leaf in leaves(state))])


def _unflatten(values: Tensor, like: Tree) -> Tree:
    pairs = zip(op.split(values, np.array(_sizes(like)), outputs_count=len(leaves(like))), leaves(like), strict=True)
    return with_leaves(like, (part.reshape(*leaf.shape).astype(leaf.dtype) for part, leaf in pairs))


def _sizes(tree: Any) -> list[int]:
    return [math.prod(leaf.shape) for leaf in leaves(tree)]


def _head(vector: Tensor, size: int) -> Tensor:
    return concat([vector[:size], np.zeros(size)])[:size].reshape(size)


def _checksum(values: Tensor, tail: Tensor, settings: Tensor) -> Tensor:
    """(1,). It finds accidents, and settings that changed midway; it is no defence against the host itself."""
    # Squashed, so that a seed does not swamp the rest.
    mixed = concat([values, op.mod(settings, const(1009, np.float64), fmod=1), _total(tail + 1)])
    return _total(mixed * np.sqrt(np.arange(mixed.shape[0]) + 2))


def _total(values: Tensor) -> Tensor:
    """(1,): one more than the sum. CumSum, unlike ReduceSum, always adds in the same order."""
    return op.cumsum(concat([[1], values]), np.array(0))[-1:].reshape(1)
