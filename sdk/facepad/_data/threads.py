"""Work on every core. Decoders and ONNX Runtime release the interpreter's lock, so threads do, and share one graph."""

import atexit
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TypeVar

import joblib

Item = TypeVar("Item")
Result = TypeVar("Result")

_exiting = threading.Event()
_busy: set[int] = set()


def in_threads(
    function: Callable[[Item], Result], items: Sequence[Item], threads: int | None = None
) -> Generator[Result, None, None]:
    """The results in order, as they come. By default there is a thread for each core."""

    def guarded(item: Item) -> Result | None:
        _busy.add(threading.get_ident())
        try:
            return None if _exiting.is_set() else function(item)
        finally:
            _busy.discard(threading.get_ident())

    count = threads or joblib.cpu_count()
    with joblib.Parallel(count, backend="threading", return_as="generator") as parallel:
        for batch in batches(items, 32 * count):
            results = parallel(map(joblib.delayed(guarded), batch))
            try:
                yield from (result for result in results)
            finally:
                with warnings.catch_warnings(action="ignore"):  # of the tasks that an early end cancels
                    results.close()


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    """Results wait in memory until they are used, so only so many are asked for at once."""
    return (items[start : start + size] for start in range(0, len(items), size))


@atexit.register
def _wait_for_threads() -> None:
    """After Ctrl-C or an error, Python would end joblib's threads inside native code, which aborts the process."""
    _exiting.set()
    while _busy:
        time.sleep(0.01)
