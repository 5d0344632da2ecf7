"""False rejections by ethnicity and gender, on the London sitters, who are not trained on."""

import csv
from collections import defaultdict

import cv2
import numpy as np
from captures import SHARED_DATA, as_scores, print_row

import facepad
from facepad._frames.pictures import read_rgb
from facepad.simulation import simulate_camera

if __name__ == "__main__":
    pipeline, rng = facepad.Pipeline.load(), np.random.default_rng(0)
    people = csv.DictReader((SHARED_DATA / "london" / "people.csv").read_text("utf-8").splitlines())
    groups = defaultdict(list)
    for person in people:
        photos = [read_rgb(file)[0] for file in sorted((SHARED_DATA / "london" / person["face_id"]).glob("*.jpg"))]
        simulated = [simulate_camera(cv2.resize(rgb, (480, 480)), rng) for rgb in photos for _ in range(3)]
        results = [[pipeline.check(facepad.Frame.from_rgb(rgb)) for rgb in kind] for kind in (photos, simulated)]
        ethnicity = person["face_eth"].replace("_", " ") if "/" not in person["face_eth"] else "mixed"
        for group in ("all", person["face_gender"], ethnicity):
            groups[group].append(results)

    columns = ["pictures", "attack", "undecided", "median score"]
    print_row("group", "people", *columns, *(f"{column}, simulated cameras" for column in columns))
    for group, members in sorted(groups.items(), key=lambda item: -len(item[1])):
        cells: list[object] = []
        for kind in zip(*members, strict=True):
            pooled = [result for member in kind for result in member]
            verdicts, median = [r.verdict for r in pooled], np.nanmedian(as_scores(r.score for r in pooled))
            cells += [len(pooled), verdicts.count("attack"), verdicts.count("undecided"), f"{median:.2f}"]
        print_row(group, len(members), *cells)
