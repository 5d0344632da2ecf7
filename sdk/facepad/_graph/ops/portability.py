"""Whether stock ONNX Runtime on a phone or in a browser will give the scores of the desktop."""

import re
from collections import defaultdict
from collections.abc import Iterator

import onnx

from facepad._graph.ops.compose import OPSET, all_nodes
from facepad.errors import ModelError

_STANDARD, _MACHINE_LEARNING = "ai.onnx", "ai.onnx.ml"
_RANDOM = {"Bernoulli", "Multinomial", "RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"}
_NO_TENSORS = {"CastMap", "DictVectorizer", "ZipMap"}
_NEEDS_A_LOCALE = {"StringNormalizer"}
_STAGE = re.compile(r"\[(\w+) ([^\]]+)\]")


def check_portability(model: onnx.ModelProto) -> None:
    """Raise `FacepadError`, naming the stage, if the `model` uses an operator that phones or browsers lack."""
    faults = dict.fromkeys(portability_faults(model))
    if faults:
        raise ModelError(f"The model cannot be exported: {'; '.join(faults)}. Change that, and build it again.")


def portability_faults(model: onnx.ModelProto) -> Iterator[str]:
    if (opset := _opsets(model).get(_STANDARD)) != OPSET:
        yield f"it has opset {opset}, not {OPSET}"
    for node in all_nodes(model.graph):
        if problem := _problem(node):
            stage = _STAGE.search(node.name)
            culprit = f"the {stage[1]} {stage[2]!r}" if stage else "the graph between the stages"
            yield f"{culprit} uses {node.op_type}, which {problem}"


def _problem(node: onnx.NodeProto) -> str | None:
    if _domain(node.domain) not in (_STANDARD, _MACHINE_LEARNING):
        return f"is from {node.domain} and not a standard operator"
    if node.op_type in _RANDOM:
        return "draws other random numbers on each platform"
    if node.op_type in _NO_TENSORS:
        return "works on maps and not tensors"
    if node.op_type in _NEEDS_A_LOCALE:
        return "needs a system locale that phones and browsers lack"
    return None


def operator_list(model: onnx.ModelProto) -> bytes:
    """Return the `model`'s operators, in the format of ONNX Runtime's `--include_ops_by_config`."""
    used = defaultdict(set)
    for node in all_nodes(model.graph):
        used[_domain(node.domain)].add(node.op_type)
    opsets = _opsets(model)
    return "".join(f"{name};{opsets[name]};{','.join(sorted(used[name]))}\n" for name in sorted(used)).encode()


def _opsets(model: onnx.ModelProto) -> dict[str, int]:
    return {_domain(opset.domain): opset.version for opset in model.opset_import}


def _domain(name: str) -> str:
    return name or _STANDARD
