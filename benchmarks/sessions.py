"""Sessions and quality gates on the real captures under $FACEPAD_CAPTURES: python benchmarks/sessions.py."""

import csv
import itertools
import os
from collections import Counter
from pathlib import Path

import facepad
from facepad._frames.pictures import read_picture
from facepad._frames.videos import read_video

VALIDATE = Path(os.environ["FACEPAD_CAPTURES"], "validate")
LONDON = Path(__file__).resolve().parents[2] / "shared/data/london"
JUDGED = "looks_live", "looks_like_attack", "uncertain"


def listed(name: str) -> list[tuple[Path, str]]:
    with (VALIDATE / name / "manifest.csv").open(encoding="utf-8") as manifest:
        return [(VALIDATE / name / row["path"], row["label"]) for row in csv.DictReader(manifest)]


def clips(pipeline: facepad.Pipeline) -> None:
    for path, label in listed("video"):
        session = pipeline.session()
        times = [timestamp_ms for _, timestamp_ms in session.play(read_video(path))]
        result = session.finish()
        print(f"{label:10} {path.stem:24} {result.verdict} ({result.reason}) after {times[-1] - times[0]:.0f} ms")


def refusals(pipeline: facepad.Pipeline) -> None:
    reasons = [pipeline.check(path).reason for path, label in listed("webcam") if label == "bona_fide"]
    refused = Counter(str(reason) for reason in reasons if reason not in JUDGED)
    print(f"Refused for quality: {refused.total()} of {len(reasons)} live webcam frames, {dict(refused)}")


def swaps(pipeline: facepad.Pipeline) -> None:
    """The hardest kind: another person in the same pose, light and place."""
    people = [read_picture(path) for path in sorted(LONDON.glob("*/neutral_front.jpg"))]
    for step_ms in (33, 100):
        noticed = []
        for first, second in itertools.pairwise(people):
            session = pipeline.session(strictness=100)
            results = [session.update(frame, index * step_ms) for index, frame in enumerate([first] * 3 + [second])]
            if results[-2].progress > 0:
                noticed.append(results[-1].progress == 0)
        print(f"Swaps noticed with {step_ms} ms between frames: {sum(noticed)} of {len(noticed)}")


if __name__ == "__main__":
    built_in = facepad.Pipeline.load()
    clips(built_in)
    refusals(built_in)
    swaps(built_in)
