"""The learned matchers at their own thresholds: owners, strangers, shared glasses and masks, and groups of people."""

import itertools
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import matching_sface
import numpy as np
from captures import SHARED_DATA, captures, print_row
from matching_data import CAPTURES
from numpy.typing import NDArray

from facepad import FacepadError, Frame, Gallery, Pipeline
from facepad._frames.pictures import read_rgb
from facepad.simulation import paint, simulate_camera
from facepad.simulation.accessories import Glasses, Mask
from facepad.tables import read_table

PEOPLE = {row["face_id"]: row for row in read_table(SHARED_DATA / "london" / "people.csv", ["face_id"])}
VIEWS = ("front", "left_3quarter", "right_3quarter")


class Shot(NamedTuple):
    person: str
    rgb: paint.Picture


class Pairs(NamedTuple):
    """Probes by templates."""

    matches: NDArray[np.bool_]
    own: NDArray[np.bool_]
    strangers: NDArray[np.bool_]
    """Those that were compared. An owner with no face counts as refused."""
    probes: NDArray[np.str_]
    owners: NDArray[np.str_]

    def among(self, people: Iterable[str]) -> "Pairs":
        people = list(people)
        both = np.outer(np.isin(self.probes, people), np.isin(self.owners, people))
        return self._replace(own=self.own & both, strangers=self.strangers & both)

    def owners_matched(self) -> str:
        return f"{self.matches[self.own].mean():.1%} of {self.own.sum():,}" if self.own.any() else ""

    def worst_owner(self) -> str:
        own = [self.among([person]).own for person in set(self.owners)]
        return f"{min(self.matches[pairs].mean() for pairs in own):.0%}" if self.own.any() else ""

    def strangers_matched(self) -> str:
        matched = self.matches[self.strangers]
        return f"{matched.sum()} of {matched.size:,} ({matched.mean():.2%})"


def compare(model: Pipeline, enrolled: Iterable[Shot], probes: Iterable[Shot], *, are_the_same: bool = False) -> Pairs:
    """With the quality gates off, so that the matcher alone decides."""
    made = [(s.person, model.check(Frame.from_rgb(s.rgb), enroll=True, ignore_quality=True).template) for s in enrolled]
    templates = [template for _, template in made if template]
    rows = [(s.person, model.check(Frame.from_rgb(s.rgb), templates=templates, ignore_quality=True)) for s in probes]
    scores = np.full((len(rows), len(made)), np.nan)
    scores[:, [bool(t) for _, t in made]] = [result.similarities or [np.nan] * len(templates) for _, result in rows]
    people, owners = (np.array([person for person, _ in part]) for part in (rows, made))
    is_own = people[:, None] == owners
    own = is_own & ~np.eye(len(rows), dtype=bool) if are_the_same else is_own
    return Pairs(scores > model.manifest.matcher["threshold"], own, ~is_own & ~np.isnan(scores), people, owners)


def all_pairs(model: Pipeline, files: list[tuple[str, Path]]) -> Pairs:
    return compare(model, *((Shot(who, read_rgb(path)[0]) for who, path in files) for _ in range(2)), are_the_same=True)


def london(*names: str, edit: Callable[[paint.Picture], paint.Picture] = np.asarray) -> Iterable[Shot]:
    for person, name in itertools.product(PEOPLE, names):
        yield Shot(person, edit(read_rgb(SHARED_DATA / "london" / person / f"{name}.jpg")[0]))


def wearing(model: Pipeline, accessory: Glasses | Mask) -> Pairs:
    def edit(rgb: paint.Picture) -> paint.Picture:
        return accessory.paint(rgb, model.check(Frame.from_rgb(rgb)).face.landmarks)

    return compare(model, london("neutral_front", edit=edit), london("smiling_front", edit=edit))


def three_view_refusals(model: Pipeline) -> list[str]:
    refusals = []
    with tempfile.TemporaryDirectory() as folder:
        gallery = Gallery(Path(folder, "people.db"), model)
        for person in PEOPLE:
            try:
                gallery.enroll(person, *(SHARED_DATA / "london" / person / f"neutral_{view}.jpg" for view in VIEWS))
            except FacepadError as error:
                refusals.append(str(error))
    return refusals


def report(model: Pipeline) -> None:
    rng, others = np.random.default_rng(0), ("smiling_front", "smiling_left_3quarter", "neutral_right_3quarter")

    def filmed(rgb: paint.Picture) -> paint.Picture:
        return simulate_camera(paint.resize(rgb, (400, 400)), rng)

    def live(name: str) -> list[tuple[str, Path]]:
        return [(sample.subject, sample.path) for sample in captures(name) if sample.is_live]

    studio = compare(model, london("neutral_front"), london(*others))
    cameras = compare(model, london("neutral_front", edit=filmed), london(*others, edit=filmed))
    cases = {
        "webcam frames": all_pairs(model, live("webcam")),
        "NUAA frames": all_pairs(model, live("nuaa")),
        "US senators": all_pairs(model, [(p.stem, p) for p in sorted(CAPTURES.glob("train/us_senate/bona_fide/*"))]),
        "London": studio,
        "London, simulated cameras": cameras,
        "London, the same painted glasses": wearing(model, Glasses()),
        "London, the same painted mask": wearing(model, Mask()),
    }
    print_row("pictures", "own pairs that match", "worst person", "strangers that match")
    for name, pairs in cases.items():
        print_row(name, pairs.owners_matched(), pairs.worst_owner(), pairs.strangers_matched())

    print_row("group", "people", "own pairs", "strangers", "own pairs, cameras", "strangers, cameras")
    for column in ("face_gender", "face_eth"):
        for group in sorted({row[column] for row in PEOPLE.values()}):
            if len(people := [person for person, row in PEOPLE.items() if row[column] == group]) > 1:
                parts = studio.among(people), cameras.among(people)
                print_row(group, len(people), *(c for p in parts for c in (p.owners_matched(), p.strangers_matched())))
    refusals = three_view_refusals(model)
    print(f"The three-view enrolment works for {len(PEOPLE) - len(refusals)} of {len(PEOPLE)}.", *refusals, sep="\n")


if __name__ == "__main__":
    matching_sface.fetch()
    for matcher in sys.argv[1:] or ("mobilefacenet", "sface"):
        print(matcher)
        report(Pipeline.load(recipe="small", matcher=matcher))
