import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from facepad._cli import data_options, held_out
from facepad._runtime.pipeline import Pipeline
from facepad.command import options
from facepad.command.output import complain, say, say_json, say_table, thresholds_in_words

if TYPE_CHECKING:
    from facepad._data.runner import Runner


def run(
    data: data_options.Data,
    output: options.OutputFile,
    model: options.Model = None,
    recipe: options.BuiltIn = None,
    apcer: data_options.Apcer = 0.01,
    bpcer: Annotated[
        float | None,
        typer.Option(callback=data_options.error_rate, help="The share of live frames that may come out attack."),
    ] = None,
    far: Annotated[
        float | None,
        typer.Option(
            callback=data_options.error_rate,
            help="Set the matcher's threshold instead, to pass this share of strangers. DATA has a folder a person.",
        ),
    ] = None,
    frames: data_options.Frames = "30",
    force: held_out.Force = False,
    jobs: data_options.Jobs = None,
    scheduler: data_options.Scheduler = None,
    cache: data_options.Cache = None,
    as_json: options.AsJson = False,
) -> None:
    """Set a model's thresholds from your own captures. Nothing else in the model changes."""
    from facepad._training.calibrate import calibrate

    runner, count = data_options.runner(cache, jobs, scheduler), data_options.frame_count(frames)
    start = Pipeline.load(model, recipe=recipe)
    if far is not None:
        _calibrate_matcher(data, start, far, runner, output, as_json)
    with held_out.reporting_refusal(as_json):
        done = calibrate(data, start, apcer=apcer, bpcer=bpcer, frames=count, force=force, runner=runner)
    done.model.save(output)
    for sentence in done.shortfalls:
        complain(sentence)
    thresholds, comparison = done.model.manifest.thresholds, dataclasses.asdict(done.comparison)
    if as_json:
        written = {"path": output, "sha256": done.model.sha256, "thresholds": thresholds, "comparison": comparison}
        say_json(written | {"counts": done.counts, "shares": done.shares, "shortfalls": done.shortfalls})
    else:
        held_out.say_comparison(comparison)
        say(thresholds_in_words(thresholds))
        rows = ([kind, *(f"{share:.1%}" for share in shares.values())] for kind, shares in done.shares.items())
        say_table(["Frames of", "Live", "Attack", "Undecided"], rows)
        say(f"Wrote {output}.")
    raise typer.Exit(1 if done.counts["unreadable"] else 0)


def _calibrate_matcher(
    data: list[Path], model: Pipeline, far: float, runner: "Runner", output: Path, as_json: bool
) -> NoReturn:
    from facepad.evaluation import calibrate_matcher
    from facepad.evaluation.reports.report import finite

    done = calibrate_matcher(data, model, far=far, runner=runner)
    done.model.save(output)
    for sentence in done.errors + done.shortfalls:
        complain(sentence)
    matcher, verified = done.model.manifest.matcher or {}, finite(done.verified)
    if as_json:
        written = {"path": output, "sha256": done.model.sha256, "matcher": matcher}
        say_json(written | {"verified": verified, "shortfalls": done.shortfalls})
    else:
        cost = "" if verified is None else f" Of the pairs of one person, {verified:.1%} match."
        say(f"A match is above {matcher['threshold']:.4g}. {matcher['method']}{cost}", f"Wrote {output}.")
    raise typer.Exit(1 if done.errors else 0)
