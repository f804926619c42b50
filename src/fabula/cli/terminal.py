"""Text and progress bars. Results go to standard output and everything else to standard error."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from fabula.progress import Progress, silent

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def say(line: str = "") -> None:
    _clear()
    print(_inert(line))


def warn(line: str) -> None:
    _clear()
    print(_inert(line), file=sys.stderr)
    if _Display.current:
        _Display.current.start()


def say_json(text: str) -> None:
    """JSON is UTF-8, whatever the locale."""
    _clear()
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())


def say_struct(result: object) -> None:
    import msgspec

    say_json(msgspec.json.format(msgspec.json.encode(result), indent=1).decode() + "\n")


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


class _Display:
    """A bar for each task under way, and a spinner for the work that cannot be counted."""

    current: "_Display | None" = None

    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        self._bars = progress.Progress(
            progress.SpinnerColumn("line"),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.fields[count]}"),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            refresh_per_second=4,
            transient=True,
            redirect_stdout=False,
        )
        self._idle = self._bars.add_task("Working", total=None, count="")
        self._tasks: dict[str, Any] = {}
        self.start, self.stop = self._bars.start, self._bars.stop

    def __call__(self, task: str, done: int, total: int | None) -> None:
        if task not in self._tasks:
            self._tasks[task] = self._bars.add_task(_inert(task), total=total, count="")
        count = f"{done:,}" if total is None else f"{done:,} of {total:,}"
        self._bars.update(self._tasks[task], completed=done, total=total, count=count)
        if done == total:
            self._bars.remove_task(self._tasks.pop(task))
        self._bars.update(self._idle, visible=not self._tasks)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Show that work goes on, if a person is watching. Blocks nest, and share one display."""
    if not sys.stderr.isatty():
        yield silent
        return
    outer = _Display.current
    _Display.current = display = outer or _Display()
    display.start()
    try:
        yield display
    finally:
        if not outer:
            display.stop()
            _Display.current = None


def _clear() -> None:
    """Results come last, and must not be drawn over."""
    if _Display.current:
        _Display.current.stop()
