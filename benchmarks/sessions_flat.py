"""Simulated attempts with a flat picture, on signs of life alone: python benchmarks/sessions_flat.py [ATTEMPTS]."""

import sys
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from captures import captures, print_row
from flat_pictures import swayed

import facepad
from facepad._frames.pictures import read_rgb
from facepad._graph.model_file import with_thresholds
from facepad.plugin import Thresholds

SECONDS, LONGER_SIDE = 10, 480


def picture(path: Path) -> np.ndarray:
    rgb = read_rgb(path)[0]
    scale = min(1, LONGER_SIDE / max(rgb.shape))
    return cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    # Every score counts as live, so that nothing but the signs stands in the way.
    trusting = with_thresholds(facepad.Pipeline.load(recipe="small").content, Thresholds(0, 0, "Any score."))
    pipeline, attempts = facepad.Pipeline(trusting), int(sys.argv[1]) if sys.argv[1:] else 500
    paths = [sample.path for sample in captures("webcam") + captures("selfies") if sample.is_live]
    endings: Counter[str] = Counter()
    for number in np.random.default_rng(1).permutation(len(paths)):
        still = pipeline.check(facepad.Frame.from_rgb(rgb := picture(paths[number])))
        if still.verdict != "live":
            continue
        room = picture(paths[number - 50]) if number % 4 == 0 else None
        session = pipeline.session()
        footage = swayed(rgb, still.face.box, np.random.default_rng([1, number]), SECONDS, room)
        for _ in session.play((facepad.Frame.from_rgb(frame), time) for frame, time in footage):
            pass
        endings[str(session.finish().cause or session.result.verdict)] += 1
        if session.result.verdict == "live":
            print_row("passed", number, paths[number].name)
        if endings.total() == attempts:
            break
    print_row(f"{endings['live']} of {endings.total()} flat attempts end live", dict(endings))
