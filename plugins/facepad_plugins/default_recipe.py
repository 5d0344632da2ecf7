"""The stages of the built-in models."""

from facepad.plugin import Choice, Recipe, RegisterRecipe, Thresholds, hookimpl

FUSED = Thresholds(
    0.77,
    0.31,
    "On sources left out of training, 1.5% of each type of attack come out live, and 0.5% of live frames attack.",
)


@hookimpl
def facepad_recipes(register: RegisterRecipe) -> None:
    detector = Choice("mediapipe-face")
    matcher = Choice("mobilefacenet", fallback=Choice("relight3d", optional=True))
    register("default", Recipe(detector, (Choice("padnet"), Choice("dinov2")), matcher=matcher, thresholds=FUSED))
    register("small", Recipe(detector, (Choice("padnet"),), matcher=matcher))
    register("paper", Recipe(detector, (Choice("color-lbp"),), Choice("softmax")))
