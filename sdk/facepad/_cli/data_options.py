"""Options of the commands that work through a data set."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from facepad.command.output import complain

if TYPE_CHECKING:
    from facepad._data.runner import Runner

Data = Annotated[
    list[Path],
    Argument(help="Class folders (live/ and spoof/), a CSV manifest, or a data set as NAME:FOLDER; one or more."),
]
Frames = Annotated[str, Option("--frames", metavar="N|all", help="How many frames to take from each video.")]
Seed = Annotated[int, Option("--seed", min=0, help="Seeds every random choice.")]
Jobs = Annotated[int | None, Option("--jobs", min=1, help="Files to work on at once. The default is one a core.")]
Scheduler = Annotated[str | None, Option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")]
Cache = Annotated[Path | None, Option("--cache", help="A folder that keeps finished work, so that a run can resume.")]


def frame_count(written: str) -> int | None:
    if written.lower() == "all":
        return None
    if not (written.isdecimal() and len(written) < 10 and int(written) > 0):
        raise BadParameter(f"give a number from 1, or all, not {written!r}.", param_hint="--frames")
    return int(written)


def error_rate(rate: float | None) -> float | None:
    """A Typer callback."""
    if rate is not None and not 0 < rate < 1:
        raise BadParameter("give a fraction above 0 and below 1, such as 0.01 for 1%.")
    return rate


Apcer = Annotated[float, Option(callback=error_rate, help="The share of each type of attack that may come out live.")]


def runner(cache: Path | None, jobs: int | None, scheduler: str | None) -> "Runner":
    from facepad._data.runner import Runner

    return Runner(cache, jobs, scheduler, progress=True, notify=complain)
