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
    leave_out: Annotated[str, Option(metavar="COLUMN", help="The column whose values are left out.")] = "data_set",
    test: Annotated[list[str] | None, Option(metavar="NAME", help="Leave out only this one; repeatable.")] = None,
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
    """Leave each data set out in turn, and test on it, as in the OCIM protocols."""
    from facepad.evaluation import Extras, Method, evaluate_cross

    method = Method(model, recipe, detector, feature, classifier, frames=data_options.frame_count(frames), seed=seed)
    report = evaluate_cross(
        data,
        method,
        leave_out=leave_out,
        test=test or (),
        by=by or (),
        runner=reporting.runner(output, cache, jobs, scheduler),
        extras=Extras(pack=pack, models=save_models, pictures=pictures),
    )
    reporting.deliver(report, output, as_json)
