"""The tables of docs/quality.md: what the gates refuse, and what they let through."""

import argparse
import csv
import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import liveness_edits
import numpy as np
import quality_edits
from captures import SHARED_DATA, captures, print_row

from facepad import Frame, Pipeline, Result
from facepad._frames.pictures import read_rgb
from facepad._frames.videos import read_video
from facepad._graph.vision import quality
from facepad._runtime.inputs import frame_inputs

LONDON = SHARED_DATA / "london"
LABELS = Path(__file__).parents[1] / "plugins/recipes/visibility/labels.csv"
ADVICE = "face_covered", "eyes_shut", "several_faces", "too_bright", "blurred", "sideways", "no_face"


def rows(table: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(table.read_text("utf-8").splitlines()))


def print_advice(name: str, results: Iterable[Result]) -> None:
    reasons = Counter(result.reason for result in results)
    print_row(name, reasons.total(), *(reasons[reason] for reason in ADVICE))


def untouched(model: Pipeline) -> None:
    print_row("live pictures", "count", *ADVICE)
    for name in ("webcam", "selfies", "nuaa"):
        print_advice(name, (model.check(sample.path) for sample in captures(name) if sample.is_live))
    groups = defaultdict(list)
    for person in rows(LONDON / "people.csv"):
        results = [model.check(photo, enroll=True) for photo in (LONDON / person["face_id"]).glob("*.jpg")]
        for group in (person["face_gender"], "mixed" if "/" in person["face_eth"] else person["face_eth"]):
            groups[group] += results
    for group, results in groups.items():
        print_advice(f"London, {group}: {sum(not result.template for result in results)} not enrolled", results)
    rooms = Path(os.environ["FACEPAD_CAPTURES"]) / "train/rooms/bona_fide"
    for label in ("covered", "partly_covered"):
        print_advice(
            f"real hands, {label}", (model.check(rooms / row["file"]) for row in rows(LABELS) if row["label"] == label)
        )


def edited(model: Pipeline) -> None:
    poster = LONDON / "001/neutral_front.jpg"
    edits = (
        quality_edits.COVERS
        | quality_edits.DRESS
        | {
            "shut eyes": quality_edits.shut_eyes,
            "100 px in 1080p": quality_edits.far_away,
            "a poster": quality_edits.with_poster(read_rgb(poster)[0], model.check(poster).face),
        }
    )
    live = [sample for sample in captures("webcam") if sample.is_live][::4]
    print_row("edit", "count", *ADVICE)
    for (name, _), results in liveness_edits.check_edited(live, edits, {"small": model}).items():
        print_advice(name, results)


def spoilt(model: Pipeline) -> None:
    edits = {"blur": liveness_edits.blurred, **{f"light × {gain}": liveness_edits.gained(gain) for gain in (1.5, 2.5)}}
    samples = captures("webcam")[::3]
    print_row("edit", "live frames", "live", "attack", "attacks", "live")
    for (name, _), results in liveness_edits.check_edited(samples, edits, {"small": model}).items():
        live, attacks = (
            [r.verdict for r, s in zip(results, samples, strict=True) if s.is_live == kind] for kind in (True, False)
        )
        print_row(name, len(live), live.count("live"), live.count("attack"), len(attacks), attacks.count("live"))


def cards(model: Pipeline) -> None:
    print_row("card's scale", "cards", "enrolled", "match their owner")
    for scale in (1, 0.5):
        matches, people = [], sorted(LONDON.glob("*/"))
        for number, person in enumerate(people):
            card = quality_edits.identity_card(read_rgb(person / "neutral_front.jpg")[0], scale)
            if number // 4 % 2:
                card[:] = card.mean(2, keepdims=True)
            if template := model.check(Frame.from_rgb(card, rotation=number % 4 * 90), enroll=True).template:
                similarity = model.check(person / "smiling_front.jpg", templates=[template]).similarities[0]
                matches.append(similarity > model.manifest.matcher["threshold"])
        print_row(scale, len(people), len(matches), sum(matches))


def blinks(model: Pipeline) -> None:
    """To compare with the clips by eye."""
    print_row("clip", "frames with shut eyes")
    index, limit = quality.Quality._fields.index("eyes_shut"), quality.OPEN_EYES["eyes_shut"][1]
    for clip in captures("speech"):
        shut = [model.engine.run(frame_inputs(frame))["quality"][index] > limit for frame, _ in read_video(clip.path)]
        print_row(clip.path.name, np.flatnonzero(shut).tolist())


if __name__ == "__main__":
    tables = {table.__name__: table for table in (untouched, edited, spoilt, cards, blinks)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=tables, help=", ".join(tables))
    parser.add_argument("--recipe", default="small", help="it changes only the table `spoilt`")
    options = parser.parse_args()
    pipeline = Pipeline.load(recipe=options.recipe)
    for name in options.tables:
        tables[name](pipeline)
