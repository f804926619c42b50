"""Dates as tables and metadata spell them. Dates in running text are the annotators' job."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from fabula.formats.base import OptionError

ORDERS = ("day-first", "month-first")

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ,].*)?)?)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T?\d{6}Z?)?")
_YEAR_LAST = re.compile(r"(?:[A-Za-z]+,? )?(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)(?:[T ,].*)?")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_SERIAL = re.compile(r"\d{5}(\.\d+)?")
_UNIX = re.compile(r"(\d{9,10})(\d{3}|\.\d+)?")
_MONTH_NAME = re.compile(r"(?<![a-z])(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)", re.I)


def column_order(values: Iterable[str], given: str | None) -> str | None:
    """Whether a column is day-first or month-first: what its dates prove, or else `given`."""
    proofs: dict[str, str] = {}
    doubtful = None
    for value in values:
        if _YEAR_LAST.fullmatch(value):
            readings = {order: found for order in ORDERS if (found := parse(value, order))}
            if len(readings) == 1:
                proofs.setdefault(next(iter(readings)), value)
            elif len(set(readings.values())) == 2:
                doubtful = doubtful or value
    if given:
        if proofs and given not in proofs:
            proof = next(iter(proofs.values()))
            raise OptionError(f"the date {proof} cannot be {given}; change or drop --date-order")
        return given
    cure = "pass --date-order day-first or --date-order month-first"
    if len(proofs) == 2:
        raise OptionError(
            f"the dates are both day-first ({proofs['day-first']}) and month-first "
            f"({proofs['month-first']}); correct them, or {cure}"
        )
    if doubtful and not proofs:
        raise OptionError(f"the date {doubtful} could be day-first or month-first; {cure}")
    return next(iter(proofs), None)


def parse(value: str, order: str | None = None) -> str | None:
    """The ISO form of a date, as precise as it was given but with no time. None if it is none."""
    try:
        if match := _YEAR_FIRST.fullmatch(value) or _COMPACT.fullmatch(value):
            return _iso(*(int(part) for part in match.groups() if part))
        if match := _YEAR_LAST.fullmatch(value):
            first, second, year = map(int, match.groups())
            if order is None and first != second:
                readings = {parse(value, order) for order in ORDERS} - {None}
                return readings.pop() if len(readings) == 1 else None
            day, month = (first, second) if order == "day-first" else (second, first)
            return _iso(year if len(match[3]) == 4 else _full_year(year), month, day)
        if match := _MONTH_YEAR.fullmatch(value):
            return _iso(int(match[2]), int(match[1]))
        if _SERIAL.fullmatch(value):  # a spreadsheet's count of days
            return (date(1899, 12, 30) + timedelta(days=float(value))).isoformat()
        if match := _UNIX.fullmatch(value):  # seconds or milliseconds
            return (date(1970, 1, 1) + timedelta(seconds=int(match[1]))).isoformat()
        return _worded(value) if len(value) < 80 and _MONTH_NAME.search(value) else None
    except (ValueError, ArithmeticError):
        return None


def _iso(year: int, *rest: int) -> str:
    return date(year, *(*rest, 1, 1)[:2]).isoformat()[: 4 + 3 * len(rest)]


def _full_year(year: int) -> int:
    return year + (2000 if year < 50 else 1900)


def _worded(value: str) -> str | None:
    from dateutil import parser

    # What differs between the two readings came from the default, not from the value.
    one, two = (
        parser.parse(value, default=default, ignoretz=True)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    if (one.year, one.month) != (two.year, two.month):
        return None
    # dateutil takes the century from today's date, which would make results drift.
    year = one.year if str(one.year) in value else _full_year(one.year % 100)
    return _iso(year, one.month, one.day) if one.day == two.day else _iso(year, one.month)
