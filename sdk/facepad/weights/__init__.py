"""Pretrained weights: fetched once from their makers, pinned by SHA-256, and kept in the user's cache."""

from facepad.weights.pinned import Weights
from facepad.weights.sources import from_url, from_wheel

__all__ = ["Weights", "from_url", "from_wheel"]
