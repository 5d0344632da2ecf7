"""The checks. Each gives what it found, or raises a `PluginError` that says what to change."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import ArrayLike

from facepad._frames.buffers import Format, camera_buffer
from facepad._frames.frame import Frame
from facepad._frames.samples import portrait
from facepad._graph.ops.portability import portability_faults
from facepad._graph.stages.interfaces import KINDS, NumpyFeature
from facepad._graph.stages.loaded import LoadedStage
from facepad._graph.stages.recipe import Choice, StageSpec
from facepad._graph.stages.registry import Registry
from facepad._runtime.engine import Arrays, Engine
from facepad._runtime.inputs import frame_inputs
from facepad._runtime.profile import latencies_ms, stage_shares
from facepad.errors import FacepadError, PluginError
from facepad.testing.stage_models import STAGE_MODELS, StageModel

REFERENCE_TOLERANCE = 1e-3


class Check(NamedTuple):
    """The outcome of one check. `detail` is what it found, or what to change."""

    name: str
    passed: bool
    detail: str


def check_plugin(stage: StageSpec, registry: Registry | None = None) -> None:
    """For pytest: `run_checks` on a `stage` in the `registry`, and raise AssertionError with every failure."""
    __tracebackhide__ = True
    if failures := [f"{check.name}: {check.detail}" for check in run_checks(stage, registry) if not check.passed]:
        raise AssertionError("\n".join(failures))


def run_checks(stage: StageSpec, registry: Registry | None = None) -> Iterator[Check]:
    """Run the checks of `facepad plugins check`.

    Args:
        stage: `name` or `name:option=value`.
        registry: Where it is found; by default, among the installed plugins.

    Yields:
        Each check's outcome. They stop at a stage that does not load, build or run.
    """
    tested = _StageUnderTest(Choice.parse(stage), registry or Registry())
    for name, check in _CHECKS.items():
        try:
            yield Check(name, True, check(tested))
        except Exception as error:  # a plugin's own code can raise anything
            is_ours = isinstance(error, FacepadError)
            yield Check(name, False, str(error) if is_ours else f"Its code raised {type(error).__name__}: {error}")
            if name in _NEEDED_BY_THE_REST:
                return


class _StageUnderTest:
    def __init__(self, choice: Choice, registry: Registry) -> None:
        self._choice, self._registry = choice, registry
        self.portrait = Frame.from_rgb(portrait())

    def create(self) -> LoadedStage[Any]:
        entry = self._registry.find(self._choice.name, *KINDS)
        choice = Choice(entry.name, self._choice.options or entry.value.example_options)
        return LoadedStage.create(entry.kind, choice, self._registry)

    def new_model(self) -> StageModel:
        loaded = self.create()
        detector: LoadedStage[Any] = LoadedStage.create("detector", self._registry.recipe().detector, self._registry)
        return STAGE_MODELS[loaded.stage.kind](loaded, detector)

    @cached_property
    def model(self) -> StageModel:
        return self.new_model()

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.model.content)

    def run(self, frame: Frame, points: ArrayLike | None = None) -> Arrays:
        outputs = self.engine.run(frame_inputs(frame, points))
        return outputs | self.model.in_python(outputs)


def _loads(tested: _StageUnderTest) -> str:
    loaded = tested.create()
    return f"the {loaded} from {loaded.distribution} {loaded.version}".rstrip()


def _shapes_and_types(tested: _StageUnderTest) -> str:
    graph = onnx.load_from_string(tested.model.content).graph
    return f"it gives {', '.join(output.name for output in graph.output if output.name != 'face_found')}"


def _portable(tested: _StageUnderTest) -> str:
    if faults := dict.fromkeys(portability_faults(onnx.load_from_string(tested.model.content))):
        raise PluginError(f"It is not portable: {'; '.join(faults)}. Use other, standard operators.")
    if isinstance(tested.create().stage, NumpyFeature):
        return "it is written in NumPy, so it can be evaluated, but not exported"
    return "standard operators only"


def _runs(tested: _StageUnderTest) -> str:
    tested.run(tested.portrait)
    return "on the portrait"


def _finite(tested: _StageUnderTest) -> str:
    """Eye points stand in for a face, so that the stage runs where the detector would find none."""
    frames = {
        "the portrait": tested.portrait,
        "a black frame": Frame.from_rgb(np.zeros((480, 640, 3), np.uint8)),
        "a white frame": Frame.from_rgb(np.full((480, 640, 3), 255, np.uint8)),
        "a 2×2 frame": Frame.from_rgb(np.arange(0, 240, 20, dtype=np.uint8).reshape(2, 2, 3)),
    }
    for name, frame in frames.items():
        eyes = np.array([[0.35, 0.4], [0.65, 0.4]]) * (frame.width, frame.height)
        for output, values in tested.run(frame, None if frame is tested.portrait else eyes).items():
            if not np.isfinite(values).all():
                raise PluginError(
                    f"Its {output} has NaN or infinity on {name}; add a small number to each divisor, and inside "
                    "each log and sqrt."
                )
    return ", ".join(frames)


def _makes_sense(tested: _StageUnderTest) -> str:
    if problem := tested.model.find_fault(tested.run(tested.portrait)):
        raise PluginError(f"{problem[0].upper()}{problem[1:]}.")
    return "ranges and direction"


def _repeatable(tested: _StageUnderTest) -> str:
    first = tested.run(tested.portrait)
    _require_same(first, tested.run(tested.portrait), "from run to run; remove what is random in it")
    rebuilt = tested.new_model()
    again = Engine(rebuilt.content).run(frame_inputs(tested.portrait))
    _require_same(first, again | rebuilt.in_python(again), "from build to build; seed each random generator")
    return "across runs and builds"


def _layouts(tested: _StageUnderTest) -> str:
    """Each family holds the very same colours, so its results must agree."""
    rgb = portrait()
    blocks = rgb[::2, ::2].repeat(2, 0).repeat(2, 1)  # which chroma at half size can hold in any rotation
    families: list[tuple[Any, list[Format]]] = [
        (rgb, ["rgba", "ios-bgra"]),
        (blocks, ["nv21", "camera2", "camera2-planar"]),
    ]
    for picture, formats in families:
        upright = tested.run(camera_buffer(picture, formats[0]).to_frame())
        for turn in range(8):
            kind, rotation, mirrored = formats[turn % len(formats)], turn % 4 * 90, turn >= 4
            other = tested.run(camera_buffer(picture, kind, rotation, mirrored).to_frame())
            how = f"in {kind} at {rotation}°{', mirrored' * mirrored}; use only frame.crop and frame.sample"
            _require_same(upright, other, how)
    return "RGB and YUV, padded, rotated and mirrored"


def _thread_safe(tested: _StageUnderTest) -> str:
    frames = [tested.portrait, Frame.from_rgb(portrait()[:500, ::-1])]
    serial = [tested.run(frame) for frame in frames]
    with ThreadPoolExecutor(8) as threads:
        for index, outputs in enumerate(threads.map(tested.run, frames * 16)):
            _require_same(serial[index % 2], outputs, "between threads; keep no buffer or state on the stage")
    return "8 threads give the serial results"


def _agrees_with_reference(tested: _StageUnderTest) -> str:
    pair = tested.model.reference(tested.run(tested.portrait))
    if pair is None:
        return "none is given"
    graph, python = map(np.asarray, pair)
    if graph.shape != python.shape:
        raise PluginError(f"The graph gives the shape {graph.shape} and reference() {python.shape}; make them agree.")
    gap = np.abs(graph - python).max()
    if not gap <= REFERENCE_TOLERANCE * max(1, np.abs(python).max()):
        raise PluginError(
            f"The graph differs from reference() by up to {gap:.3g}; try each step with compile_function."
        )
    return f"within {gap:.1e}"


def _time(tested: _StageUnderTest) -> str:
    loaded, inputs = tested.create(), frame_inputs(tested.portrait)
    outputs = tested.engine.run(inputs)
    share = stage_shares(tested.model.content, inputs).get(f"{loaded.stage.kind} {loaded.name}", 0)
    in_graph = np.median(latencies_ms(lambda: tested.engine.run(inputs), 10)) * share
    in_python = np.median(latencies_ms(lambda: tested.model.in_python(outputs), 10))
    return f"{in_graph + in_python:.2f} ms a frame, on one thread"


def _require_same(expected: Arrays, found: Arrays, how: str) -> None:
    for name, values in expected.items():
        if values.shape != found[name].shape or not np.allclose(values, found[name], 1e-4, 1e-5, equal_nan=True):
            raise PluginError(f"Its {name} changes {how}.")


_CHECKS: dict[str, Callable[[_StageUnderTest], str]] = {
    "loads": _loads,
    "shapes and types": _shapes_and_types,
    "portable": _portable,
    "runs": _runs,
    "finite": _finite,
    "makes sense": _makes_sense,
    "repeatable": _repeatable,
    "frame layouts": _layouts,
    "thread-safe": _thread_safe,
    "Python reference": _agrees_with_reference,
    "time": _time,
}
_NEEDED_BY_THE_REST = ("loads", "shapes and types", "runs")
