"""Both built-in models beside Silent-Face on the measurement captures, whole and cut close."""

import numpy as np
from captures import Scored, as_scores, built_in, captures, print_row, silent_face
from liveness_edits import Edit, check_edited, close, plain

import facepad
from facepad._data.samples import Sample
from facepad._runtime.built_in import RECIPES

FRAMINGS = {"whole": plain, "close": close(0.4, 0.7)}


def compare(title: str, samples: list[Sample], edit: Edit, pipelines: dict[str, facepad.Pipeline]) -> None:
    """Silent-Face has no quality gates. Its threshold is set, on these very frames, to pass as many live ones."""
    results, scored = check_edited(samples, {title: edit}, pipelines), Scored(samples)
    kinds = np.array([sample.kind for sample in samples])
    peer = as_scores(result.score for result in results[title, "Silent-Face"])
    for name in RECIPES:
        scores = as_scores(result.score for result in results[title, name])
        verdicts = np.array([result.verdict for result in results[title, name]])
        accepted = np.sum(verdicts[scored.is_live] == "live")
        peer_threshold = np.sort(np.nan_to_num(peer[scored.is_live]))[-accepted]
        rows = {
            name: (scores, verdicts == "live", scored.share(verdicts == "attack", scored.is_live)),
            f"Silent-Face, as {name}": (peer, peer >= peer_threshold, ""),
        }
        for model, (values, passes, as_attack) in rows.items():
            attacks = (scored.share(passes, kinds == kind) for kind in ("replay", "print"))
            print_row(title, model, scored.eer(values), *attacks, scored.share(passes, scored.is_live), as_attack)
        print_row(title, f"{name} less Silent-Face", scored.eer(scores, peer))
        passed = {s: np.mean(verdicts[(scored.subjects == s) & ~scored.is_live] == "live") for s in scored.attackers}
        print_row(title, f"{name}: the worst source's attacks that are live", f"{100 * max(passed.values()):.1f}")


def selfies(pipelines: dict[str, facepad.Pipeline]) -> None:
    samples = captures("selfies")
    for name in RECIPES:
        results = [pipelines[name].check(sample.path) for sample in samples]
        reasons, counts = np.unique([result.reason for result in results], return_counts=True)
        print_row("selfies", name, *(f"{r} {100 * n / len(samples):.1f}" for r, n in zip(reasons, counts, strict=True)))


if __name__ == "__main__":
    models = built_in() | {"Silent-Face": silent_face()}
    print_row("frames", "model", "EER", "replays live", "prints live", "live as live", "live as attack")
    for name in ("webcam", "nuaa"):
        for framing, edit in FRAMINGS.items():
            compare(f"{name}, {framing}", captures(name), edit, models)
    selfies(models)
