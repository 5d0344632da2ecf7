"""Sessions and quality gates on the real captures under $FACEPAD_CAPTURES: python benchmarks/sessions.py."""

import itertools
from collections import Counter

from captures import SHARED_DATA, built_in, captures, print_row

import facepad
from facepad._frames.pictures import read_picture
from facepad._frames.videos import read_video

JUDGED = "looks_live", "looks_like_attack", "uncertain"


def clips(name: str, pipeline: facepad.Pipeline) -> None:
    for clip in captures("video") + captures("speech"):
        session = pipeline.session()
        times = [timestamp_ms for _, timestamp_ms in session.play(read_video(clip.path))]
        print_row(name, clip.name, session.finish().reason, f"after {times[-1] - times[0]:.0f} ms")


def refusals(pipeline: facepad.Pipeline) -> None:
    reasons = [pipeline.check(sample.path).reason for sample in captures("webcam") if sample.is_live]
    refused = Counter(str(reason) for reason in reasons if reason not in JUDGED)
    print(f"Refused for quality: {refused.total()} of {len(reasons)} live webcam frames, {dict(refused)}")


def swaps(pipeline: facepad.Pipeline) -> None:
    """The hardest kind: another person in the same pose, light and place."""
    people = [read_picture(path) for path in sorted(SHARED_DATA.glob("london/*/neutral_front.jpg"))]
    for step_ms in (33, 100):
        noticed = []
        for first, second in itertools.pairwise(people):
            session = pipeline.session(strictness=100)
            results = [session.update(frame, index * step_ms) for index, frame in enumerate([first] * 3 + [second])]
            if results[-2].progress > 0:
                noticed.append(results[-1].progress == 0)
        print(f"Swaps noticed with {step_ms} ms between frames: {sum(noticed)} of {len(noticed)}")


if __name__ == "__main__":
    models = built_in()
    for recipe, model in models.items():
        clips(recipe, model)
    refusals(models["small"])
    swaps(models["small"])
