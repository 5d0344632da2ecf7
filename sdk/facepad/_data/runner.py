"""Runs a graph over many files: on every core or on a Dask cluster, and through a cache that survives a kill."""

import functools
import hashlib
import io
import logging
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

import facepad
from facepad._data.threads import batches, in_threads
from facepad._runtime.engine import Arrays
from facepad.errors import FacepadError, InputError
from facepad.files import real_path, write_atomically

CACHE_FORMAT = 1


Loaded = TypeVar("Loaded", contravariant=True)


class Runnable(Protocol):
    """An `Engine`, or something that records what it runs."""

    def run(self, inputs: Mapping[str, Any]) -> Arrays: ...


class Job(Protocol[Loaded]):
    """A frozen dataclass. Its `repr` must hold all that its result depends on, besides the graph and its files."""

    @property
    def files(self) -> Sequence[Path]: ...

    def run(self, model: Loaded, /) -> Arrays: ...


_Attempt = Callable[[bytes, Job[Any]], Arrays | InputError]


@dataclass(frozen=True)
class Runner:
    """Where and how the files of a data set are processed.

    Args:
        cache: A folder that keeps each finished file's result, so that a run can resume. By default nothing is stored.
        jobs: How many files to work on at once on this machine. The default is one for each core.
        scheduler: A Dask scheduler's address. Its workers must see the files under the same paths.
        progress: Show progress bars on standard error.
        notify: Called with each warning. By default warnings go to the logger "facepad".
    """

    cache: Path | None = None
    jobs: int | None = None
    scheduler: str | None = None
    progress: bool = False
    notify: Callable[[str], None] = logging.getLogger("facepad").warning

    def run(
        self, load: Callable[[bytes], Loaded], graph: bytes, jobs: Sequence[Job[Loaded]], label: str | None = None
    ) -> Iterator[Arrays | InputError]:
        """Yield the arrays or the error of each of the `jobs`, which share `load(graph)`, under a progress `label`."""
        attempt = functools.partial(_attempt, load)
        digest = hashlib.sha256(graph).hexdigest()
        entries = [self.cache and _cache_entry(self.cache, digest, job) for job in jobs]
        is_done = [bool(entry and entry.exists()) for entry in entries]
        waiting = [job for job, done in zip(jobs, is_done, strict=True) if not done]
        with self._computing(attempt, graph, waiting) as computed, self.bar(label, len(jobs), sum(is_done)) as advance:
            for job, entry, done in zip(jobs, entries, is_done, strict=True):
                if entry and done and (stored := _load(entry)) is not None:
                    yield stored
                    continue
                result = attempt(graph, job) if done else next(computed)
                if entry and not isinstance(result, InputError):
                    _store(entry, result)
                advance()
                yield result

    @contextmanager
    def _computing(
        self, attempt: _Attempt, graph: bytes, jobs: Sequence[Job[Any]]
    ) -> Iterator[Iterator[Arrays | InputError]]:
        if self.scheduler and jobs:
            with _dask_client(self.scheduler) as client:
                yield _on_cluster(client, attempt, graph, jobs)
            return
        with closing(in_threads(functools.partial(attempt, graph), jobs, self.jobs)) as results:
            yield results

    @contextmanager
    def bar(self, label: str | None, total: int, done: int = 0) -> Iterator[Callable[[], None]]:
        """Show a progress bar with a `label`, at `done` of `total`. Yield the function that counts one more."""
        if not (self.progress and label and total):
            yield lambda: None
            return
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        if done:
            self.notify(f"{done} of {total} files are in the cache already.")
        with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as bar:
            yield functools.partial(bar.advance, bar.add_task(label, total=total, completed=done))


def _attempt(load: Callable[[bytes], Loaded], graph: bytes, job: Job[Loaded]) -> Arrays | InputError:
    try:
        return job.run(_loaded(load, graph))
    except InputError as error:
        return InputError(str(error))  # without its traceback, which holds frames


_loaded = functools.lru_cache(maxsize=2)(lambda load, graph: load(graph))


def _on_cluster(
    client: Any, attempt: _Attempt, graph: bytes, jobs: Sequence[Job[Any]]
) -> Iterator[Arrays | InputError]:
    shared = client.submit(bytes, graph)
    for batch in batches(jobs, 16 * max(sum(client.nthreads().values()), 4)):
        for future in [client.submit(attempt, shared, job, pure=False) for job in batch]:
            yield future.result()


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client

        return Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except ImportError:
        raise FacepadError("A cluster needs Dask: pip install 'facepad[cluster]'.") from None
    except (OSError, ValueError) as error:
        raise FacepadError(f"Cannot reach the Dask scheduler {address}: {error}.") from error


def _cache_entry(cache: Path, graph_digest: str, job: Job[Any]) -> Path | None:
    try:
        stamps = [(str(real_path(file)), (status := file.stat()).st_size, status.st_mtime_ns) for file in job.files]
    except OSError:
        return None  # the job will name the cause
    key = hashlib.sha256(ascii((CACHE_FORMAT, facepad.__version__, job, stamps)).encode()).hexdigest()
    return cache / graph_digest[:16] / f"{key[:32]}.npz"


def _load(entry: Path) -> Arrays | None:
    try:
        with entry.open("rb") as file:
            return dict(np.load(file, allow_pickle=False))
    except (OSError, ValueError, EOFError, NotImplementedError, zipfile.BadZipFile):
        return None  # damaged, so it is made again


def _store(entry: Path, arrays: Arrays) -> None:
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **arrays)
    write_atomically(entry, content.getvalue())
