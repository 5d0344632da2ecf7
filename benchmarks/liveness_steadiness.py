"""The verdicts on live `webcam` frames that are edited, and on their attacks with less and less around the face."""

import numpy as np
from captures import built_in, captures, print_row
from liveness_edits import DRAWINGS, OF_LIVE_FRAMES, check_edited, close

from facepad import Result
from facepad._runtime.built_in import RECIPES


def percent(results: list[Result], verdict: str) -> str:
    return f"{100 * np.mean([result.verdict == verdict for result in results]):.1f}"


if __name__ == "__main__":
    models, samples = built_in(), captures("webcam")
    lives, attacks = ([sample for sample in samples if sample.is_live == wanted] for wanted in (True, False))
    results = check_edited(lives, OF_LIVE_FRAMES | DRAWINGS, models)
    print_row("live frames with", *(f"{name}: {verdict}" for name in RECIPES for verdict in ("live", "attack")))
    for how in OF_LIVE_FRAMES | DRAWINGS:
        print_row(how, *(percent(results[how, name], verdict) for name in RECIPES for verdict in ("live", "attack")))

    cuts = {f"{share:.0%}": close(share, share) for share in (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)}
    by_class = [check_edited(part, cuts, models) for part in (lives, attacks)]
    print_row("cheeks of the width", *(f"{name}: {kind} as live" for name in RECIPES for kind in ("live", "attacks")))
    for how in cuts:
        print_row(how, *(percent(results[how, name], "live") for name in RECIPES for results in by_class))
