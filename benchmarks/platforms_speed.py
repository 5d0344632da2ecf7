"""What users call, timed in Python, Java, Swift and Chromium on VGA and HD frames; and Java's memory.

Its argument is the built-in model to time, `default` if there is none. It needs .ci/tools.
"""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from facepad import Frame, Pipeline, Result
from facepad._frames.buffers import camera_buffer
from facepad._frames.frame import Bytes
from facepad._frames.samples import portrait
from facepad_export.folder import export_folder
from facepad_export.targets import Target

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from footage import turning
from platforms import swift
from platforms.browser import in_page
from platforms.hosts import desktop_jar

SIZES = {"VGA": (480, 640), "HD": (1080, 1920)}
"""Upright, as a phone is held."""
CALLS = {"check": 3, "session": 1, "enroll": 3, "verify": 3, "ticket": 1}
TICKET = "fp1:0123456789abcdef:1,0,0,0,0,0,0,0,0,1"
ROUNDS, BROWSER_ROUNDS, SOAK_FRAMES = 7, 2, 10_000
CLIP_FRAMES, FRAME_MS = 40, 40

IN_BROWSER = """
    const [size, kind, calls, rounds, ticket, clipFrames, frameMs] = %s;
    const bitmap = async (_, index) => createImageBitmap(await (await fetch(`${size}-${index}.jpg`)).blob());
    const clip = (window[size] ??= await Promise.all(Array.from({ length: clipFrames }, bitmap)));
    const { template } = await pipeline.check(clip[0], { enroll: true });
    const stills = { check: {}, enroll: { enroll: true }, verify: { templates: [template] } };
    async function call() {
      if (kind in stills) return pipeline.check(clip[0], stills[kind]).then(() => 1);
      const session = pipeline.session(kind === "ticket" ? { ticket } : {});
      let frames = 0;
      for (; !session.result.final; frames++) await session.update(clip[frames %% clip.length], frames * frameMs);
      if (kind === "ticket") session.evidence();
      return frames;
    }
    let best = Infinity;
    for (let round = 0; round < rounds; round++) {
      let [start, frames] = [performance.now(), 0];
      for (let index = 0; index < calls; index++) frames += await call();
      best = Math.min(best, (performance.now() - start) / frames);
    }
    return best;"""


def footage(width: int, height: int) -> Iterator[Bytes]:
    """The portrait, as wide as the frame, turning its head."""
    for rgb in turning(portrait(), CLIP_FRAMES, FRAME_MS):
        zoom = width / rgb.shape[1]
        move = np.array([[zoom, 0, 0], [0, zoom, (height - zoom * len(rgb)) / 2]])
        yield cv2.warpAffine(rgb, move, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def lay_out(folder: Path) -> dict[str, list[Frame]]:
    clips, lines = {}, []
    for size, sides in SIZES.items():
        for index, rgb in enumerate(footage(*sides)):
            buffer, name = camera_buffer(rgb, "camera2", 270), f"{size}-{index}"
            (folder / f"{name}.bin").write_bytes(buffer.data)
            cv2.imwrite(folder / f"{name}.jpg", rgb[..., ::-1])
            lines.append(f"{size} {name}.bin {','.join(map(str, buffer.layout))}\n")
            clips.setdefault(size, []).append(buffer.to_frame())
    (folder / "frames.txt").write_text("".join(lines))
    return clips


def call(pipeline: Pipeline, kind: str, clip: list[Frame], template: bytes | None) -> tuple[Result, int]:
    """The final result, and the number of frames that it took."""
    stills = {"check": {}, "enroll": {"enroll": True}, "verify": {"templates": [template]}}
    if kind in stills:
        return pipeline.check(clip[0], **stills[kind]), 1
    session, frames = pipeline.session(ticket=TICKET if kind == "ticket" else None), 0
    while not session.result.final:
        session.update(clip[frames % len(clip)], frames * FRAME_MS)
        frames += 1
    if kind == "ticket":
        session.evidence()
    return session.result, frames


def python_ms(pipeline: Pipeline, kind: str, clip: list[Frame]) -> float:
    template = pipeline.check(clip[0], enroll=True).template
    start = time.thread_time()
    frames = sum(call(pipeline, kind, clip, template)[1] for _ in range(CALLS[kind]))
    return (time.thread_time() - start) * 1000 / frames


def browser_ms(folder: Path) -> dict[tuple[str, str], float]:
    """Elapsed time, as the model runs in a Worker. It includes reading a bitmap's pixels."""
    rows = [(size, kind) for size in SIZES for kind in CALLS]
    plans = ([size, kind, CALLS[kind], BROWSER_ROUNDS, TICKET, CLIP_FRAMES, FRAME_MS] for size, kind in rows)
    return dict(zip(rows, in_page(folder, *(IN_BROWSER % json.dumps(plan) for plan in plans)), strict=True))


@contextlib.contextmanager
def worker(command: Sequence[str | Path], folder: Path) -> Iterator[Callable[..., list[float]]]:
    """Gives a function that asks the program a question."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*command, TICKET, str(FRAME_MS)], cwd=folder, text=True, **pipes) as process:

        def ask(*question: object) -> list[float]:
            print(*question, file=process.stdin, flush=True)
            return list(map(float, process.stdout.readline().split()))

        yield ask


def java_command() -> list[str | Path]:
    # The heap is fixed and touched at the start, so that growth of the process is a native leak.
    heap = "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", "-XX:MaxDirectMemorySize=1g"
    return ["java", *heap, "-cp", desktop_jar(), Path(__file__).resolve().with_name("PlatformsWorker.java")]


def main(folder: Path, recipe: str = "default") -> None:
    pipeline = Pipeline.load(recipe=recipe)
    export_folder(pipeline, Target.WEB, folder)
    clips, browser = lay_out(folder), browser_ms(folder)
    with worker(java_command(), folder) as java, worker(swift.worker(), folder) as in_swift:
        readings = np.transpose([java("soak", "-", SOAK_FRAMES // 10) for _ in range(10)])
        for name, megabytes in zip(["resident", "live heap"], readings, strict=True):
            print(f"Java's {name} MB after each 1,000 frames:", *megabytes.round(1))
        print("\nMilliseconds a frame, with the median ratio to Python. A session runs to its verdict.\n")
        print("| frame | call | frames | reason | Python | Java | Swift | Chromium |\n" + "| --- " * 8 + "|")
        for (size, kind), elapsed_ms in browser.items():
            clip, question = clips[size], (kind, size, CALLS[kind])
            result, frames = call(pipeline, kind, clip, pipeline.check(clip[0], enroll=True).template)
            rounds = [(python_ms(pipeline, kind, clip), *java(*question), *in_swift(*question)) for _ in range(ROUNDS)]
            python, *others = np.transpose(rounds)
            cells = [f"{np.min(times):.1f} ({np.median(times / python):.2f}×)" for times in others]
            row = size, kind, frames, result.reason, f"{np.min(python):.1f}", *cells, f"{elapsed_ms:.1f}"
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:2])
