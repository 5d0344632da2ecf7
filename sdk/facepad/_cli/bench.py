import itertools
import sys
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from facepad._frames.frame import Frame
from facepad._frames.pictures import read_picture
from facepad._frames.samples import selfie
from facepad._runtime.built_in import built_in_model
from facepad._runtime.inputs import frame_inputs
from facepad._runtime.pipeline import Pipeline
from facepad._runtime.profile import latencies_ms, stage_shares
from facepad._timing import endless_session
from facepad.command import options
from facepad.command.output import say, say_json, say_table
from facepad.errors import InputError

_PERCENTILES = (50, 90, 99)


def run(
    model: options.Model = None,
    recipe: options.BuiltIn = None,
    picture: Annotated[Path | None, typer.Option(help="Time it on this face, not the built-in one.")] = None,
    runs: Annotated[int, typer.Option(min=1, max=100_000, help="How many frames to time for each job.")] = 200,
    threads: Annotated[int, typer.Option(min=1, max=64, help="The threads that work on each frame.")] = 1,
    as_json: options.AsJson = False,
) -> None:
    """Time a model on this machine, and show each stage's share and the peak memory."""
    if model is None:
        built_in_model(recipe or "default")  # building it, once, is not part of loading it
    start = time.perf_counter()
    pipeline = Pipeline.load(model, recipe=recipe, threads=threads)
    load_ms = (time.perf_counter() - start) * 1000
    frame = read_picture(picture) if picture else Frame.from_rgb(selfie(640, 480))
    first = pipeline.check(frame, enroll=bool(pipeline.manifest.matcher))
    if first.face is None:
        raise InputError("The model finds no face in the picture, so most of it would not run; give another --picture.")

    session = endless_session(pipeline, itertools.repeat(frame))
    jobs = {"check": lambda: pipeline.check(frame), "session": lambda: next(session)}
    if template := first.template:
        jobs["verify"] = lambda: pipeline.check(frame, templates=[template])
    latencies = {}
    for name, job in jobs.items():
        times = latencies_ms(job, runs)
        latencies[name] = {"mean": times.mean()} | {f"p{rank}": np.percentile(times, rank) for rank in _PERCENTILES}
    peak_mb = _peak_memory_mb()
    shares = stage_shares(pipeline.content, frame_inputs(frame))

    if as_json:
        setting = {"frame": [frame.width, frame.height], "threads": threads, "runs": runs}
        say_json(
            setting | {"load_ms": load_ms, "latency_ms": latencies, "stage_shares": shares, "peak_memory_mb": peak_mb}
        )
        return
    rows = ([name, *(f"{ms:.2f}" for ms in figures.values())] for name, figures in latencies.items())
    say_table(["ms a frame", *latencies["check"]], rows, f"{frame.width}×{frame.height}, threads: {threads}")
    say_table(["stage", "share of a check"], ([stage, f"{share:.0%}"] for stage, share in shares.items()))
    say(f"Loaded in {load_ms:.0f} ms. Peak memory: {peak_mb:.0f} MB.")


def _peak_memory_mb() -> float:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
