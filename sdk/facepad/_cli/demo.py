import sys
import tempfile
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from PIL import Image, ImageOps

import facepad
from facepad._cli.drawing import marked, save
from facepad._data.runner import Runner
from facepad._frames.frame import Bytes, Frame
from facepad._frames.pictures import read_picture
from facepad._frames.samples import portrait
from facepad.codes import Reason
from facepad.command import options
from facepad.command.output import say
from facepad.errors import FacepadError
from facepad.simulation import AttackKind, simulate_attack
from facepad.simulation.attack import held_up
from facepad.simulation.paint import Box
from facepad.simulation.rooms import room

_SIZE = (512, 600)
_TRAINING_PICTURES = 20
_JUDGED = Reason.LOOKS_LIVE, Reason.LOOKS_LIKE_ATTACK, Reason.UNCERTAIN


def run(
    folder: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")] = Path("facepad-demo"),
    recipe: options.BuiltIn = None,
) -> None:
    """Check a real portrait and a simulated replay of it, then train a small colour-LBP model."""
    built_in, live = facepad.Pipeline.load(recipe=recipe), portrait()
    face = built_in.check(Frame.from_rgb(live)).face
    if face is None:
        raise FacepadError("The built-in model finds no face in the demo's portrait; install facepad again.")
    x, y, width, height = face.box
    pictures = {"portrait": folder / "portrait.jpg", "simulated replay": folder / "simulated-replay.jpg"}
    for path, rgb in zip(pictures.values(), (live, _replay(built_in, live, (x, y, width, height))), strict=True):
        save(Image.fromarray(rgb), path)

    print("Training colour LBP on simulated captures of that one portrait...", file=sys.stderr)
    trained = _train_color_lbp(live, (x, y, width, height))
    trained.save(folder / "color-lbp.onnx")

    tiles = []
    for model_name, model in {"built-in": built_in, "colour LBP": trained}.items():
        for name, path in pictures.items():
            result = model.check(frame := read_picture(path))
            score = "" if result.score is None else f", score {result.score:.3f}"
            say(f"{model_name:12}{name:18}{result.verdict} ({result.reason}{score})")
            tiles.append(marked(frame, result, f"{model_name}, {name}: "))
    save(_in_a_row(tiles), folder / "results.png")
    say(
        f"Wrote {folder / 'results.png'}, the two pictures, and {folder / 'color-lbp.onnx'}, a toy that knows one face."
    )
    say("Next: facepad check YOUR_PHOTO.jpg")


def _replay(pipeline: facepad.Pipeline, live: Bytes, box: Box) -> Bytes:
    """The first that is clear enough to be judged, whatever the verdict."""
    rng = np.random.default_rng(1)
    for _ in range(20):
        replay = held_up(live, box, "replay", room(_SIZE, rng), (181, 200, 150, 150), rng)
        if pipeline.check(Frame.from_rgb(replay)).reason in _JUDGED:
            break
    return replay


def _train_color_lbp(live: Bytes, box: Box) -> facepad.Pipeline:
    rng = np.random.default_rng(0)
    kinds: tuple[AttackKind, ...] = ("print", "replay")
    with tempfile.TemporaryDirectory() as data:
        for number in range(_TRAINING_PICTURES):
            attack = simulate_attack(live, box, kinds[number % 2], rng)
            for label, rgb in {"live": live, "spoof": attack}.items():
                save(ImageOps.scale(Image.fromarray(rgb), rng.uniform(0.7, 1)), Path(data, label, f"{number}.jpg"))
        return facepad.train(data, recipe="paper", runner=Runner(jobs=1, notify=lambda advice: None))


def _in_a_row(tiles: list[Image.Image]) -> Image.Image:
    return Image.fromarray(np.hstack([np.asarray(ImageOps.expand(tile, 4, "white")) for tile in tiles]))
