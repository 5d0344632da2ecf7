"""The float64 vector in which a host carries a session's state, which may be any tree of tensors."""

import itertools
import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Generic

import numpy as np
from onnx.reference import ReferenceEvaluator

from facepad._graph.ops.compose import Tree, branch, leaves, to_model, with_leaves
from facepad._graph.ops.tensor import Tensor, as_tensor, concat, const, length, op, where

_NOTHING = const([], np.float64)


def as_tensors(tree: Any) -> Any:
    """The same tree with its numbers and arrays as constants."""
    if isinstance(tree, Mapping):
        return {key: as_tensors(part) for key, part in tree.items()}
    if isinstance(tree, tuple):
        return getattr(type(tree), "_make", tuple)(map(as_tensors, tree))
    return as_tensor(float(tree) if type(tree) is int else tree)


class Layout(Generic[Tree]):
    """Where each tensor of a tree lies in a flat vector. A state leaves a branch flat, as each output takes time."""

    def __init__(self, initial: Tree) -> None:
        self.initial = initial
        self._starts = [0, *itertools.accumulate(math.prod(leaf.shape) for leaf in leaves(initial))]
        self.size = self._starts[-1]

    @cached_property
    def blank(self) -> Tensor:
        """The initial state, flat, as one constant."""
        [values] = ReferenceEvaluator(to_model({}, {"flat": flatten(self.initial)})).run(None, {})
        return const(values, np.float64)

    def read(self, values: Tensor) -> Tree:
        """The tree at the start of `values`. What is not used of it costs nothing."""
        head, parts = values[: self.size].reshape(self.size), leaves(self.initial)
        typed = {dtype: head.astype(dtype) for dtype in {leaf.dtype for leaf in parts}}

        def at(leaf: Tensor, start: int, end: int) -> Tensor:
            found = typed[leaf.dtype][slice(start, end) if leaf.shape else start]
            return found.reshape(*leaf.shape) if len(leaf.shape) > 1 else found

        return with_leaves(self.initial, map(at, parts, self._starts, self._starts[1:]))

    def rewritten(self, values: Tensor, old: Tree, new: Tree) -> Tensor:
        """The flat `values` of `old`, with those tensors of `new` that are not `old`'s own."""
        before, after, parts = leaves(old), leaves(new), []
        for is_kept, run in itertools.groupby(range(len(after)), lambda index: after[index] is before[index]):
            first, *_, last = [*run] * 2
            kept = values[self._starts[first] : self._starts[last + 1]]
            parts.append(kept if is_kept else flatten(tuple(after[first : last + 1])))
        return concat(parts)

    def peek(self, vector: Tensor) -> Tree:
        """The tree at the start of a host's vector, unchecked. An empty vector gives zeros."""
        return self.read(_head(vector, self.size))

    def unseal(self, vector: Tensor, settings: Tensor = _NOTHING) -> tuple[Tensor, Tensor, Tensor]:
        """The flat state, its tail, and whether its checksum holds. An empty or damaged vector gives `blank`."""
        head, tail = _head(vector, self.size + 1), vector[self.size + 1 :]
        checksum_ok = (head[-1:] - _checksum(head[:-1], tail, settings)).equals(0).reshape()
        return branch(checksum_ok, head[:-1], self.blank), tail, checksum_ok | length(vector).equals(0)


def seal(values: Tensor, tail: Tensor = _NOTHING, settings: Tensor = _NOTHING) -> Tensor:
    """A host's vector. The `tail` may have any length, and hold NaN. The checksum also covers the `settings`."""
    return concat([values, _checksum(values, tail, settings), tail])


def flatten(state: Any) -> Tensor:
    runs = itertools.groupby(leaves(state), lambda leaf: leaf.dtype)
    rows = ([leaf if len(leaf.shape) == 1 else leaf.reshape(-1) for leaf in run] for _, run in runs)
    return concat([(concat(row) if len(row) > 1 else row[0]).astype(np.float64) for row in rows] or [_NOTHING])


def _head(vector: Tensor, size: int) -> Tensor:
    return concat([vector[:size], np.zeros(size)])[:size].reshape(size)


def _checksum(values: Tensor, tail: Tensor, settings: Tensor) -> Tensor:
    """(1,). It finds accidents, and settings that changed midway; it is no defence against the host itself."""
    # The settings are squashed, so that a seed does not swamp the rest.
    squashed = op.mod(settings, const(1009, np.float64), fmod=1)
    mixed = concat([values, squashed, _total(where(op.isnan(tail), 7, tail + 1))])
    return _total(mixed * op.sqrt(op.range(*(const(n, np.float64) for n in (2, mixed.shape[0] + 2, 1)))))


def _total(values: Tensor) -> Tensor:
    """(1,): one more than the sum. CumSum, unlike ReduceSum, always adds in the same order."""
    return op.cumsum(concat([[1], values]), np.array(0))[-1:].reshape(1)
