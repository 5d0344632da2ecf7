"""Results as an app would have them: the model's own thresholds and quality gates, and a session for each video."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facepad._data.labels import LIVE
from facepad._data.runner import Runnable
from facepad._frames.videos import read_video
from facepad._runtime.engine import Arrays
from facepad._runtime.inputs import frame_inputs, settings
from facepad.codes import Verdict
from facepad.evaluation.pad.figures import Figures
from facepad.evaluation.pad.study import Attempt, Trial
from facepad.evaluation.reports.report import Report, Table, percent

_TITLES = {"stills": "Verdicts on stills", "sessions": "Verdicts of sessions on videos"}


@dataclass(frozen=True)
class SessionJob:
    path: Path

    @property
    def files(self) -> list[Path]:
        return [self.path]

    def run(self, model: Runnable) -> Arrays:
        """The last frame's verdict and reason, and the time of each frame since the first."""
        state, times = np.zeros(0), []
        for frame, timestamp_ms in read_video(self.path):
            session = {"settings": settings(session=1), "timestamp_ms": np.array([timestamp_ms], float), "state": state}
            outputs = model.run(frame_inputs(frame) | session)
            state = outputs["next_state"]
            times.append(timestamp_ms)
            if outputs["final"]:
                break
        return {"codes": np.array([outputs["verdict"], outputs["reason"]]), "elapsed_ms": np.array(times) - times[0]}


def attempt_of(reasons: Sequence[str], verdict: int, reason: int, elapsed_ms: float | None = None) -> Attempt:
    """`reasons` are the model's own names for its codes, as its plugins may add some."""
    return Attempt(list(Verdict)[verdict], reasons[reason], elapsed_ms)


def add_attempts(report: Report, trials: Sequence[Trial]) -> None:
    groups: dict[str, dict[str, list[Attempt]]] = {}
    rows = []
    for trial in trials:
        if attempt := trial.attempt:
            name = "stills" if attempt.elapsed_ms is None else "sessions"
            groups.setdefault(name, {}).setdefault(trial.kind, []).append(attempt)
            rows.append([trial.name, trial.kind, str(attempt.verdict), attempt.reason, attempt.elapsed_ms])
    for name, by_kind in groups.items():
        kinds = {kind: _tally(attempts) for kind, attempts in sorted(by_kind.items())}
        report.figures[name] = _rates(kinds) | {"kinds": kinds}
        report.tables.append(_table(name, kinds))
    if rows:
        report.scores.append(Table("verdicts", "", ["name", "kind", "verdict", "reason", "elapsed_ms"], rows))


def _tally(attempts: Sequence[Attempt]) -> Figures:
    verdicts = Counter(attempt.verdict for attempt in attempts)
    reasons = Counter(attempt.reason for attempt in attempts if attempt.verdict is Verdict.UNDECIDED)
    times = [a.elapsed_ms for a in attempts if a.verdict is not Verdict.UNDECIDED and a.elapsed_ms is not None]
    spread = np.percentile(times, [50, 95, 100]).tolist() if times else [math.nan] * 3
    return {
        "total": len(attempts),
        **{str(verdict): verdicts[verdict] / len(attempts) for verdict in Verdict},
        "undecided_reasons": dict(reasons.most_common()),
        "decide_ms": dict(zip(["median", "p95", "longest"], spread, strict=True)),
    }


def _rates(kinds: dict[str, Figures]) -> Figures:
    """Shares of all attempts. Undecided is neither error: it is the non-response."""
    live, attacks = kinds.get(LIVE, {}), [tally for kind, tally in kinds.items() if kind != LIVE]
    total = sum(tally["total"] for tally in attacks) or math.nan
    return {
        "apcer": max((tally["live"] for tally in attacks), default=math.nan),
        "bpcer": live.get("attack", math.nan),
        "apnrr": sum(tally["undecided"] * tally["total"] for tally in attacks) / total,
        "bpnrr": live.get("undecided", math.nan),
    }


def _table(name: str, kinds: dict[str, Figures]) -> Table:
    times = (
        {"median": "Median ms to decide", "p95": "95th percentile", "longest": "Longest"} if name != "stills" else {}
    )
    header = ["Presented", "Files", "Live %", "Attack %", "Undecided %", *times.values(), "Undecided because"]
    rows = [
        [
            kind,
            tally["total"],
            *(percent(tally[verdict]) for verdict in ("live", "attack", "undecided")),
            *(round(tally["decide_ms"][key], 0) for key in times),
            ", ".join(f"{reason} {count}" for reason, count in tally["undecided_reasons"].items()) or None,
        ]
        for kind, tally in kinds.items()
    ]
    return Table(name, f"{_TITLES[name]}, with the model's own thresholds and quality gates", header, rows)
