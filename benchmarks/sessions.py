"""Sessions on the real clips under $FACEPAD_CAPTURES: python benchmarks/sessions.py."""

import itertools
from collections.abc import Iterator

import numpy as np
from captures import SHARED_DATA, Clip, built_in, captures, clip_frames, print_row

import facepad
from facepad._frames.pictures import read_picture

TRIES = 20
# Model-labelled: in each clip of `speech`, the frames at the height of a blink, and of a wide-open mouth.
ACTIONS = {"blink": [[43, 52], [28], [38, 67], [35, 48], []], "open_mouth": [[], [47], [], [], [44]]}


def verdicts(name: str, pipeline: facepad.Pipeline, clips: dict[str, Clip], starts: range) -> None:
    """From each start, given in seconds, to the verdict or the clip's end."""
    endings: dict[str, list[tuple[float, bool]]] = {}
    for clip, start in itertools.product(clips.values(), starts):
        rest = [(frame, time) for frame, time in clip if time >= clip[0][1] + start * 1000]
        if not rest or rest[-1][1] - rest[0][1] < 1800:
            continue
        session = pipeline.session()
        played = [(time, session.result.reason == "turn_head") for _, time in session.play(rest)]
        ending = str(session.finish().cause or session.result.verdict)
        endings.setdefault(ending, []).append((played[-1][0] - played[0][0], any(asked for _, asked in played)))
    for ending, rows in endings.items():
        times, asked = np.transpose(rows)
        spread = f"{times.min():.0f} to {times.max():.0f} ms, median {np.median(times):.0f}"
        print_row(name, f"{len(rows)} end {ending}", f"{asked.sum():.0f} prompted", spread)


def looped(clip: Clip, first: int) -> Iterator[tuple[facepad.Frame, float]]:
    """Forwards and backwards, so that no cut gives the loop away."""
    frames, step_ms = [frame for frame, _ in clip + clip[-2:0:-1]], (clip[-1][1] - clip[0][1]) / (len(clip) - 1)
    return ((frames[(first + index) % len(frames)], index * step_ms) for index in itertools.count())


def recordings(pipeline: facepad.Pipeline, clips: dict[str, Clip]) -> None:
    rng = np.random.default_rng(0)
    for count in (1, 2, 3):
        passes = dict.fromkeys(clips, 0)
        for name, _ in itertools.product(clips, range(TRIES)):
            session = pipeline.session(challenge=facepad.Challenge(count, seed=int(rng.integers(2**40))))
            for _ in session.play(looped(clips[name], int(rng.integers(len(clips[name]))))):
                pass
            passes[name] += session.result.verdict == "live"
        total = f"{sum(passes.values())} of {len(clips) * TRIES} pass"
        print_row(f"looped, challenge={count}", total, f"at worst {max(passes.values())} of {TRIES} for one clip")


def real_actions(pipeline: facepad.Pipeline) -> None:
    """A challenge starts every fifth frame, and each frame at which one sees its action is noted."""
    clips = [clip_frames(sample.path) for sample in sorted(captures("speech"), key=lambda sample: sample.path)]
    for action, labels in ACTIONS.items():
        found, stray = 0, 0
        for clip, marked in zip(clips, labels, strict=True):
            seen = set()
            for first in range(0, len(clip) - 20, 5):
                session = pipeline.session(challenge=facepad.Challenge(1, [action]))
                steps = enumerate(session.play(clip[first:]), first)
                seen |= set(itertools.islice((n for n, _ in steps if session.result.reason == "look_straight"), 1))
            found += sum(any(abs(frame - mark) <= 4 for frame in seen) for mark in marked)
            stray += len({frame // 8 for frame in seen if all(abs(frame - mark) > 4 for mark in marked)})
        print_row(f"real {action}", f"{found} of {sum(map(len, labels))} seen", f"{stray} seen elsewhere")


def swaps(pipeline: facepad.Pipeline) -> None:
    """The hardest kind: another person in the same pose, light and place."""
    people = [read_picture(path) for path in sorted(SHARED_DATA.glob("london/*/neutral_front.jpg"))]
    for step_ms in (33, 100):
        noticed = []
        for number, (first, second) in enumerate(itertools.pairwise(people)):
            session = pipeline.session(strictness=100)
            frames = [first] * (6 + number % 5) + [second]
            results = [session.update(frame, index * step_ms) for index, frame in enumerate(frames)]
            if results[-2].progress > 0:
                noticed.append(results[-1].progress == 0)
        print_row(f"swaps, {step_ms} ms between frames", f"{sum(noticed)} of {len(noticed)} noticed")


if __name__ == "__main__":
    models, samples = built_in(), captures("video") + captures("speech")
    live, replays = (
        {sample.name: clip_frames(sample.path) for sample in samples if sample.is_live == wanted}
        for wanted in (True, False)
    )
    for recipe, model in models.items():
        verdicts(f"{recipe}, live clips", model, live, range(1))
        verdicts(f"{recipe}, from each later second", model, live, range(1, 30))
        verdicts(f"{recipe}, replays", model, replays, range(1))
    real_actions(models["small"])
    swaps(models["small"])
    recordings(models["small"], live)
