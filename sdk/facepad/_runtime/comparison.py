"""What comparing two pictures gives, and why a picture may be unfit for matching."""

from dataclasses import dataclass

from facepad._runtime.results import Result
from facepad.codes import Reason

# A turned head is welcome, and so is a passport photo, which is no live face.
_REFUSALS = {
    Reason.NO_FACE: "shows no face",
    Reason.SEVERAL_FACES: "shows more than one face; crop it to one",
    Reason.TOO_FAR: "shows too small a face; use a closer photo",
    Reason.TOO_DARK: "is too dark; use a brighter photo",
    Reason.TOO_BRIGHT: "is overexposed; use another photo",
    Reason.BLURRED: "is blurred; use a sharper photo",
    Reason.FACE_COVERED: "shows a covered face; use a photo with no mask or hand over it",
    Reason.EYES_SHUT: "shows shut eyes; use another photo",
}


@dataclass(frozen=True)
class Comparison:
    """The result of `Pipeline.compare`. It is true when the pictures show one person, live or not."""

    match: bool
    """The similarity is above the threshold."""
    similarity: float
    """Higher for the same person."""
    threshold: float
    """The matcher's."""
    first: Result
    """The liveness check of the first picture."""
    second: Result
    """That of the second, which is live only if it also matches."""

    def __bool__(self) -> bool:
        return self.match


def refusal(enrolled: Result) -> str | None:
    """What is wrong with a picture that was checked with `enroll`, as the rest of a sentence."""
    return _REFUSALS.get(enrolled.reason, None if enrolled.template else _REFUSALS[Reason.NO_FACE])
