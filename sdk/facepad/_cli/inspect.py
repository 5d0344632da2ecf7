import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from facepad._runtime.pipeline import Pipeline
from facepad.command import options
from facepad.command.output import pairs, say, say_json, say_table, thresholds_in_words


def run(
    file: Annotated[Path | None, typer.Argument(help="A model file. The default is the built-in model.")] = None,
    model: options.Model = None,
    recipe: options.BuiltIn = None,
    as_json: options.AsJson = False,
) -> None:
    """Show a model file's stages, thresholds, and the origin and licence of its weights."""
    pipeline = Pipeline.load(file or model, recipe=recipe)
    manifest = pipeline.manifest
    if as_json:
        say_json(dataclasses.asdict(manifest) | {"sha256": pipeline.sha256, "bytes": len(pipeline.content)})
        return
    say(f"Format {manifest.format_version}, {len(pipeline.content) / 1e6:.1f} MB, SHA-256 {pipeline.sha256}")
    say(thresholds_in_words(manifest.thresholds))
    if manifest.matcher:
        say(
            "A match above {threshold:.4g}; a template has {template_bytes} bytes. {method}".format_map(
                manifest.matcher
            )
        )
    if manifest.training:
        say(f"Training: {pairs(manifest.training)}")
    say_table(
        ["kind", "name", "from", "options"],
        (
            [stage["kind"], stage["name"], f"{stage['distribution']} {stage['version']}", pairs(stage["options"])]
            for stage in manifest.stages
        ),
    )
    weights = [
        [file["file"], file["origin"], file["licence"]] for stage in manifest.stages for file in stage["weights"]
    ]
    say_table(["weights", "origin", "licence"], weights)
