"""How a page stays small enough to open at once, whatever the size of the result.

Its repeated parts (schemas, categories, stories, tales) are taken while they fit in `ROOM`. All
else on a page is a list of bounded length, and `text` cuts every string.
"""

from collections.abc import Iterable

from markupsafe import Markup

ROOM = 5_000_000  # bytes; a browser takes about a second for every 8 MB of such markup


def fitting(parts: Iterable[Markup], room: int = ROOM) -> list[Markup]:
    """The first parts, as many as fit. Those of a generator are made only as far as needed."""
    taken = []
    for part in parts:
        room -= size([part])
        if room < 0:
            break
        taken.append(part)
    return taken


def size(parts: Iterable[Markup]) -> int:
    return sum(len(part.encode()) for part in parts)
