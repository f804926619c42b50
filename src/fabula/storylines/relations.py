"""StaR's eight temporal relations, and the days that a TIMEX3 value covers."""

import re
from calendar import monthrange
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from fabula.document import Node, TimeLink

Relation = Literal[
    "BEFORE",
    "AFTER",
    "OVERLAP",
    "BEFORE_OVERLAP",
    "BEGINS_ON",
    "ENDS_ON",
    "SIMULTANEOUS",
    "INCLUDES",
]

# What ESC and TimeML call these, read forwards, and read from the target to the source.
_FORWARDS: dict[str, Relation] = {name: name for name in get_args(Relation)} | {
    "CONTAINS": "INCLUDES",
    "DURING_INV": "INCLUDES",
    "IBEFORE": "BEFORE",
    "IAFTER": "AFTER",
    "IDENTITY": "SIMULTANEOUS",
    "BEGUN_BY": "BEGINS_ON",
    "ENDED_BY": "ENDS_ON",
}
_BACKWARDS: dict[str, Relation] = {
    "IS_INCLUDED": "INCLUDES",
    "DURING": "INCLUDES",
    "BEGUN_ON": "BEGINS_ON",
    "BEGINS": "BEGINS_ON",
    "ENDED_ON": "ENDS_ON",
    "ENDS": "ENDS_ON",
}
_VALUE = re.compile(r"(\d{3})([\dX]?)(?:-(\w+)(?:-(\w+))?)?")
_MONTHS = {"SP": (3, 5), "SU": (6, 8), "FA": (9, 11), "WI": (1, 12), "H1": (1, 6), "H2": (7, 12)}
_MONTHS |= {f"Q{n}": (3 * n - 2, 3 * n) for n in range(1, 5)}
_MONTHS |= {f"{n:02}": (n, n) for n in range(1, 13)}


def in_scheme(link: TimeLink) -> tuple[Node, Relation, Node] | None:
    """A link in the scheme's terms, with AFTER turned into BEFORE. None if it has no such terms."""
    if link.kind != "TEMPORAL":
        return None
    if link.relation in _BACKWARDS:
        return link.target, _BACKWARDS[link.relation], link.source
    relation = _FORWARDS.get(link.relation)
    if relation == "AFTER":
        return link.target, "BEFORE", link.source
    return (link.source, relation, link.target) if relation else None


class Period(NamedTuple):
    """A stretch of the calendar."""

    first: int  # days, as `date.toordinal` counts them
    last: int
    value: str  # TIMEX3, with no time of day and no unknown parts

    def meets(self, other: "Period", slack: int = 0) -> bool:
        """Whether the two overlap, or miss each other by no more than `slack` days."""
        return self.first - slack <= other.last and other.first - slack <= self.last


@lru_cache(maxsize=4096)
def period(value: str | None) -> Period | None:
    """The days of a value such as 2013-03-09T23:30, 2013-W10 or 199X. A duration has none."""
    match = _VALUE.fullmatch((value or "").partition("T")[0])
    if not match:
        return None
    try:
        first, last, known = _days(*match.groups(""))
    except ValueError:  # 30 February
        return None
    return Period(first.toordinal(), last.toordinal(), known)


def _days(decade: str, digit: str, part: str, day: str) -> tuple[date, date, str]:
    if not digit.isdigit():
        return date(int(f"{decade}0"), 1, 1), date(int(f"{decade}9"), 12, 31), f"{decade}X"
    year, prefix = int(decade + digit), f"{decade}{digit}-{part}"
    if part[:1] == "W" and part[1:].isdigit():
        monday, saturday, sunday = (date.fromisocalendar(year, int(part[1:]), n) for n in (1, 6, 7))
        if day.isdigit():
            exact = date.fromisocalendar(year, int(part[1:]), int(day))
            return exact, exact, exact.isoformat()
        return (saturday, sunday, f"{prefix}-WE") if day == "WE" else (monday, sunday, prefix)
    if part.isdigit() and day.isdigit():
        exact = date(year, int(part), int(day))
        return exact, exact, exact.isoformat()
    first, last = _MONTHS.get(part, (1, 12))
    end = date(year, last, monthrange(year, last)[1])
    return date(year, first, 1), end, prefix if part in _MONTHS else decade + digit
