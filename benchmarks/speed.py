"""The frame path against the peers' pipeline, on one thread: python benchmarks/speed.py."""

import contextlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from captures import built_in, captures
from peers import Peers
from skimage.data import astronaut
from skimage.feature import local_binary_pattern
from timing import side_by_side

import facepad
from facepad._frames.camera import recording
from facepad._frames.videos import read_video
from facepad._graph.vision.preview import upright_rgb
from facepad._graph.vision.probe import compile_function
from facepad_plugins.color_lbp import ColorLbp

Job = Callable[[], object]
PROGRAM = str(Path(sys.executable).with_name("facepad"))


def selfie(width: int, height: int) -> np.ndarray:
    """BGR, with a face that is half as wide as the frame is high."""
    half = round(95 * width / height)
    return cv2.resize(astronaut()[25:215, 225 - half : 225 + half, ::-1], (width, height))


def report(title: str, times: dict[str, float]) -> None:
    print(title)
    first = next(iter(times.values()))
    for name, ms in times.items():
        print(f"  {name:44}{ms:9.2f} ms {first / ms:6.2f}×", flush=True)


def stills(name: str, pipeline: facepad.Pipeline, peers: Peers) -> None:
    vga = selfie(640, 480)
    jobs: dict[str, Job] = {"peers, 640×480": lambda: peers.score(vga)}
    for size in ((640, 480), (320, 240), (1920, 1080), (4000, 3000)):
        jobs["check, {}×{}".format(*size)] = lambda bgr=selfie(*size): pipeline.check(facepad.Frame.from_bgr(bgr))  # noqa: B008
    nv12 = cv2.cvtColor(vga, cv2.COLOR_BGR2YUV_I420)
    jobs["check, 640×480 YUV"] = lambda: pipeline.check(facepad.Frame.from_i420(nv12, 640, 480, full_range=False))
    far = cv2.resize(astronaut()[:384, :, ::-1], (640, 480))
    jobs["check, a small face (closer looks)"] = lambda: pipeline.check(facepad.Frame.from_bgr(far))
    report(f"Stills, {name}", side_by_side(jobs))


def whole_session(pipeline: facepad.Pipeline, clip: list[tuple[facepad.Frame, float]]) -> int:
    """How many frames it took."""
    return sum(1 for _ in pipeline.session().play(clip))


def video(pipelines: dict[str, facepad.Pipeline], peers: Peers) -> None:
    """A frame's mean cost over a whole session on each live clip: the detector, second looks and all."""
    for path in (clip.path for clip in captures("video") + captures("speech") if clip.is_live):
        pictures = [(upright_rgb(frame)[..., ::-1].copy(), time) for frame, time in islice(read_video(path), 300)]
        clip = [(facepad.Frame.from_bgr(bgr), time) for bgr, time in pictures]
        jobs: dict[str, Job] = {"peers": partial(peers.score, pictures[0][0])}
        jobs |= {name: partial(whole_session, pipeline, clip) for name, pipeline in pipelines.items()}
        frames = {name: whole_session(pipeline, clip) for name, pipeline in pipelines.items()}
        times = side_by_side(jobs, rounds=7, burst=2)
        report(f"{path.stem}, frames: {frames}", {name: ms / frames.get(name, 1) for name, ms in times.items()})


def color_lbp() -> None:
    rgb = cv2.resize(astronaut()[60:190, 160:290], (64, 64))
    crop = rgb.transpose(2, 0, 1).astype(np.float32)
    describe = compile_function(ColorLbp().describe, crop)

    def plain() -> list[np.ndarray]:
        planes = (
            plane for code in (cv2.COLOR_RGB2HSV, cv2.COLOR_RGB2YCrCb) for plane in cv2.split(cv2.cvtColor(rgb, code))
        )
        codes = (local_binary_pattern(plane, 8, 1, "nri_uniform") for plane in planes)
        return [np.bincount(code.astype(int).ravel(), minlength=59) for code in codes]

    report("Colour LBP", side_by_side({"scikit-image with OpenCV": plain, "facepad": lambda: describe(crop)}))


def wall_ms(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return (time.perf_counter() - start) * 1000


def start_up() -> None:
    with tempfile.TemporaryDirectory() as folder:
        cv2.imwrite(photo := f"{folder}/photo.jpg", selfie(640, 480))
        commands = {
            "a bare import": [sys.executable, "-c", "import onnxruntime, numpy, PIL.Image, cv2"],
            "facepad check photo.jpg": [PROGRAM, "check", photo],
            "the same, --recipe small": [PROGRAM, "check", photo, "--recipe", "small"],
        }
        times: dict[str, list[float]] = {name: [] for name in commands}
        for name in [*commands] * 11:
            times[name].append(wall_ms(commands[name]))
    medians = {name: float(np.median(values)) for name, values in times.items()}
    report("Start-up", medians | {"the budget: 1.5 imports and 300 ms": 1.5 * medians["a bare import"] + 300})


def large_inputs() -> None:
    """Whole commands, by the clock."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        cv2.imwrite("50-megapixels.jpg", selfie(8192, 6144))
        cv2.imwrite("12-megapixels.jpg", selfie(4000, 3000))
        Path("100-such-photos").mkdir()
        for number in range(100):
            Path("100-such-photos", f"{number}.jpg").hardlink_to("12-megapixels.jpg")
        with recording("10-minutes-of-no-face.mp4") as add:
            for index in range(18_000):
                add(np.full((240, 320, 3), index % 200, np.uint8), index * 1000 / 30)
        facepad.Pipeline.load().save("saved.onnx")
        inputs = ["12-megapixels.jpg", "100-such-photos", "50-megapixels.jpg", "10-minutes-of-no-face.mp4"]
        print("facepad check")
        for arguments in [*inputs, "12-megapixels.jpg --model saved.onnx"]:
            print(f"  {arguments:44}{min(wall_ms([PROGRAM, 'check', *arguments.split()]) for _ in range(3)):9.0f} ms")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    models, rivals = built_in(), Peers()
    for recipe, model in models.items():
        stills(recipe, model, rivals)
    video(models, rivals)
    color_lbp()
    start_up()
    large_inputs()
