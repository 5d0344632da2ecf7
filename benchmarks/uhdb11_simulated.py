"""UHDB11's six experiments on simulated data of its shape, with both matchers, and what relight3d's parts add."""

import argparse
import tempfile
from pathlib import Path

from matching_data import LONDON

from facepad.evaluation import MatchingMethod, Runner, evaluate_uhdb11, simulate_uhdb11

# Experiment 6 changes the light, and experiment 4 the pose.
EXPERIMENTS = {
    "mobilefacenet": range(1, 7),
    "relight3d": range(1, 7),
    "relight3d:relight=false": (6,),
    "relight3d:shape=flat": (4,),
    "relight3d:shape=mean": (4,),
}
RATES = ("vr_at_0.001", "eer", "rank_1", "vr_at_threshold", "far_at_threshold")


def measure(manifest: Path, matcher: str, runner: Runner) -> None:
    model = MatchingMethod(matcher=matcher).pipeline()
    methods = (MatchingMethod(model, normalization=kind, given_landmarks=False) for kind in ("z", "none"))
    z, raw = (evaluate_uhdb11(manifest, EXPERIMENTS[matcher], m, runner=runner).figures["experiments"] for m in methods)
    for number, found in raw.items():
        rates = (f"{rate * 100:.1f}" for rate in (z[number][RATES[0]], *(found[key] for key in RATES)))
        print(matcher, number, found["probes"], *rates, sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=8, help="UHDB11 has 23, which takes about five times as long")
    photos = [person / "neutral_front.jpg" for person in LONDON[: parser.parse_args().people]]
    print("matcher | experiment | probes | VR at 0.1% FAR, Z-scores | raw | EER | rank 1 | VR at threshold | FAR")
    with tempfile.TemporaryDirectory() as folder:
        manifest = simulate_uhdb11(Path(folder, "set"), photos)
        for matcher in EXPERIMENTS:
            measure(manifest, matcher, Runner(Path(folder, "cache")))


if __name__ == "__main__":
    main()
