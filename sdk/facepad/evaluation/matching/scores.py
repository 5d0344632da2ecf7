"""Plain functions on a matrix of similarities, with a row for each probe. NaN means that there is no score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from facepad._data.metrics import Numbers

MISSED = -np.finfo(np.float64).max
"""What a probe with no score gets for its own person: it is rejected at any threshold."""


class Pairs(NamedTuple):
    genuine: Numbers
    impostors: Numbers


def best_by_subject(scores: Numbers, subjects: Sequence[str], order: Sequence[str]) -> Numbers:
    """From a column for each template, whose owners are `subjects`, to one for each subject in `order`."""
    columns = {subject: column for column, subject in enumerate(order)}
    best = np.full((len(scores), len(order)), np.nan)
    for subject, column in zip(subjects, scores.T, strict=True):
        best[:, columns[subject]] = np.fmax(best[:, columns[subject]], column)
    return best


def z_normalized(scores: Numbers) -> Numbers:
    """Each probe's row, with a mean of 0 and a deviation of 1."""
    rows = np.ma.masked_invalid(scores)
    return ((rows - rows.mean(1, keepdims=True)) / (rows.std(1, keepdims=True) + 1e-12)).filled(np.nan)


def mds_normalized(scores: Numbers, among_gallery: Numbers) -> Numbers:
    """Cosines in the space that classical multidimensional scaling makes of the gallery's own similarities (G, G).

    A probe is placed in that space by its similarities to the gallery.
    """
    kernel = np.nan_to_num(among_gallery, nan=float(np.median(among_gallery[np.isfinite(among_gallery)])))
    kernel = (kernel + kernel.T) / 2

    def centered(rows: Numbers) -> Numbers:
        return rows - rows.mean(1, keepdims=True) - kernel.mean(0) + kernel.mean()

    sizes, axes = np.linalg.eigh(centered(kernel))
    kept = sizes > abs(sizes).max() * 1e-6
    probes, gallery = (centered(rows) @ axes[:, kept] / np.sqrt(sizes[kept]) for rows in (scores, kernel))
    return probes @ gallery.T / (np.outer(np.linalg.norm(probes, axis=1), np.linalg.norm(gallery, axis=1)) + 1e-12)


def pairs(scores: Numbers, is_mate: NDArray[np.bool_]) -> Pairs:
    """A missing score is a false reject, and is no evidence of a low false accept rate."""
    return Pairs(np.nan_to_num(scores[is_mate], nan=MISSED), scores[~is_mate & ~np.isnan(scores)])


def ranks(scores: Numbers, is_mate: NDArray[np.bool_]) -> Numbers:
    """For each probe whose person is in the gallery, that person's place from 1. Ties and no score count against."""
    rows, own = scores[is_mate.any(1)], scores[is_mate]
    return np.where(np.isnan(own), np.inf, (rows >= own[:, None]).sum(1))
