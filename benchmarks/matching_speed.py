"""A 1:1 match beside published SFace, then mobilefacenet's search in galleries of 10,000 and 100,000 templates."""

import itertools
import resource
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import matching_sface
import numpy as np
from matching_data import CAPTURES, LONDON
from peers import session
from timing import side_by_side

import facepad
from facepad._frames.pictures import read_picture


def one_to_one(pipeline: facepad.Pipeline) -> None:
    """Each is what matching adds to a frame whose face has been found. SFace's alignment is left out, to its gain."""
    frame = read_picture(LONDON[0] / "smiling_front.jpg")
    template = pipeline.check(LONDON[0] / "neutral_front.jpg", enroll=True).template or b""
    sface, crop = session(matching_sface.published()), {"data": np.full((1, 3, 112, 112), 128, np.float32)}
    jobs = {
        "check": lambda: pipeline.check(frame),
        "verify": lambda: pipeline.check(frame, templates=[template]),
        "enrol": lambda: pipeline.check(frame, enroll=True),
        "sface": lambda: sface.run(None, crop),
    }
    ms = side_by_side(jobs, burst=5)
    match, enrol = ms["verify"] - ms["check"], ms["enrol"] - ms["check"]
    print(f"1:1 match {match:.2f} ms, enrolment {enrol:.2f} ms, SFace {ms['sface']:.2f} ms: {ms['sface'] / match:.1f}×")
    print(f"The liveness check itself takes {ms['check']:.2f} ms. A template has {len(template):,} bytes.")


def one_to_many(pipeline: facepad.Pipeline, folder: str) -> None:
    """Half of the London people are enrolled, among portraits of others and their mirror images, repeated."""
    portraits = (read_picture(path) for path in sorted(CAPTURES.glob("train/us_*/bona_fide/*")))
    made = (pipeline.check(replace(f, mirrored=way), enroll=True).template for f in portraits for way in (False, True))
    others, gallery = itertools.cycle(filter(None, made)), facepad.Gallery(Path(folder, "people.db"), pipeline)
    known, unknown, batches = LONDON[::2], LONDON[1::2], 0
    for person in known:
        gallery.enroll(person.name, person / "neutral_front.jpg")
    for size in (10_000, 100_000):
        while batches < size // 100:
            gallery.add(f"others {(batches := batches + 1)}", list(itertools.islice(others, 100)))
        for photo in ("smiling_front.jpg", "neutral_left_3quarter.jpg"):
            started = time.process_time()
            found = {person: gallery.identify(person / photo) for person in LONDON}
            seconds = (time.process_time() - started) / len(found)
            first = sum(found[person].candidates[0].name == person.name for person in known)
            named = sum(found[person].match == person.name for person in known)
            print(
                f"{size:,} templates, {photo}: {seconds:.2f} s a photo; of {len(known)}, {first} first and {named} "
                f"matched; {sum(bool(found[person].match) for person in unknown)} of {len(unknown)} strangers matched; "
                f"threshold {found[known[0]].threshold:.3f}",
                flush=True,
            )
    print(f"Peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MiB.")


if __name__ == "__main__":
    for matcher in ("relight3d", "mobilefacenet"):
        print(matcher)
        one_to_one(model := facepad.Pipeline.load(recipe="small", matcher=matcher))
    with tempfile.TemporaryDirectory() as scratch:
        one_to_many(model, scratch)
