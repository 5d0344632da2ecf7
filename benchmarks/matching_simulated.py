"""What relighting and the 3D shape each add, on simulated data in UHDB11's shape. It takes about ten minutes."""

import tempfile
from pathlib import Path

from matching_data import LONDON

from facepad.evaluation import MatchingMethod, Runner, evaluate_uhdb11, simulate_uhdb11

# Experiment 6 changes the light, and experiment 4 the pose.
EXPERIMENTS = {
    "relight3d": (4, 6),
    "relight3d:relight=false": (6,),
    "relight3d:shape=flat": (4,),
    "relight3d:shape=mean": (4,),
}


def main() -> None:
    print("matcher | normalization | experiment | VR at 0.1% FAR | at 1% | EER | rank 1")
    with tempfile.TemporaryDirectory() as folder:
        manifest = simulate_uhdb11(Path(folder, "set"), [person / "neutral_front.jpg" for person in LONDON[:23]])
        for matcher, experiments in EXPERIMENTS.items():
            model, runner = MatchingMethod(matcher=matcher).pipeline(), Runner(Path(folder, "cache"))
            for normalization in ("z", "none"):
                method = MatchingMethod(model, normalization=normalization, given_landmarks=False)
                report = evaluate_uhdb11(manifest, experiments, method, runner=runner)
                for number, found in report.figures["experiments"].items():
                    rates = (f"{found[key] * 100:.1f}" for key in ("vr_at_0.001", "vr_at_0.01", "eer", "rank_1"))
                    print(matcher, normalization, number, *rates, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
