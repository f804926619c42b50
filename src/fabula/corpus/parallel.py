"""The one way in which work is spread over cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from typing import TypeVar

from fabula.errors import FabulaError, InputError
from fabula.process import prepare_process

Item = TypeVar("Item")
Result = TypeVar("Result")


def workers(jobs: int | None) -> int:
    """How many workers `jobs` asks for. None is one for each core."""
    from joblib import cpu_count

    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    return jobs or cpu_count()


def run(
    function: Callable[[Item], Result], items: Sequence[Item], jobs: int | None
) -> Iterator[Result]:
    """`function` of each item, in order. A worker uses one core; with one job, it is the caller.

    The workers need no `__main__` guard in the caller's script, and they work from a notebook.
    """
    from joblib import Parallel, delayed, parallel_config
    from threadpoolctl import threadpool_limits

    count = min(workers(jobs), len(items))
    if count <= 1:
        for item in items:
            with threadpool_limits(1):
                result = function(item)
            yield result
        return
    with parallel_config(backend="loky", inner_max_num_threads=1, initializer=prepare_process):
        pool = Parallel(count, return_as="generator", batch_size=1, pre_dispatch="4*n_jobs")
    try:
        yield from pool(delayed(function)(item) for item in items)
    except BrokenExecutor as error:
        raise FabulaError(
            "a worker was killed, perhaps for want of memory; run again with fewer --jobs"
        ) from error
