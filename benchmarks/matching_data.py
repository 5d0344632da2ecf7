"""The faces that the benchmarks of matching use."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "plugins"))

from recipes.relight3d.photos import split_london  # noqa: E402

CAPTURES = Path(os.environ["FACEPAD_CAPTURES"])
LONDON = split_london(ROOT.parent / "shared" / "data" / "london")[1]
"""A folder for each of the people on whom nothing was tuned."""
