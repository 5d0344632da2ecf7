"""Functions of tensors as parts of a graph: branches, embedded networks, and models of their own.

Where a value is a "tree", it is a tensor, or a tuple, named tuple or dict of trees.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import onnx
import onnx.version_converter
import spox
from numpy.typing import DTypeLike
from spox.opset.ai.onnx import v17

from facepad._graph.ops.tensor import Tensor, const, length, where

OPSET, IR_VERSION = 17, 8
Tree = TypeVar("Tree")


def leaves(tree: Any) -> list[Tensor]:
    if isinstance(tree, Tensor):
        return [tree]
    if isinstance(tree, Mapping):
        return leaves(tuple(tree.values()))
    if not isinstance(tree, tuple):
        raise TypeError(f"Expected a Tensor, not {type(tree).__name__}; compute it with tensors and `op`.")
    return [leaf for part in tree for leaf in leaves(part)]


def with_leaves(tree: Tree, replacements: Iterator[Any]) -> Tree:
    if isinstance(tree, Mapping):
        return {key: with_leaves(part, replacements) for key, part in tree.items()}  # type: ignore[return-value]
    if not isinstance(tree, tuple):
        return next(replacements)
    parts = [with_leaves(part, replacements) for part in tree]
    return getattr(type(tree), "_make", tuple)(parts)  # type: ignore[return-value]


def zeros_like(tree: Tree) -> Tree:
    """Sizes that are known only at run time become 0."""
    shapes = ([size if isinstance(size, int) else 0 for size in leaf.shape] for leaf in leaves(tree))
    return with_leaves(tree, (const(np.zeros(s), leaf.dtype) for s, leaf in zip(shapes, leaves(tree), strict=True)))


def select(condition: Tensor, if_true: Tree, if_false: Tree) -> Tree:
    """`where` over a tree: both sides are computed."""
    pairs = zip(leaves(if_true), leaves(if_false), strict=True)
    return with_leaves(if_true, (a if a is b else where(condition, a, b) for a, b in pairs))


def branch(condition: Tensor, if_true: Tree, if_false: Tree | None = None) -> Tree:
    """Return `if_true` or `if_false` (by default, zeros) by a scalar `condition`, and run only that side's work.

    Each side is a tensor, or a tuple or dict of them. A value that is also used outside the side, or in another
    branch, always runs.
    """
    other = zeros_like(if_true) if if_false is None else if_false
    outputs = v17.if_(
        condition.var,
        then_branch=lambda: [leaf.var for leaf in leaves(if_true)],
        else_branch=lambda: [leaf.var for leaf in leaves(other)],
    )
    return with_leaves(if_true, map(Tensor, outputs))


def scan_while(
    limit: int, state: Tensor, step: Callable[[Tensor, Tensor], tuple[Tensor, Tensor, Sequence[Tensor]]]
) -> list[Tensor]:
    """Run an ONNX `Loop` of at most `limit` steps, which embeds a network once however often it runs.

    `step(index, state)` gives (go on, next state, values). Return each of the values, stacked over the steps.
    """

    def body(index: spox.Var, _: spox.Var, carried: spox.Var) -> list[spox.Var]:
        go_on, next_state, values = step(Tensor(index).reshape(), Tensor(carried))
        return [go_on.reshape(1).var, next_state.var, *(value.var for value in values)]

    _, *stacked = v17.loop(const([limit]).var, const([True]).var, [state.var], body=body)
    return [Tensor(var) for var in stacked]


def map_rows(function: Callable[[Tensor], Tensor], rows: Tensor) -> Tensor:
    """Return `function` of each of the `rows`, stacked. It is an ONNX `Loop`, so memory does not grow with them."""

    def body(index: spox.Var, go_on: spox.Var) -> list[spox.Var]:
        return [go_on, function(rows[Tensor(index).reshape()]).var]

    return Tensor(v17.loop(length(rows)[None].var, const([True]).var, body=body)[0])


def network(model: onnx.ModelProto, *inputs: Tensor) -> list[Tensor]:
    """Return the outputs of an ONNX `model` for these `inputs`. Each call embeds another copy of its weights."""
    if next((opset.version for opset in model.opset_import if opset.domain in ("", "ai.onnx")), OPSET) != OPSET:
        model = onnx.version_converter.convert_version(model, OPSET)
    return [Tensor(var) for var in spox.inline(model)(*(tensor.var for tensor in inputs)).values()]


def argument(dtype: DTypeLike, *shape: int | str | None) -> Tensor:
    """Make a model's input of this `dtype` and `shape`. A size that is a name or None is known only at run time."""
    return Tensor(spox.argument(spox.Tensor(np.dtype(dtype), shape)))


def to_model(inputs: Mapping[str, Tensor], outputs: Mapping[str, Tensor]) -> onnx.ModelProto:
    """Make an ONNX model that computes the named `outputs` from the named `inputs`, which `argument` made."""
    model = spox.build({name: t.var for name, t in inputs.items()}, {name: t.var for name, t in outputs.items()})
    model.ir_version = IR_VERSION
    _drop_unused_pool_indices(model.graph)
    return model


def _drop_unused_pool_indices(graph: onnx.GraphProto) -> None:
    """Spox always asks MaxPool for its indices, which makes it fifty times slower."""
    nodes = list(all_nodes(graph))
    used = {name for node in nodes for name in node.input}
    for node in nodes:
        if node.op_type == "MaxPool" and not used.intersection(node.output[1:]):
            del node.output[1:]


def isolated(label: str, function: Callable[..., Tree], *inputs: Any) -> Tree:
    """`function(*inputs)`, built as a model of its own and embedded, with `[label]` in the name of each node.

    So no part of it is hoisted out of a branch, and a profile or a portability check can name the stage.
    """
    arguments = [argument(leaf.dtype, *leaf.shape) for leaf in leaves(inputs)]
    result = function(*with_leaves(inputs, iter(arguments)))
    model = to_model(
        {f"in{index}": tensor for index, tensor in enumerate(arguments)},
        {f"out{index}": tensor for index, tensor in enumerate(leaves(result))},
    )
    for index, node in enumerate(all_nodes(model.graph)):
        node.name = f"[{label}]{index}"
    return with_leaves(result, iter(network(model, *leaves(inputs))))


def all_nodes(graph: onnx.GraphProto) -> Iterator[onnx.NodeProto]:
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            if attribute.type == onnx.AttributeProto.GRAPH:
                yield from all_nodes(attribute.g)
