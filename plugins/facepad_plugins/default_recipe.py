"""The stages of the built-in model."""

from facepad.plugin import Choice, Recipe, RegisterRecipe, hookimpl


@hookimpl
def facepad_recipes(register: RegisterRecipe) -> None:
    register(
        "default", Recipe(Choice("mediapipe-face"), (Choice("padnet"),), matcher=Choice("relight3d", optional=True))
    )
    register("paper", Recipe(Choice("mediapipe-face"), (Choice("color-lbp"),), Choice("softmax")))
