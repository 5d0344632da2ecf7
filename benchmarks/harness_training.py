"""What training on one set does to the others, under FACEPAD_CAPTURES. Every model that is fitted is thrown away."""

import os
import tempfile
from pathlib import Path

from captures import print_row

import facepad
from facepad._data.clips import read_clips
from facepad._data.samples import read_samples
from facepad._training.comparison import Rates
from facepad.evaluation import Runner
from facepad.plugin import Thresholds

CAPTURES = Path(os.environ["FACEPAD_CAPTURES"], "validate")
SETS, FRAMES = ("webcam", "nuaa", "video"), 10
METHODS = {"the default": {}, "`--classifier softmax`": {"classifier": "softmax"}}


def measure(model: facepad.Pipeline, name: str, runner: Runner) -> str:
    clips = read_clips(runner, model.content, ["score"], read_samples(CAPTURES / name), FRAMES)
    rates = Rates.of([(clip, Thresholds(**model.manifest.thresholds)) for clip in clips if clip.outputs])
    return " / ".join(f"{100 * rate:.1f}" for rate in (rates.eer, rates.live_accepted, rates.attacks_accepted))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        notes: list[str] = []
        runner = Runner(Path(cache), notify=notes.append)
        print_row("trained on", "method", "outcome", *SETS)
        print_row("nothing", "the built-in model", "", *(measure(facepad.Pipeline.load(), s, runner) for s in SETS))
        for trained_on in SETS:
            for method, options in METHODS.items():
                notes.clear()
                model = facepad.train(CAPTURES / trained_on, frames=FRAMES, force=True, runner=runner, **options)
                outcome = "refused" if any("may be worse" in note for note in notes) else "written"
                cells = ("" if name == trained_on else measure(model, name, runner) for name in SETS)
                print_row(trained_on, method, outcome, *cells)
