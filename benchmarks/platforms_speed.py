"""Each call in Python, Java and Chromium on small and large frames, and Java's memory.

Its argument is the built-in model to time, `default` if there is none. It needs .ci/tools.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from facepad import Frame, Pipeline
from facepad._frames.buffers import camera_buffer
from facepad._frames.frame import Bytes
from facepad_export.folder import export_folder
from facepad_export.self_test import portrait
from facepad_export.targets import Target

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from platforms.browser import in_page
from platforms.hosts import desktop_jar

SIZES = {"320×240": (240, 320), "1920×1080": (1080, 1920), "4000×3000": (3000, 4000)}
CALLS = {"check": 10, "session": 30, "enroll": 10, "verify": 10}
ROUNDS, BROWSER_ROUNDS, CLIP_FRAMES, SOAK_FRAMES = 11, 3, 6, 10_000

IN_BROWSER = """
    const clip = [];
    for (const name of %s) clip.push(await createImageBitmap(await (await fetch(name)).blob()));
    const { template } = await pipeline.check(clip[0], { enroll: true });
    const options = { check: {}, enroll: { enroll: true }, verify: { templates: [template] } };
    window.work = async (kind, calls) => {
      const session = pipeline.session({ strictness: 100, timeoutMs: 86400000 });
      for (let index = 0; index < calls; index++) {
        const frame = clip[index %% clip.length];
        await (kind === "session" ? session.update(frame, index * 1000 / 30) : pipeline.check(frame, options[kind]));
      }
    };"""


def swaying(width: int, height: int) -> list[Bytes]:
    """The portrait, as wide as the frame, moving by a few per cent."""
    face = portrait()
    zoom = width / face.shape[1]
    shifts = 0.02 * width * np.sin(np.arange(CLIP_FRAMES) * 2 * np.pi / CLIP_FRAMES)
    moves = (np.array([[zoom, 0, shift], [0, zoom, (height - zoom * len(face)) / 2]]) for shift in shifts)
    return [cv2.warpAffine(face, move, (width, height), borderMode=cv2.BORDER_REPLICATE) for move in moves]


def python_ms(pipeline: Pipeline, kind: str, clip: list[Frame]) -> float:
    templates = [pipeline.check(clip[0], enroll=True).template]
    options = {"check": {}, "enroll": {"enroll": True}, "verify": {"templates": templates}}
    session = pipeline.session(strictness=100, timeout_ms=86_400_000)
    start = time.thread_time()
    for index in range(CALLS[kind]):
        frame = clip[index % len(clip)]
        session.update(frame, index * 1000 / 30) if kind == "session" else pipeline.check(frame, **options[kind])
    return (time.thread_time() - start) * 1000 / CALLS[kind]


def browser_ms(folder: Path, key: str) -> dict[str, float]:
    """It includes reading a bitmap's pixels."""
    loading = IN_BROWSER % json.dumps([f"{key}-{index}.jpg" for index in range(CLIP_FRAMES)])
    steps = [{"cpuMsOf": f"work('{kind}', {calls})"} for kind, calls in CALLS.items()] * BROWSER_ROUNDS
    _, *totals = in_page(folder, loading, steps=steps)
    return dict(zip(CALLS, np.reshape(totals, (BROWSER_ROUNDS, -1)).min(0) / list(CALLS.values()), strict=True))


def lay_out(folder: Path) -> dict[str, list[Frame]]:
    clips, lines = {}, []
    for number, size in enumerate(SIZES.values()):
        for index, rgb in enumerate(swaying(*size)):
            buffer, name = camera_buffer(rgb, "camera2", 270), f"{number}-{index}"
            (folder / f"{name}.bin").write_bytes(buffer.data)
            cv2.imwrite(folder / f"{name}.jpg", rgb[..., ::-1])
            lines.append(f"{number} {name}.bin {','.join(map(str, buffer.layout))}\n")
            clips.setdefault(str(number), []).append(buffer.to_frame())
    (folder / "frames.txt").write_text("".join(lines))
    return clips


def main(folder: Path, recipe: str = "default") -> None:
    pipeline = Pipeline.load(recipe=recipe)
    export_folder(pipeline, Target.WEB, folder)
    clips = lay_out(folder)
    # The heap is fixed and touched at the start, so that growth of the process is a native leak.
    heap = "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", "-XX:MaxDirectMemorySize=1g"
    command = ["java", *heap, "-cp", desktop_jar(), Path(__file__).resolve().with_name("PlatformsWorker.java")]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as worker:

        def java(*question: object) -> list[float]:
            print(*question, file=worker.stdin, flush=True)
            return list(map(float, worker.stdout.readline().split()))

        readings = np.transpose([java("soak", "-", SOAK_FRAMES // 10) for _ in range(10)])
        for name, megabytes in zip(["resident", "live heap"], readings, strict=True):
            print(f"Java's {name} MB after each 1,000 frames:", *megabytes.round(1))
        print("\n| frame | call | Python ms | Java ms | Java / Python | Chromium ms |\n" + "| --- " * 6 + "|")
        for size, (key, clip) in zip(SIZES, clips.items(), strict=True):
            browser = browser_ms(folder, key)
            for kind, calls in CALLS.items():
                pairs = np.array([(python_ms(pipeline, kind, clip), *java(kind, key, calls)) for _ in range(ROUNDS)])
                ours, theirs = np.percentile(pairs, 10, axis=0)
                ratio = np.median(pairs[:, 1] / pairs[:, 0])
                print(
                    f"| {size} | {kind} | {ours:.2f} | {theirs:.2f} | {ratio:.2f} | {browser[kind]:.1f} |", flush=True
                )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:2])
