"""The checks that every plugin should pass. `facepad plugins check` runs the same ones."""

from facepad._frames.samples import portrait
from facepad.testing.checks import Check, check_plugin, run_checks

__all__ = ["Check", "check_plugin", "portrait", "run_checks"]
