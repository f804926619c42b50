"""How the analyses share out their work: by shard, by category, or by block of a large category."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from fabula.corpus import Corpus, parallel
from fabula.progress import Progress
from fabula.schemas.table import Events

Item = TypeVar("Item")
Result = TypeVar("Result")


class Run(Protocol):
    """`map`, perhaps on workers."""

    def __call__(
        self, function: Callable[[Item], Result], items: Iterable[Item], /
    ) -> Iterator[Result]: ...


def here(function: Callable[[Item], Result], items: Iterable[Item], /) -> Iterator[Result]:
    """The `Run` of a task that is on a worker already."""
    return map(function, items)


Task = tuple[Callable[[Events, Run], Result], Events]


@dataclass(frozen=True)
class Workers:
    """The `Run` of the main process."""

    jobs: int | None = 1
    folder: Path | None = None  # of the corpus, which the workers read

    @classmethod
    def of(cls, corpus: Corpus, jobs: int | None, share: int) -> "Workers":
        """At most one for every `share` bytes of shards, for a worker takes a while to start."""
        size = sum(part.shard.stat().st_size for part in corpus.parts() if part.shard.exists())
        return cls(min(parallel.workers(jobs), max(size // share, 1)), corpus.path)

    def __call__(
        self, function: Callable[[Item], Result], items: Iterable[Item], /
    ) -> Iterator[Result]:
        return parallel.run(function, items, self.jobs, self.folder)

    def each(self, tasks: Mapping[str, Task[Result]]) -> Iterator[tuple[str, Result]]:
        """A small category goes to one worker whole. A large one stays, and sends out its blocks.

        The results come with their names, those of the small categories first.
        """
        from threadpoolctl import threadpool_limits

        small = [name for name, (_, part) in tasks.items() if not part.large]
        loaded = ((work, part.load().compact()) for work, part in map(tasks.__getitem__, small))
        yield from zip(small, self(_whole, loaded), strict=True)
        for name, (work, part) in tasks.items():
            if part.large:
                with threadpool_limits(1):
                    result = work(part, self)
                yield name, result


def _whole(task: Task[Result]) -> Result:
    work, part = task
    return work(part, here)


def reported(task: str, items: Iterable[Item], total: int, progress: Progress) -> Iterator[Item]:
    """The items, each counted as a step done."""
    if total:
        progress(task, 0, total)
    for done, item in enumerate(items, 1):
        progress(task, done, total)
        yield item
