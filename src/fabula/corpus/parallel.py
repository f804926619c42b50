"""The one way in which work is spread: over the cores of this machine, or over a Dask cluster."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from fabula.corpus.cluster import Cluster, connected
from fabula.corpus.processes import Processes, one_thread
from fabula.errors import FabulaError, InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD = 2  # items handed out for each worker, which bounds those that wait in memory
_cluster: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


@contextmanager
def scheduled(address: str | None) -> Iterator[None]:
    """Within this, `run` works on the cluster of a Dask scheduler. None changes nothing."""
    current = _cluster.get()
    if address is None or (current and current.address == address):
        yield
        return
    if not isinstance(address, str) or not address.strip():
        raise InputError(
            f"scheduler must be an address such as tcp://127.0.0.1:8786; got {address!r:.60}"
        )
    with connected(address) as cluster:
        token = _cluster.set(cluster)
        try:
            yield
        finally:
            _cluster.reset(token)


def workers(jobs: int | None) -> int:
    """How many workers there will be: the cluster's, or `jobs`, or one for each core."""
    from joblib import cpu_count

    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    cluster = _cluster.get()
    return max(cluster.workers(), 1) if cluster else jobs or cpu_count()


def check(function: Callable[[], object]) -> None:
    """Have each worker of a cluster call a function, whose error says what the worker lacks."""
    if cluster := _cluster.get():
        cluster.check(_packed(function))


def run(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None,
    folder: Path | None = None,
    ordered: bool = True,
) -> Iterator[Result]:
    """`function` of each item, in order or else as they finish. `folder` is what it reads.

    A worker uses one core; with one job and no cluster, it is the caller. Workers need no
    `__main__` guard in the caller's script, and they work from a notebook. Items are taken as
    workers come free. One is done again if its worker dies, so it must bear being done twice.
    """
    most, items = workers(jobs), iter(items)
    first = list(islice(items, most))
    count, items, cluster = len(first), chain(iter(first), items), _cluster.get()
    del first  # items may be large
    if count and cluster:
        if folder is not None:
            check(partial(_see, folder))
        yield from _spread(cluster, function, items, ordered)
    elif count > 1:
        yield from _spread(Processes.of(count, most), function, items, ordered)
    else:
        for item in items:
            with one_thread():
                result = function(item)
            yield result


def _spread(
    pool: Cluster | Processes,
    function: Callable[[Item], Result],
    items: Iterator[Item],
    ordered: bool,
) -> Iterator[Result]:
    futures: list[Any] = []
    with pool.working(_packed(function), futures) as submit:
        while True:
            room = max(_AHEAD * pool.manned() - len(futures), 0)
            futures.extend(submit(_packed(item)) for item in islice(items, room))
            if not futures:
                return
            for future in pool.finished(futures[:1] if ordered else futures):
                result = pool.result(future)
                futures.remove(future)
                yield result


def _packed(value: object) -> bytes:
    import cloudpickle

    try:
        return cloudpickle.dumps(value)
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(
            f"your function cannot be sent to workers ({error}); make it load what it needs on "
            "its first call, or use jobs=1"
        ) from error


def _see(folder: Path) -> None:
    if not os.access(folder, os.R_OK | os.X_OK):
        raise FabulaError(
            f"does not see {folder}; keep the output in a folder that every machine has under "
            "the same path"
        )
