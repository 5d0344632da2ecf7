"""Small pictures of a study's worst errors."""

import io
from collections.abc import Mapping

from PIL import Image

from facepad._data.samples import Sample
from facepad._frames.sampling import sample_rgb
from facepad.evaluation.pad.figures import working_point
from facepad.evaluation.pad.study import PadStudy

_MAX_PICTURES, _SIDE = 24, 256


def worst_errors(study: PadStudy, samples: Mapping[str, Sample]) -> list[tuple[str, bytes]]:
    """A caption and a JPEG file for those that are furthest on the wrong side of their threshold."""
    errors = {}
    for fold in (fold for experiment in study.experiments for fold in experiment.folds):
        threshold = working_point(fold).threshold
        for trial in fold.test:
            if trial.score <= threshold if trial.is_live else trial.score > threshold:
                outcome = "rejected" if trial.is_live else "accepted"
                caption = f"{trial.name}: {trial.kind}, {outcome} with {trial.score:.3f}"
                errors[trial.name] = abs(trial.score - threshold), caption
    worst = sorted(errors, key=errors.__getitem__, reverse=True)[:_MAX_PICTURES]
    return [(errors[name][1], _thumbnail(samples[name])) for name in worst]


def _thumbnail(sample: Sample) -> bytes:
    picture, content = Image.fromarray(next(sample_rgb(sample.path, 3))[1]), io.BytesIO()
    picture.thumbnail((_SIDE, _SIDE))
    picture.save(content, "JPEG")
    return content.getvalue()
