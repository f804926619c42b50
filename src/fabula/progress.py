"""How long work tells its caller where it stands. The library itself never prints."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, task: str, done: int, total: int | None) -> None:
        """Report that `done` of `total` steps of `task` are finished; None is not yet known."""


def silent(task: str, done: int, total: int | None) -> None:
    """The default: report nothing."""
