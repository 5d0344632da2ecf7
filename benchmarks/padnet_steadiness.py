"""How far the built-in model's score moves when the `webcam` frames are resized, cropped or spoilt."""

from collections.abc import Callable

import cv2
import numpy as np
from padnet_captures import SHARED_DATA, Scored, as_scores, captures, print_row

import facepad
from facepad._frames.pictures import read_rgb
from facepad.simulation import paint
from facepad.simulation.paint import Box, Picture

Change = Callable[[Picture, Box], facepad.Frame]


def resized(longest: int) -> Change:
    def change(rgb: Picture, _: Box) -> facepad.Frame:
        width, height = (round(side * longest / max(rgb.shape)) for side in paint.size_of(rgb))
        return facepad.Frame.from_rgb(paint.resize(rgb, (width, height)))

    return change


def portrait(faces: float) -> Change:
    """A 9:16 cut, so many faces wide, at 1080p's scale."""

    def change(rgb: Picture, box: Box) -> facepad.Frame:
        whole = np.array(paint.size_of(rgb))
        size = np.minimum(np.array([1, 16 / 9]) * faces * box[2], whole)
        x, y = np.clip(np.add(box[:2], box[2] / 2) - size / 2, 0, whole - size).astype(int)
        cut = rgb[y : y + int(size[1]), x : x + int(size[0])]
        return facepad.Frame.from_rgb(cv2.resize(cut, None, fx=1080 / size[0], fy=1080 / size[0]))

    return change


def as_i420(rgb: Picture, _: Box) -> facepad.Frame:
    height, width = (side // 2 * 2 for side in rgb.shape[:2])
    planes = cv2.cvtColor(rgb[:height, :width], cv2.COLOR_RGB2YUV_I420)
    return facepad.Frame.from_i420(planes, width, height, full_range=False)


def exposed(gain: float) -> Change:
    return lambda rgb, _: facepad.Frame.from_rgb(paint.tone(rgb, gain=gain))


def blurred(share_of_face: float) -> Change:
    return lambda rgb, box: facepad.Frame.from_rgb(paint.blur(rgb, box[2] * share_of_face))


CHANGES: dict[str, Change] = {
    "none": lambda rgb, _: facepad.Frame.from_rgb(rgb),
    "I420, limited range": as_i420,
    "mirrored": lambda rgb, _: facepad.Frame.from_rgb(cv2.flip(rgb, 1)),
    "640 pixels wide": resized(640),
    "4,000 pixels wide": resized(4000),
    "portrait, 2.2 faces wide": portrait(2.2),
    "portrait, 1.5 faces wide": portrait(1.5),
    "a tenth of the light": exposed(0.1),
    "half the light": exposed(0.5),
    "1.5 times the light": exposed(1.5),
    "2.5 times the light": exposed(2.5),
    "blur of 1.5% of the face": blurred(0.015),
    "blur of 4% of the face": blurred(0.04),
}

if __name__ == "__main__":
    pipeline = facepad.Pipeline.load()
    samples, rows = [], []
    for sample in captures("webcam"):
        rgb = read_rgb(sample.path)[0]
        if face := pipeline.check(facepad.Frame.from_rgb(rgb)).face:
            samples.append(sample)
            rows.append([pipeline.check(change(rgb, face.box)) for change in CHANGES.values()])
    scored, before = Scored(samples), as_scores(row[0].score for row in rows)
    print_row("change", "score moves: median", "95th percentile", "EER", "attacks as live", "live as attack", "as live")
    for name, results in zip(CHANGES, zip(*rows, strict=True), strict=True):
        scores, verdicts = as_scores(r.score for r in results), np.array([r.verdict for r in results])
        moves = np.nanpercentile(np.abs(scores - before), [50, 95]).round(3)
        lives, attacks = verdicts[scored.is_live], verdicts[~scored.is_live]
        shares = (np.mean(flags) for flags in (attacks == "live", lives == "attack", lives == "live"))
        print_row(name, *moves, scored.eer(scores).split()[0], *(f"{100 * share:.1f}" for share in shares))

    print("\nPhone pictures that were not trained on")
    for file in sorted((SHARED_DATA / "samples").glob("*/*")):
        if not file.name.startswith("visagetrack"):
            result = pipeline.check(file)
            print_row(file.parent.name, file.name, result.verdict, result.reason, f"{result.score:.2f}")
