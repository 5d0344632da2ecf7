"""Finding one face among many templates."""

import itertools
from collections.abc import Iterable, Mapping
from statistics import NormalDist
from typing import Any

import numpy as np

FALSE_ACCEPT_RATE = 0.001

SHORTLIST = 150
"""How many templates are compared in full."""


def shortlist(stored: Iterable[tuple[int, bytes]], probe: bytes, size: int) -> tuple[list[int], int]:
    """The ids of the `size` vectors that are nearest to the probe by cosine, and how many vectors there were."""
    query = np.frombuffer(probe, np.uint8) - np.float32(128)
    ids, cosines, rows = list[int](), [np.zeros(0)], iter(stored)
    while batch := list(itertools.islice(rows, 2000)):
        numbers, contents = zip(*batch, strict=True)
        vectors = np.frombuffer(b"".join(contents), np.uint8).reshape(len(batch), -1) - np.float32(128)
        cosines.append(vectors @ query / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-9))
        ids += numbers
    return [ids[index] for index in np.argsort(-np.concatenate(cosines), kind="stable")[:size]], len(ids)


def threshold_among(count: int, matcher: Mapping[str, Any]) -> float:
    """The threshold at which `count` templates together pass as few strangers as one does at the matcher's own.

    It takes strangers' similarities to have a normal tail.
    """
    further = NormalDist().inv_cdf(FALSE_ACCEPT_RATE / max(count, 1)) / NormalDist().inv_cdf(FALSE_ACCEPT_RATE)
    return matcher["threshold"] + abs(matcher["threshold"] - matcher["stranger_similarity"]) * (further - 1)
