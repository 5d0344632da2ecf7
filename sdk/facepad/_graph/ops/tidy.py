"""Makes a built model smaller and quicker to load, without changing what it computes."""

import itertools

import numpy as np
import onnx
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array

from facepad._graph.ops.tensor import SMALL_CONSTANT_BYTES
from facepad._runtime.profile import STAGE_LABEL

_UNREPEATABLE = "If", "Loop", "Scan", "Random", "Multinomial", "Bernoulli", "Dropout"


def tidy(model: onnx.ModelProto) -> onnx.ModelProto:
    """Equal constants and equal nodes are merged, and names are cut to a number and the stage's label."""
    names = {value.name: value.name for value in (*model.graph.input, *model.graph.output)} | {"": ""}
    _tidy_graph(model.graph, names, {}, itertools.count())
    return model


def _tidy_graph(
    graph: onnx.GraphProto, names: dict[str, str], small: dict[str, onnx.TensorProto], numbers: "itertools.count[int]"
) -> None:
    """A `small` constant is stored in each graph that uses it, as one from outside costs time on each run."""
    constants: dict[bytes, str] = {}
    computed: dict[bytes, list[str]] = {}
    outputs = {value.name for value in graph.output}
    for value in (*graph.input, *graph.initializer):
        value.name = names.setdefault(value.name, str(next(numbers)))
    kept: list[onnx.NodeProto] = []

    def stored(tensor: onnx.TensorProto) -> str:
        tensor.name = ""
        if (content := tensor.SerializeToString()) not in constants:
            tensor.name = constants[content] = str(next(numbers))
            kept.extend(_store(graph, tensor))
        return constants[content]

    for node in graph.node:
        if node.op_type == "Constant" and node.attribute[0].name == "value" and node.output[0] not in outputs:
            if (tensor := node.attribute[0].t).ByteSize() <= 2 * SMALL_CONSTANT_BYTES:
                small[node.output[0]] = tensor
            else:
                names[node.output[0]] = stored(tensor)
            continue
        if node.op_type == "Identity" and node.input[0] in small and node.output[0] not in outputs:
            small[node.output[0]] = small[node.input[0]]
            continue
        label = found[0] if (found := STAGE_LABEL.search(node.name)) else ""
        node.name = f"{label}{next(numbers)}"
        node.input[:] = [stored(small[name]) if name in small else names[name] for name in node.input]
        if node.op_type == "Identity" and node.output[0] not in outputs:
            names[node.output[0]] = node.input[0]
            continue
        work = _work_of(node) if outputs.isdisjoint(node.output) else None
        if work in computed:
            names.update(zip(node.output, computed[work], strict=True))
            continue
        for attribute in node.attribute:
            if attribute.type == onnx.AttributeProto.GRAPH:
                _tidy_graph(attribute.g, dict(names), dict(small), numbers)
        # A fused node is named after its output, so outputs carry the label too.
        node.output[:] = [names.setdefault(name, f"{label}{next(numbers)}") for name in node.output]
        kept.append(node)
        if work:
            computed[work] = list(node.output)
    for value in graph.output:
        value.name = names[value.name]
    graph.name = str(next(numbers))
    graph.ClearField("value_info")
    graph.ClearField("node")
    graph.node.extend(kept)


def _store(graph: onnx.GraphProto, tensor: onnx.TensorProto) -> list[onnx.NodeProto]:
    """A large constant that is mostly zeros is given as nodes, which the runtime folds as it loads."""
    name, array = tensor.name, to_array(tensor)
    if array.dtype.kind != "f" or array.nbytes < 2000 + np.count_nonzero(array) * 12 * (array.ndim + 1):
        graph.initializer.append(tensor)
        return []
    parts = {"shape": np.array(array.shape, np.int64), "places": np.argwhere(array), "values": array[array != 0]}
    graph.initializer.extend(from_array(part, name + key) for key, part in parts.items())
    return [
        make_node("ConstantOfShape", [f"{name}shape"], [f"{name}zeros"], value=from_array(np.zeros(1, array.dtype))),
        make_node("ScatterND", [name + key for key in ("zeros", "places", "values")], [name]),
    ]


def _work_of(node: onnx.NodeProto) -> bytes | None:
    """The same for two nodes that give the same values."""
    if node.op_type.startswith(_UNREPEATABLE) or "" in node.output:
        return None
    blank = ["out"] * len(node.output)
    same = onnx.NodeProto(op_type=node.op_type, domain=node.domain, input=node.input, output=blank)
    same.attribute.extend(node.attribute)
    return same.SerializeToString()
