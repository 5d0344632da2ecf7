from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

import facepad
from facepad.command import options
from facepad.command.output import say, say_json
from facepad_export.targets import Target


def export(
    target: Annotated[Target, Option("--target", case_sensitive=False, help="Where the model will run.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    model: options.Model = None,
    recipe: options.RecipeSource = None,
    feature: options.FeatureChoices = None,
    gallery: Annotated[Path | None, Option("--gallery", help="A gallery whose templates go with the model.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Write a model file, unchanged, with all that an app needs beside it."""
    from facepad_export.folder import export_folder

    if model and (recipe or feature):
        raise BadParameter("--model is a finished file, so it takes no --recipe or --feature.")
    if recipe not in (None, "default", "small"):
        pipeline = facepad.build(recipe=recipe, features=feature)
    elif feature:
        people = facepad.Gallery(gallery).people() if gallery else []
        made_by = people[0].matcher.rpartition("-")[0] if people else None
        pipeline = facepad.build(recipe=recipe, features=feature, matcher=made_by)
    else:
        pipeline = facepad.Pipeline.load(model, recipe=recipe)
    if gallery:
        pipeline = facepad.Gallery(gallery, pipeline).pipeline
    sizes = export_folder(pipeline, target, output, gallery)
    if as_json:
        say_json({"target": target, "folder": output, "files": sizes})
        return
    say(f"Wrote {len(sizes)} files to {output} ({sum(sizes.values()) / 1e6:.1f} MB).")
    if gallery:
        say("gallery.bin holds face templates that are not encrypted: anyone who gets a copy can read them.")
    if target is Target.ANDROID:
        say("Copy the files to app/src/main/assets/facepad/, where they take the place of the library's own model.")
    if target is Target.IOS:
        rename = "" if output.name == "facepad.bundle" else ", named facepad.bundle,"
        say(f"Add the folder{rename} to your app's target in Xcode.")
    if target is Target.WEB:
        say(f"Try it: run `python -m http.server --bind localhost --directory {output}` and open /demo.html there.")
