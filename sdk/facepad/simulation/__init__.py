"""Simulated prints, screens and cameras, for training when only live pictures are at hand."""

from facepad.simulation.attack import AttackKind, simulate_attack
from facepad.simulation.camera import simulate_camera

__all__ = ["AttackKind", "simulate_attack", "simulate_camera"]
