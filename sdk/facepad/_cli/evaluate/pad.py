from pathlib import Path
from typing import Annotated

from typer import Option

from facepad._cli import data_options
from facepad._cli.evaluate import reporting
from facepad.command import options


def run(
    data: data_options.Data,
    model: reporting.Model = None,
    recipe: options.RecipeSource = None,
    detector: options.DetectorChoice = None,
    feature: options.FeatureChoices = None,
    classifier: options.ClassifierChoice = None,
    train: Annotated[list[Path] | None, Option(help="Captures to fit the stages on; repeatable.")] = None,
    dev: Annotated[list[Path] | None, Option(help="Captures to set the threshold on; repeatable.")] = None,
    folds: Annotated[int | None, Option(min=2, max=100, help="Cross-validate in subject-disjoint folds.")] = None,
    by: reporting.By = None,
    verdicts: Annotated[bool, Option(help="Add a finished model's verdicts, with a session on each video.")] = True,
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
    """Measure attack detection on your own pictures or videos."""
    from facepad.evaluation import Extras, Method, evaluate_pad

    method = Method(model, recipe, detector, feature, classifier, frames=data_options.frame_count(frames), seed=seed)
    report = evaluate_pad(
        data,
        method,
        train=train,
        dev=dev,
        folds=folds,
        by=by or (),
        verdicts=verdicts,
        runner=reporting.runner(output, cache, jobs, scheduler),
        extras=Extras(pack=pack, models=save_models, pictures=pictures),
    )
    reporting.deliver(report, output, as_json)
