"""Colour LBP, minifasnet and the built-in models on the measurement captures under FACEPAD_CAPTURES."""

import os
from pathlib import Path

from captures import print_row

from facepad.evaluation import Method, evaluate_pad

CAPTURES = Path(os.environ["FACEPAD_CAPTURES"])


def measure(name: str, captures: Path, method: Method, **split: object) -> None:
    figures = evaluate_pad(captures, method, verdicts=False, **split).figures
    rates = [f"{100 * figures[rate]:.1f}" for rate in ("eer", "auc", "apcer", "bpcer", "acer")]
    low, high = figures["intervals"]["acer"]["over_subjects"]
    print_row(captures.name, name, *rates, f"{100 * low:.0f} to {100 * high:.0f}", figures["no_score"])


if __name__ == "__main__":
    training = [CAPTURES / "train" / name for name in ("roboflow_upademo", "rounak_webcam")]
    lbp = Method(features=["color-lbp"])
    print("| set | method | EER | AUC | APCER | BPCER | ACER | ACER's interval | no score |")
    for captures in (CAPTURES / "validate" / "webcam", CAPTURES / "validate" / "nuaa"):
        measure("colour LBP, trained elsewhere", captures, lbp, train=training)
        measure("colour LBP, 5 folds of the set", captures, lbp, folds=5)
        measure("minifasnet", captures, Method(features=["minifasnet"]))
        for recipe in ("small", "default"):
            measure(f"the built-in `{recipe}`", captures, Method(recipe=recipe))
