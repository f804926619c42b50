"""Text and progress bars. Results go to standard output and everything else to standard error."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from fabula.progress import Progress, silent

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def say(line: str = "") -> None:
    print(_inert(line))


def warn(line: str) -> None:
    print(_inert(line), file=sys.stderr)


def say_json(text: str) -> None:
    """JSON is UTF-8, whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())


def say_table(rows: Sequence[Sequence[object]]) -> None:
    """Aligned columns: the first to the left, the others to the right."""
    cells = [[f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for label, *values in cells:
        say("  ".join([label.ljust(first), *map(str.rjust, values, widths)]).rstrip())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _inert(line: str) -> str:
    """A file name or a title must not steer the terminal."""
    return _CONTROL.sub(" ", line)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each task, if a person is watching."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    label = progress.TextColumn("{task.description}", markup=False)
    tasks: dict[str, Any] = {}
    with progress.Progress(
        label, *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bars:

        def show(task: str, done: int, total: int | None) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(_inert(task), total=total)
            bars.update(tasks[task], completed=done, total=total)

        yield show
