"""How long work tells its caller where it stands. The library prints nothing unasked."""

import sys
import time
from typing import Protocol


class Progress(Protocol):
    def __call__(self, task: str, done: int, total: int | None) -> None:
        """Report that `done` of `total` steps of `task` are finished; None is not yet known."""


def silent(task: str, done: int, total: int | None) -> None:
    """The default: report nothing."""


class _Line:
    """Pass as `progress` to see each task count up on one line of standard error."""

    _PAUSE = 0.5  # seconds between updates: a notebook keeps every one that it is sent

    def __init__(self) -> None:
        self._task: str | None = None  # the one whose line is still open
        self._shown = 0.0

    def __call__(self, task: str, done: int, total: int | None) -> None:
        now, finished = time.monotonic(), done == total
        if task == self._task and not finished and now - self._shown < self._PAUSE:
            return
        start = "\r" if self._task in (task, None) else "\n"
        count = f"{done:,}" if total is None else f"{done:,} of {total:,}"
        sys.stderr.write(f"{start}{task}: {count}" + "\n" * finished)
        sys.stderr.flush()
        self._task, self._shown = None if finished else task, now


show_progress: Progress = _Line()
