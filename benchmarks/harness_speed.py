"""The harness on clips of OULU-NPU's size, beside a plain script; then its time and memory at ten times the data."""

import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from skimage import color, data, feature, transform
from timing import side_by_side

from facepad import Frame, Pipeline
from facepad._data.clips import read_clips
from facepad._data.samples import Sample
from facepad._training.fitting import Trainer
from facepad.evaluation import Method, Runner
from facepad.evaluation.protocols.oulu_npu.simulate import write_mjpeg

FRAMES, SAMPLED = 151, 10
# The peak is read from /proc, as getrusage's would start from the parent's.
MEASURED = """
import atexit, time
from facepad._cli import main
atexit.register(lambda: print(time.process_time(), open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
main()
"""


def write_clip(path: Path) -> None:
    """With sensor noise, so that it is as large as the real ones: they average 21 MB."""
    picture = cv2.resize(data.astronaut()[:320, 135:315], (1080, 1920), interpolation=cv2.INTER_CUBIC)
    rng = np.random.default_rng(0)
    noisy = [cv2.add(picture, rng.normal(0, 3.5, picture.shape), dtype=cv2.CV_8U) for _ in range(4)]
    write_mjpeg(path, (noisy[number % len(noisy)] for number in range(FRAMES)))
    face = Pipeline.load(recipe="small").check(Frame.from_rgb(picture)).face
    assert face
    eyes = ",".join(str(int(number)) for number in np.ravel(face.points[:2]))
    path.with_suffix(".txt").write_text("".join(f"{number},{eyes}\n" for number in range(FRAMES)))


def plain_script(path: Path, converts_every_frame: bool) -> np.ndarray:
    eyes = np.loadtxt(path.with_suffix(".txt"), delimiter=",")[:, 1:].reshape(-1, 2, 2)
    wanted = {(2 * part + 1) * FRAMES // (2 * SAMPLED) for part in range(SAMPLED)}
    video, vectors = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1]), []
    for number in range(FRAMES):
        video.grab()
        if converts_every_frame or number in wanted:
            bgr = video.retrieve()[1]
        if number in wanted:
            aligned = transform.estimate_transform("similarity", eyes[number], np.array([[15, 23], [47, 23]]))
            rgb = cv2.warpAffine(bgr, aligned.params[:2], (64, 64))[..., ::-1]
            planes = np.dstack([color.rgb2hsv(rgb) * 65535, color.rgb2ycbcr(rgb)]).round().astype(np.uint16)
            codes = (feature.local_binary_pattern(planes[..., index], 8, 1, "nri_uniform") for index in range(6))
            vectors.append([np.bincount(code[1:-1, 1:-1].astype(int).ravel(), minlength=59) for code in codes])
    return np.array(vectors)


def compare_speed(clip: Path) -> None:
    runner = Runner(jobs=1)
    trainer = Method(features=["color-lbp"]).scorer(runner, trains=True)
    assert isinstance(trainer, Trainer)

    def harness(eye_file: Path | None) -> None:
        samples = [Sample("clip", clip, "live", eye_file=eye_file)] * 5
        clips = read_clips(runner, trainer.probe, ["feature0"], samples, SAMPLED)
        assert all(len(found.frames) == SAMPLED for found in list(clips))

    times = side_by_side(
        {
            "plain script, read()": lambda: plain_script(clip, True),
            "plain script, grab() on unused frames": lambda: plain_script(clip, False),
            "facepad, eye files": lambda: harness(clip.with_suffix(".txt")),
            "facepad, detector": lambda: harness(None),
        },
        rounds=5,
        burst=1,
    )
    rates = {name: (5000 if name.startswith("facepad") else 1000) / taken for name, taken in times.items()}
    print(f"Videos a second on one core, for a clip of {clip.stat().st_size / 1e6:.0f} MB:")
    for name, rate in rates.items():
        print(f"  {name:40}{rate:7.2f}{rate / rates['plain script, read()']:7.1f}×")


def cost(label: str, *arguments: object) -> None:
    done = subprocess.run([sys.executable, "-c", MEASURED, *map(str, arguments)], capture_output=True, check=True)
    seconds, kilobytes = map(float, done.stdout.split()[-2:])
    print(f"  {label:40}{seconds:7.1f} s of CPU{kilobytes / 1024:7.0f} MB")


def compare_sizes(clip: Path) -> None:
    print("Whole commands:")
    for count in (20, 200):
        folder = clip.with_name(f"clips-{count}")
        for number in range(count):
            link = folder / ("live", "print")[number % 2] / f"person-{number // 4}" / f"{number}.avi"
            link.parent.mkdir(parents=True, exist_ok=True)
            link.hardlink_to(clip)
        report, model = clip.with_name(f"report-{count}"), clip.with_name("model.onnx")
        forced = "--frames", SAMPLED, "--force", "-o", model  # both classes are the one clip
        cost(f"evaluate pad, {count} clips", "evaluate", "pad", folder, "--feature", "color-lbp", "-o", report)
        cost(f"train, {count} clips", "train", folder, *forced)
        cost(f"calibrate, {count} clips", "calibrate", folder, "--model", model, *forced)
    for count in (20_000, 200_000):
        file, scores = clip.with_name("scores.csv"), np.random.default_rng(0).normal(np.arange(count) % 2)
        lines = (f"{n},{score},{('attack', 'live')[n % 2]},{n // 100}\n" for n, score in enumerate(scores))
        file.write_text("name,score,label,subject\n" + "".join(lines))
        cost(f"evaluate scores, {count:,} lines", "evaluate", "scores", "--dev", file, "--test", file, "-o", report)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        write_clip(path := Path(scratch, "clip.avi"))
        compare_sizes(path)
        compare_speed(path)
