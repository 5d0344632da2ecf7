from facepad.command import options
from facepad.command.output import say


def run(
    output: options.OutputFile,
    recipe: options.RecipeSource = None,
    detector: options.DetectorChoice = None,
    feature: options.FeatureChoices = None,
    matcher: options.MatcherChoice = None,
    gate: options.GateChoices = None,
    step: options.StepChoices = None,
) -> None:
    """Join stages that need no training into a model file."""
    from facepad._graph.assemble import build

    model = build(recipe, detector=detector, features=feature, matcher=matcher, gates=gate, steps=step)
    model.save(output)
    stages = [stage["name"] for stage in model.manifest.stages] + ([] if model.manifest.matcher else ["no matcher"])
    say(f"Wrote {output} ({len(model.content) / 1e6:.1f} MB): {', '.join(stages)}.")
