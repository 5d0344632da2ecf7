"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from facepad.files import MODEL_FILE, require_replaceable

_STAGE = "NAME[:OPTION=VALUE,...]"


def _replaceable_by_model(path: Path) -> Path:
    """Refuses before the work, which can take hours."""
    require_replaceable(path, MODEL_FILE)
    return path


Model = Annotated[Path | None, Option("--model", help="A model file. The default is the built-in model.")]
AsJson = Annotated[bool, Option("--json", help="Print only JSON on standard output.")]
OutputFile = Annotated[Path, Option("--output", "-o", callback=_replaceable_by_model, help="The model file to write.")]
RecipeSource = Annotated[str | None, Option("--recipe", help="A recipe's name, such as small, or a TOML file.")]
DetectorChoice = Annotated[str | None, Option("--detector", metavar=_STAGE, help="The face detector.")]
FeatureChoices = Annotated[list[str] | None, Option("--feature", metavar=_STAGE, help="A feature; repeat to join.")]
ClassifierChoice = Annotated[str | None, Option("--classifier", metavar=_STAGE, help="The classifier.")]
MatcherChoice = Annotated[str | None, Option("--matcher", metavar=_STAGE, help="The face matcher, or none.")]
GateChoices = Annotated[list[str] | None, Option("--gate", metavar=_STAGE, help="A quality gate; repeat for more.")]
StepChoices = Annotated[list[str] | None, Option("--step", metavar=_STAGE, help="A session step; repeat for more.")]
BuiltIn = Annotated[str | None, Option("--recipe", help="The built-in model to use: default or small.")]
GalleryFile = Annotated[Path, Option("--gallery", help="The gallery's file.")]
Challenge = Annotated[int, Option("--challenge", help="In a session, ask for this many actions.")]
Strictness = Annotated[float, Option("--strictness", help="In a session, 1 asks for twice the evidence.")]
TimeoutMs = Annotated[float | None, Option("--timeout-ms", help="End a session undecided after this long.")]
