"""The resident memory of a process that checks frames, on Linux: python benchmarks/memory.py."""

import re
from pathlib import Path

import facepad
from facepad._frames.samples import selfie
from facepad._timing import endless_session

FRAMES = 10_000


def _status(name: str) -> float:
    return int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def megabytes(recipe: str) -> tuple[float, float, float]:
    """The peak on 1080p frames; then the size early and late in sessions whose frames keep changing size."""
    pipeline, full_hd = facepad.Pipeline.load(recipe=recipe), selfie(1920, 1080)
    for _ in range(20):
        pipeline.check(facepad.Frame.from_rgb(full_hd))
    peak, sizes = _status("VmHWM"), []
    rgb, changes = selfie(640, 480), (index // 20 for index in range(FRAMES))
    frames = (facepad.Frame.from_rgb(rgb[: 480 - change % 37, : 640 - change % 101]) for change in changes)
    for index, _ in enumerate(endless_session(pipeline, frames, fps=100)):
        if index in (FRAMES // 10, FRAMES - 1):
            sizes.append(_status("VmRSS"))
    return peak, sizes[0], sizes[1]


if __name__ == "__main__":
    for name in ("small", "default"):  # the peak only rises
        peak, early, late = megabytes(name)
        print(f"{name}: a peak of {peak:.0f} MB at 1080p; {early:.1f} MB after 1,000 frames, {late:.1f} after 10,000")
