"""Where a model's time goes."""

import json
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from facepad._runtime.engine import Arrays, Engine

STAGE_LABEL = re.compile(r"\[([^\]]*)\]")
"""Finds the `[kind name]` that `graph.compose.isolated` puts in node names."""
_HOLDS_OTHER_NODES = ("If", "Loop", "Scan")
_PROFILED_RUNS = 5


def latencies_ms(job: Callable[[], object], runs: int) -> NDArray[np.float64]:
    job()  # the first run allocates
    times = [time.perf_counter()]
    for _ in range(runs):
        job()
        times.append(time.perf_counter())
    return np.diff(times) * 1000


def stage_shares(model: bytes, inputs: Arrays) -> dict[str, float]:
    """Each stage's share of the time, largest first, by the `[kind name]` in its nodes' names. The rest is "other"."""
    with tempfile.TemporaryDirectory() as folder:
        engine = Engine(model, profile_folder=Path(folder))
        for _ in range(_PROFILED_RUNS):
            engine.run(inputs)
        events = json.loads(engine.end_profile().read_bytes())
    durations = defaultdict(list)
    for event in events:
        if event["cat"] == "Node" and event["args"]["op_name"] not in _HOLDS_OTHER_NODES:
            durations[event["name"]].append(event["dur"])
    totals: dict[str, float] = defaultdict(float)
    for name, times in durations.items():
        totals[label[1] if (label := STAGE_LABEL.search(name)) else "other"] += float(np.median(times)) * len(times)
    return {stage: totals[stage] / sum(totals.values()) for stage in sorted(totals, key=lambda stage: -totals[stage])}
