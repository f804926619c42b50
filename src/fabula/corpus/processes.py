"""Worker processes on this machine, and what any worker does with a task."""

import atexit
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from typing import Any

from fabula.errors import FabulaError
from fabula.process import prepare_worker

_IDLE = 300  # seconds that a worker waits for the next call, with its models loaded
_LIBRARIES = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR")
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in _LIBRARIES} | {"VECLIB_MAXIMUM_THREADS": "1"}
_alone = threading.Lock()
_last = threading.local()
# A pool that outlives Python's modules makes loky print a traceback.
atexit.register(lambda: vars(_last).clear())


class Processes:
    def __init__(self, count: int) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        # loky replaces a worker that has grown, which loses nothing and needs no warning.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs", module=".*loky")
        self._count, self._ended = count, False
        self._pool = ProcessPoolExecutor(
            count,
            timeout=_IDLE,
            initializer=prepare_worker,
            initargs=(os.getpid(),),
            env=_ONE_THREAD,
        )

    @classmethod
    def of(cls, least: int, most: int) -> "Processes":
        """The workers of the last call if their number will do, else new ones."""
        last: Processes | None = getattr(_last, "processes", None)
        if last is None or last._ended or not least <= last._count <= most:
            last = _last.processes = cls(least)
        return last

    def manned(self) -> int:
        return self._count

    @contextmanager
    def working(self, function: bytes, futures: list[Any]) -> Iterator[Callable[[bytes], Any]]:
        """A way to submit items. Work on the `futures` that are left at the end is stopped."""

        def submit(item: bytes) -> Any:
            with _deaf_children():
                return self._pool.submit(work, function, item)

        try:
            yield submit
        except BrokenExecutor as error:
            self._ended = True
            raise FabulaError(
                "a worker was killed, perhaps for want of memory; run again with fewer --jobs"
            ) from error
        finally:
            if not all(future.done() for future in futures):
                self._ended = True
                self._end_if_one_died()
                self._pool.shutdown(kill_workers=True)

    def finished(self, futures: list[Any]) -> list[Any]:
        while not (done := wait(futures, 1, FIRST_COMPLETED).done):
            self._end_if_one_died()
        return list(done)

    def result(self, future: Any) -> Any:
        return future.result()

    def _end_if_one_died(self) -> None:
        """loky waits for the rest of a half-sent result until every end of its pipe is closed."""
        workers = list(self._pool._processes.values())
        if any(worker.exitcode for worker in workers):
            for worker in workers:
                worker.terminate()
            self._pool._result_queue._writer.close()


def work(function: bytes, item: bytes) -> Any:
    """A task, on a worker of any kind."""
    import cloudpickle

    # The annotators keep state between calls, so the threads of a Dask worker take turns.
    with _alone:
        call = _loaded(function)
        with one_thread():
            return call(cloudpickle.loads(item))


def one_thread() -> AbstractContextManager[object]:
    """A context in which the numerical libraries use one core."""
    return _libraries(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _libraries(modules: int) -> Any:
    """Finding them takes longer than a small task, and only an import can add one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@lru_cache(maxsize=1)
def _loaded(function: bytes) -> Any:
    import cloudpickle

    return cloudpickle.loads(function)


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Processes started in here get no Ctrl-C, even while they start. Their parent stops them."""
    if os.name != "posix":
        yield
        return
    from multiprocessing import resource_tracker

    from joblib.externals.loky.backend import resource_tracker as loky_tracker

    for tracker in (resource_tracker, loky_tracker):  # starting one would lift the mask
        tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
