import dataclasses
from typing import Annotated

import typer

from facepad._cli import data_options, held_out
from facepad.command import options
from facepad.command.output import say, say_json, thresholds_in_words


def run(
    data: data_options.Data,
    output: options.OutputFile,
    recipe: options.RecipeSource = None,
    detector: options.DetectorChoice = None,
    feature: options.FeatureChoices = None,
    classifier: options.ClassifierChoice = None,
    matcher: options.MatcherChoice = None,
    gate: options.GateChoices = None,
    step: options.StepChoices = None,
    simulate_attacks: Annotated[
        bool, typer.Option("--simulate-attacks", help="Add simulated prints and replays of the live captures.")
    ] = False,
    apcer: data_options.Apcer = 0.03,
    bpcer: Annotated[
        float, typer.Option(callback=data_options.error_rate, help="The share of live frames that may come out attack.")
    ] = 0.03,
    frames: data_options.Frames = "30",
    seed: data_options.Seed = 0,
    force: held_out.Force = False,
    jobs: data_options.Jobs = None,
    scheduler: data_options.Scheduler = None,
    cache: data_options.Cache = None,
    as_json: options.AsJson = False,
) -> None:
    """Fit a model on your own pictures or videos, and write it unless it is worse on held-out subjects."""
    from facepad._training.train import train

    with held_out.reporting_refusal(as_json):
        model = train(
            data,
            recipe=recipe,
            detector=detector,
            features=feature,
            classifier=classifier,
            matcher=matcher,
            gates=gate,
            steps=step,
            simulate_attacks=simulate_attacks,
            frames=data_options.frame_count(frames),
            apcer=apcer,
            bpcer=bpcer,
            seed=seed,
            force=force,
            runner=data_options.runner(cache, jobs, scheduler),
        )
    model.save(output)
    counts, thresholds = model.manifest.training or {}, model.manifest.thresholds
    if as_json:
        say_json(
            {"path": output, "sha256": model.sha256, "comparison": counts["comparison"]}
            | dataclasses.asdict(model.manifest)
        )
    else:
        simulated = f", and {counts['simulated_files']} simulated" if simulate_attacks else ""
        files = f"{counts['live_files']} live and {counts['attack_files']} attack files{simulated}"
        say(f"Fitted on {counts['frames']} frames of {files}.")
        held_out.say_comparison(counts["comparison"])
        say(thresholds_in_words(thresholds))
        say(f"Wrote {output} ({len(model.content) / 1e6:.1f} MB).")
    raise typer.Exit(1 if counts["unreadable"] else 0)
