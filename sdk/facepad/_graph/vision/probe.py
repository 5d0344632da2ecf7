"""Parts of a model run on their own, through the same graph pieces: for training, recipes and checks."""

from collections.abc import Callable, Mapping
from typing import Any

from numpy.typing import NDArray

from facepad._graph.ops.compose import argument, branch, to_model
from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor
from facepad._graph.stages.faces import Face
from facepad._graph.stages.interfaces import Detector
from facepad._graph.stages.loaded import LoadedStage
from facepad._graph.vision.locate import locate
from facepad._runtime.engine import Engine


def face_probe(detector: LoadedStage[Detector], compute: Callable[[Sampler, Face], Mapping[str, Tensor]]) -> bytes:
    """A model with a model file's inputs. Its outputs are `face_found` and what `compute` gives (zeros for no face)."""
    inputs = Inputs.declare()
    frame, is_valid = inputs.open_frame()
    located = locate(detector, frame, is_valid, inputs.given_points)
    computed = compute(frame, located.face)
    outputs = dict(zip(computed, branch(located.found, tuple(computed.values())), strict=True))
    return to_model(inputs._asdict(), {"face_found": located.found} | outputs).SerializeToString()


def compile_function(function: Callable[..., Tensor], *examples: NDArray[Any]) -> Callable[..., NDArray[Any]]:
    """Return a `function` of tensors as a function of arrays with the shapes and types of the `examples`."""
    arguments = {f"in{index}": argument(array.dtype, *array.shape) for index, array in enumerate(examples)}
    engine = Engine(to_model(arguments, {"out": function(*arguments.values())}).SerializeToString())
    return lambda *arrays: engine.run(dict(zip(arguments, arrays, strict=True)))["out"]
