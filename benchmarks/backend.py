"""Evidence and its verification, on the real captures under $FACEPAD_CAPTURES: python benchmarks/backend.py."""

import itertools
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from captures import built_in, captures, print_row

import facepad
from facepad._frames.pictures import read_picture
from facepad._frames.videos import read_video
from facepad._verifier.evidence import read_evidence

STARTS_MS, CLIP_MS = range(0, 2000, 400), 6000
"""Each clip gives a session from each of these times."""


def clips(name: str, verifier: facepad.Verifier) -> None:
    """A passive session on the device, and the server's verdict without a template and with the person's."""
    pipeline, endings, sizes, seconds = verifier.pipeline, Counter(), [], []
    for clip in captures("video") + captures("speech"):
        frames = list(itertools.takewhile(lambda pair: pair[1] < CLIP_MS, read_video(clip.path)))
        template = clip.is_live and pipeline.check(frames[-1][0], enroll=True).template
        for start_ms in STARTS_MS:
            shown = [pair for pair in frames if pair[1] >= start_ms]
            ticket, second_ticket = verifier.issue(challenge=0), verifier.issue(challenge=0)
            plain, device = pipeline.session(), pipeline.session(ticket=ticket)
            for session in (plain, device):
                list(session.play(shown))
                session.finish()
            evidence, start = device.evidence(), time.process_time()
            verdicts = [plain.result.verdict, device.result.verdict, verifier.verify(evidence).verdict]
            if device.result.verdict == "live":
                seconds.append(time.process_time() - start)
                sizes.append(len(evidence))
            if template:
                again = evidence.replace(ticket.encode(), second_ticket.encode(), 1)
                verdicts.append(verifier.verify(again, template=template).verdict)
            endings["live clip" if clip.is_live else "replay", *verdicts] += 1
    print_row(name, "no ticket", "device", "server", "server with a template", "sessions")
    for ending, count in sorted(endings.items()):
        print_row(*ending, *[""] * (5 - len(ending)), count)
    print(f"Live: evidence of {np.median(sizes) / 1e6:.2f} MB (most {max(sizes) / 1e6:.2f}); ", end="")
    print(f"{1 / np.mean(seconds):.1f} verifications a second on a core (slowest {1 / max(seconds):.1f})")


def challenges(name: str, verifier: facepad.Verifier, length_ms: int = 7000) -> None:
    """No clip answers a challenge. Its cost is that of as long a wait for an action, on the clips that last so long."""
    sizes, seconds = [], []
    for clip in captures("video"):
        session = verifier.pipeline.session(ticket=verifier.issue(challenge=facepad.Challenge(3, ["nod"], 60_000)))
        frames = itertools.takewhile(lambda pair: pair[1] < length_ms, read_video(clip.path))
        list(session.play(frames) if clip.is_live else ())
        if (span_ms := read_evidence(evidence := session.evidence()).span_ms) > 2000:
            start = time.process_time()
            verifier.verify(evidence)
            seconds.append((time.process_time() - start) * length_ms / span_ms)
            sizes.append(len(evidence) * length_ms / span_ms)
    print(f"{name}, {len(sizes)} clips scaled to {length_ms} ms of a challenge: ", end="")
    print(
        f"{np.median(sizes) / 1e6:.2f} MB (most {max(sizes) / 1e6:.2f}); {1 / np.mean(seconds):.1f} a second on a core"
    )


def stills(name: str, verifier: facepad.Verifier, step: int = 3) -> None:
    """What shrinking and compression do to single frames' verdicts."""
    pipeline, ticket, counts = verifier.pipeline, verifier.issue(), Counter()
    for sample in (captures("webcam") + captures("nuaa"))[::step]:
        frame, session = read_picture(sample.path), pipeline.session(ticket=ticket)
        session.update(frame, 0)
        [recorded] = read_evidence(session.evidence()).frames
        counts[sample.is_live] += 1
        for kind, shown in (("camera", frame), ("recorded", recorded.decode())):
            counts[sample.is_live, kind] += pipeline.check(shown).verdict == "live"
    for is_live, label in ((True, "live frames"), (False, "attacks")):
        passed = (f"{counts[is_live, kind]} {kind}" for kind in ("camera", "recorded"))
        print_row(name, f"of {counts[is_live]} {label}, called live", *passed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for recipe, model in built_in().items():
            server = facepad.Verifier(Path(folder, "tickets.db"), model, clock=itertools.count(0, 30).__next__)
            clips(recipe, server)
            challenges(recipe, server)
            stills(recipe, server)
