"""The stages of the built-in model."""

from facepad.plugin import Choice, Recipe, RegisterRecipe, hookimpl


@hookimpl
def facepad_recipes(register: RegisterRecipe) -> None:
    register("default", Recipe(detector=Choice("mediapipe-face"), features=(Choice("padnet"),)))
    register("paper", Recipe(Choice("mediapipe-face"), (Choice("color-lbp"),), Choice("softmax")))
