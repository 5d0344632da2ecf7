from typing import Annotated

import typer

from facepad.cli import data_options, options
from facepad.cli.output import complain, say, say_json, say_table


def run(
    data: data_options.Data,
    output: options.OutputFile,
    model: options.Model = None,
    apcer: data_options.Apcer = 0.01,
    bpcer: Annotated[
        float | None,
        typer.Option(callback=data_options.error_rate, help="The share of live frames that may come out attack."),
    ] = None,
    frames: data_options.Frames = "30",
    jobs: data_options.Jobs = None,
    scheduler: data_options.Scheduler = None,
    cache: data_options.Cache = None,
    as_json: options.AsJson = False,
) -> None:
    """Set a model's thresholds from your own captures. Nothing else in the model changes."""
    from facepad.training.calibrate import calibrate

    runner, count = data_options.runner(cache, jobs, scheduler), data_options.frame_count(frames)
    done = calibrate(data, model, apcer=apcer, bpcer=bpcer, frames=count, runner=runner)
    done.model.save(output)
    for sentence in done.shortfalls:
        complain(sentence)
    thresholds = done.model.manifest.thresholds
    if as_json:
        written = {"path": output, "sha256": done.model.sha256, "thresholds": thresholds}
        say_json(written | {"counts": done.counts, "shares": done.shares, "shortfalls": done.shortfalls})
    else:
        say(data_options.thresholds_in_words(thresholds))
        rows = ([kind, *(f"{share:.1%}" for share in shares.values())] for kind, shares in done.shares.items())
        say_table(["Frames of", "Live", "Attack", "Undecided"], rows)
        say(f"Wrote {output}.")
    raise typer.Exit(1 if done.counts["unreadable"] else 0)
