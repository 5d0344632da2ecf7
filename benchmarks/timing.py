"""Times rivals side by side."""

import time
from collections.abc import Callable, Mapping

import numpy as np


def side_by_side(jobs: Mapping[str, Callable[[], object]], rounds: int = 30, burst: int = 10) -> dict[str, float]:
    """Each job's milliseconds a call: the median over rounds of a burst's mean.

    The jobs take turns, so a busy machine slows them alike. The mean counts work that only some calls do.
    """
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            job()
            start = time.process_time()
            for _ in range(burst):
                job()
            times[name].append((time.process_time() - start) / burst * 1000)
    return {name: float(np.median(values)) for name, values in times.items()}
