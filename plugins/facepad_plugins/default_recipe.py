"""The stages of the built-in models."""

from facepad.plugin import Choice, Recipe, RegisterRecipe, Thresholds, hookimpl

FUSED = Thresholds(0.7, 0.35, "Those of padnet alone.")


@hookimpl
def facepad_recipes(register: RegisterRecipe) -> None:
    detector, matcher = Choice("mediapipe-face"), Choice("relight3d", optional=True)
    register("default", Recipe(detector, (Choice("padnet"), Choice("dinov2")), matcher=matcher, thresholds=FUSED))
    register("small", Recipe(detector, (Choice("padnet"),), matcher=matcher))
    register("paper", Recipe(detector, (Choice("color-lbp"),), Choice("softmax")))
