"""`facepad evaluate cross` on the webcam captures under FACEPAD_CAPTURES, with each source left out in turn."""

import numpy as np
from captures import captures, print_row

from facepad.evaluation import Method, evaluate_cross

METHODS = {
    "colour LBP, fitted on the other sources": Method(features=["color-lbp"]),
    "`minifasnet`": Method(features=["minifasnet"]),
    "the built-in `small`": Method(recipe="small"),
    "the built-in `default`": Method(recipe="default"),
}

if __name__ == "__main__":
    print_row("method", "HTER, source threshold", "HTER, test set's own", "AUC", "TPR at 1% FPR")
    for name, method in METHODS.items():
        folds = evaluate_cross(captures("webcam"), method, leave_out="source").figures["folds"]
        rates = 100 * np.array(
            [[f["hter"], f["hter_at_test_threshold"], f["auc"], f["tpr_at_fpr"]["0.01"]] for f in folds]
        )
        worst = [*np.nanmax(rates[:, :2], 0), *np.nanmin(rates[:, 2:], 0)]
        print_row(name, *(f"{mean:.1f} / {end:.1f}" for mean, end in zip(np.nanmean(rates, 0), worst, strict=True)))
