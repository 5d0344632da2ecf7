"""relight3d at its own threshold: real faces, strangers in the same accessory, and a simulated hard side light."""

import functools
import sys

import numpy as np
import relight3d_cases as cases
from captures import print_row
from matching_data import CAPTURES, LONDON
from relight3d_cases import Shot

import facepad
from facepad._frames.pictures import read_rgb
from facepad.tables import read_table

TURNED = ("left_3quarter", "right_3quarter")


@functools.cache
def model(matcher: str) -> facepad.Pipeline:
    return facepad.build("small", matcher=matcher)


def report(title: str, gallery: list[Shot], probes: list[Shot], matcher: str = "relight3d") -> None:
    own, strangers = cases.compared(model(matcher), gallery, probes)
    threshold, others = model(matcher).manifest.matcher["threshold"], strangers[np.isfinite(strangers)]
    enrolled = ~np.isnan(own)
    shares = own > strangers.max(1), own > np.quantile(others, 0.999), own > threshold
    rates = [f"{share[enrolled].mean():.1%}" if enrolled.any() else "" for share in shares]
    print_row(title, enrolled.sum(), *rates, f"{(others > threshold).sum()} of {others.size}", f"{others.max():.3f}")


def london(expression: str, *views: str) -> list[Shot]:
    return [cases.photo(person, f"{expression}_{view}") for person in LONDON for view in views]


def live(folder: str) -> list[Shot]:
    rows = read_table(CAPTURES / folder / "manifest.csv", ["path", "label", "subject"])
    return [Shot(row["subject"], read_rgb(row.path("path"))[0]) for row in rows if row["label"] == "bona_fide"]


def faces() -> None:
    front, smiling, rng = london("neutral", "front"), london("smiling", "front"), np.random.default_rng(0)
    report("London: smiling", front, smiling)
    report("London: three-quarter", front, london("neutral", *TURNED))
    report("London: smiling three-quarter", front, london("smiling", *TURNED))
    report("London: the same, three views enrolled", front + london("neutral", *TURNED), london("smiling", *TURNED))
    report("London: smiling, simulated cameras", cases.filmed(front, rng), cases.filmed(smiling, rng))
    for folder in ("validate/webcam", "validate/nuaa"):
        shots = live(folder)
        report(folder, list({shot.person: shot for shot in reversed(shots)}.values()), shots)
    senators = live("train/us_senate")
    report("US senators", senators[::2], senators[1::2])


def accessories() -> None:
    bare = [london(expression, "front")[:20] for expression in ("neutral", "smiling")]
    for name, painter in [*cases.familiar(np.random.default_rng(0), 3), *cases.UNFAMILIAR.items()]:
        neutral, smiling = (cases.wearing(model("relight3d"), shots, painter) for shots in bare)
        report(f"painted {name}", neutral, neutral + smiling)


def light() -> None:
    rng = np.random.default_rng(0)
    probes = [shot for person in LONDON for shot in cases.side_lit(model("relight3d"), person, "smiling_front", rng, 6)]
    for matcher in ("relight3d", "relight3d:relight=false"):
        report(f"simulated side light, {matcher}", london("neutral", "front"), probes, matcher)
    enrolled = [cases.side_lit(model("relight3d"), person, "neutral_front", rng, 1)[0] for person in LONDON]
    report("simulated side light on both, from one side", enrolled, probes[::2])


def main() -> None:
    print_row("case", "own probes", "rank 1", "VR at 0.1% FAR", "VR", "false accepts", "highest stranger")
    for part in (accessories, faces, light):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()


if __name__ == "__main__":
    main()
