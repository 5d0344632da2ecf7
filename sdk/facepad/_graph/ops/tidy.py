"""Makes a built model smaller and quicker to load, without changing what it computes."""

import itertools

import onnx

from facepad._runtime.profile import STAGE_LABEL


def tidy(model: onnx.ModelProto) -> onnx.ModelProto:
    """Equal constants are merged, and names are cut to a number and the stage's label."""
    names = {value.name: value.name for value in (*model.graph.input, *model.graph.output)} | {"": ""}
    _tidy_graph(model.graph, names, itertools.count())
    return model


def _tidy_graph(graph: onnx.GraphProto, names: dict[str, str], numbers: "itertools.count[int]") -> None:
    constants: dict[bytes, str] = {}
    outputs = {value.name for value in graph.output}
    for value in (*graph.input, *graph.initializer):
        value.name = names.setdefault(value.name, str(next(numbers)))
    kept = []
    for node in graph.node:
        if node.op_type == "Constant" and node.attribute[0].name == "value" and node.output[0] not in outputs:
            tensor = node.attribute[0].t
            tensor.name = ""
            if (content := tensor.SerializeToString()) not in constants:
                tensor.name = constants[content] = str(next(numbers))
                graph.initializer.append(tensor)
            names[node.output[0]] = constants[content]
            continue
        label = found[0] if (found := STAGE_LABEL.search(node.name)) else ""
        node.name = f"{label}{next(numbers)}"
        node.input[:] = [names[name] for name in node.input]
        if node.op_type == "Identity" and node.output[0] not in outputs:
            names[node.output[0]] = node.input[0]
            continue
        for attribute in node.attribute:
            if attribute.type == onnx.AttributeProto.GRAPH:
                _tidy_graph(attribute.g, dict(names), numbers)
        # A fused node is named after its output, so outputs carry the label too.
        node.output[:] = [names.setdefault(name, f"{label}{next(numbers)}") for name in node.output]
        kept.append(node)
    for value in graph.output:
        value.name = names[value.name]
    graph.name = str(next(numbers))
    graph.ClearField("value_info")
    graph.ClearField("node")
    graph.node.extend(kept)
