from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from facepad._cli import data_options
from facepad._cli.evaluate import reporting
from facepad.command import options
from facepad.command.output import complain, say


class Protocol(StrEnum):
    ONE, TWO, THREE, FOUR, ALL = "1", "2", "3", "4", "all"


class Faces(StrEnum):
    DETECTOR, EYES = "detector", "eyes"


def numbers(protocols: list[Protocol]) -> list[int]:
    return [1, 2, 3, 4] if Protocol.ALL in protocols else sorted(set(map(int, protocols)))


def run(
    root: Annotated[Path, Argument(help="The folder that holds Train_files, Dev_files and Test_files.")],
    protocol: Annotated[
        list[Protocol] | None, Option(case_sensitive=False, help="Which to run; repeatable. The default is all.")
    ] = None,
    model: reporting.Model = None,
    recipe: options.RecipeSource = None,
    detector: options.DetectorChoice = None,
    feature: options.FeatureChoices = None,
    classifier: options.ClassifierChoice = None,
    faces: Annotated[Faces, Option(help="Locate faces with the detector or the eye files.")] = Faces.DETECTOR,
    controls: Annotated[bool, Option(help="Add the paper's runs with matched conditions.")] = True,
    by: reporting.By = None,
    frames: data_options.Frames = "10",
    seed: data_options.Seed = 0,
    output: reporting.Output = None,
    pictures: reporting.Pictures = False,
    pack: reporting.Pack = None,
    save_models: reporting.Models = None,
    jobs: data_options.Jobs = None,
    scheduler: data_options.Scheduler = None,
    cache: data_options.Cache = None,
    as_json: options.AsJson = False,
) -> None:
    """Run OULU-NPU's protocols on your copy, and print the paper's tables."""
    from facepad.evaluation import Extras, Method, evaluate_oulu_npu

    if not (output or cache):
        complain("Without -o or --cache nothing is stored, so a run that is stopped starts again.")
    report = evaluate_oulu_npu(
        root,
        Method(model, recipe, detector, feature, classifier, frames=data_options.frame_count(frames), seed=seed),
        protocols=numbers(protocol or [Protocol.ALL]),
        eyes=faces is Faces.EYES,
        controls=controls,
        by=by or (),
        runner=reporting.runner(output, cache, jobs, scheduler),
        extras=Extras(pack=pack, models=save_models, pictures=pictures),
    )
    reporting.deliver(report, output, as_json)


def simulate(
    folder: Annotated[Path, Argument(file_okay=False, help="A new folder.")],
    users: Annotated[int, Option(min=1, max=15, help="Users in each of Train, Dev and Test (90 videos each).")] = 2,
    frames: Annotated[int, Option(min=1, max=151, help="Frames in each video.")] = 3,
    portrait: Annotated[list[Path] | None, Option(help="A photo to make users from; repeatable.")] = None,
    seed: data_options.Seed = 0,
) -> None:
    """Write a small simulated set in OULU-NPU's layout, to try the protocols on."""
    from facepad.evaluation import simulate_oulu_npu

    count = simulate_oulu_npu(folder, users=users, frames=frames, portraits=portrait or (), seed=seed)
    say(f"Wrote {count} simulated videos into {folder}.")
