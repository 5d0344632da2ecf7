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

SIZES = {"640×480": (640, 480), "1920×1080": (1920, 1080)}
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


def stills(pipelines: dict[str, facepad.Pipeline], peers: Peers) -> None:
    """A small or doubtful face, as on a webcam, costs the detector more looks than a close one."""
    paths = [sample.path for sample in captures("webcam") if sample.is_live][::12]
    pictures = [cv2.imread(str(path)) for path in paths]
    kinds = {f"webcam frames, {title}": [at_size(bgr, *size) for bgr in pictures] for title, size in SIZES.items()}
    kinds |= {f"a close face, {title}": [selfie(*size)] * 6 for title, size in SIZES.items()}
    for title, sized in kinds.items():
        checks = {"facenox": peers.facenox, "Silent-Face": peers.silent_face}
        checks |= {name: lambda bgr, p=p: p.check(facepad.Frame.from_bgr(bgr)) for name, p in pipelines.items()}
        times = side_by_side({name: partial(each, check, sized) for name, check in checks.items()}, rounds=5, burst=1)
        report(f"A still, {title}", {name: ms / len(sized) for name, ms in times.items()})


def each(job: Callable[[np.ndarray], object], pictures: list[np.ndarray]) -> list[object]:
    return [job(bgr) for bgr in pictures]


def at_size(bgr: np.ndarray, longer: int, shorter: int) -> np.ndarray:
    """Scaled to cover the size, whichever way up it is, and cut to it about the middle."""
    size = np.array((longer, shorter) if bgr.shape[1] > bgr.shape[0] else (shorter, longer))
    part = np.round(size / max(size / bgr.shape[1::-1])).astype(int)
    x, y = (bgr.shape[1::-1] - part) // 2
    return cv2.resize(bgr[y : y + part[1], x : x + part[0]], tuple(size), interpolation=cv2.INTER_AREA)


def whole_session(pipeline: facepad.Pipeline, clip: list[tuple[np.ndarray, float]]) -> int:
    """How many frames it took."""
    return sum(1 for _ in pipeline.session().play((facepad.Frame.from_bgr(bgr), time) for bgr, time in clip))


def video(pipelines: dict[str, facepad.Pipeline], peers: Peers) -> None:
    """A frame's mean cost over a whole session on each live clip: the detector, second looks and all."""
    paths = [clip.path for clip in captures("video") + captures("speech") if clip.is_live]
    for title, size in SIZES.items():
        rows = []
        for path in paths:
            clip = [(at_size(upright_rgb(frame)[..., ::-1], *size), at) for frame, at in islice(read_video(path), 150)]
            jobs: dict[str, Job] = {"facenox": partial(each, peers.facenox, [bgr for bgr, _ in clip[:10]])}
            jobs |= {name: partial(whole_session, pipeline, clip) for name, pipeline in pipelines.items()}
            frames = [10, *(whole_session(pipeline, clip) for pipeline in pipelines.values())]
            rows.append((list(side_by_side(jobs, rounds=3, burst=1).values()), frames))
        totals, counts = np.transpose(rows, (1, 0, 2))
        report(f"Sessions, {title}", dict(zip(jobs, totals.sum(0) / counts.sum(0), strict=True)))
        ratios = (totals / counts)[:, :1] / (totals / counts)
        for name, column in zip(pipelines, ratios.T[1:], strict=True):
            print(f"  {name}, by clip: {np.sort(column).round(1)}")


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


def command_cost(command: list[str]) -> tuple[float, float]:
    """Milliseconds by the clock, and the peak of memory in MB, on Linux."""
    start = time.perf_counter()
    # A small process starts it, as a child's peak begins at its parent's size.
    measure = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, capture_output=True); "
    peak = "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    kilobytes = subprocess.check_output([sys.executable, "-S", "-c", measure + peak, *command])
    return (time.perf_counter() - start) * 1000, int(kilobytes) * 1024 / 1e6


def report_commands(arguments: list[str], runs: int) -> None:
    for line in arguments:
        ms, megabytes = np.median([command_cost([PROGRAM, "check", *line.split()]) for _ in range(runs)], axis=0)
        print(f"  facepad check {line:44}{ms:7.0f} ms {megabytes:5.0f} MB", flush=True)


def start_up(pipelines: dict[str, facepad.Pipeline]) -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        cv2.imwrite("photo.jpg", selfie(640, 480))
        for name, pipeline in pipelines.items():
            pipeline.save(f"{name}.onnx")
            report_commands([f"photo.jpg --recipe {name}", f"photo.jpg --model {name}.onnx"], 7)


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
        report_commands(["12-megapixels.jpg", "100-such-photos", "50-megapixels.jpg", "10-minutes-of-no-face.mp4"], 3)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    models, rivals = built_in(), Peers()
    stills(models, rivals)
    video(models, rivals)
    color_lbp()
    start_up(models)
    large_inputs()
