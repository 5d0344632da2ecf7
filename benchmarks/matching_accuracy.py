"""Each matcher on real faces, with no score normalization."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from matching_data import CAPTURES, LONDON

import facepad
from facepad.evaluation import MatchingMethod, evaluate_matching
from facepad.tables import read_table, write_table

Files = Sequence[tuple[str, Path]]
TURNED = ("left_3quarter", "right_3quarter")


def london(expression: str, *views: str) -> Files:
    return [(person.name, person / f"{expression}_{view}.jpg") for person in LONDON for view in views]


def live_captures(folder: str) -> tuple[Files, Files]:
    """Each subject's first picture, and all of them."""
    rows = read_table(CAPTURES / folder / "manifest.csv", ["path", "label", "subject"])
    files = [(row["subject"], row.path("path")) for row in rows if row["label"] == "bona_fide"]
    return list(dict(reversed(files)).items()), files


def main() -> None:
    front, students = london("neutral", "front"), live_captures("train/canada_students")[0]
    experiments = {
        "London: front, smiling front": (front, london("smiling", "front")),
        "London: front, three-quarter": (front, london("neutral", *TURNED)),
        "London: front, smiling three-quarter": (front, london("smiling", *TURNED)),
        "London: three views, smiling three-quarter": (london("neutral", "front", *TURNED), london("smiling", *TURNED)),
        "Canada students (tuned on): strangers only": (students[::2], students[1::2]),
        "Webcam frames": live_captures("validate/webcam"),
        "NUAA webcam frames": live_captures("validate/nuaa"),
    }
    models = {
        "relight3d": facepad.Pipeline.load,
    }
    print("matcher | gallery, probes | probes | rank 1 | VR at 0.1% FAR | EER | VR at threshold | false accepts")
    for name in sys.argv[1:] or models:
        method = MatchingMethod(models[name]())
        for title, parts in experiments.items():
            with tempfile.TemporaryDirectory() as folder:
                manifests = Path(folder, "gallery.csv"), Path(folder, "probes.csv")
                for manifest, files in zip(manifests, parts, strict=True):
                    write_table(manifest, ["subject", "path"], [(who, path.absolute()) for who, path in files])
                found = evaluate_matching(*manifests, method).figures["experiments"]["all"]
            rates = [f"{found[key] * 100:.1f}" for key in ("rank_1", "vr_at_0.001", "eer", "vr_at_threshold")]
            accepts = f"{found['far_at_threshold'] * found['impostor_pairs']:.0f} of {found['impostor_pairs']}"
            print(name, title, found["probes"], *rates, accepts, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
