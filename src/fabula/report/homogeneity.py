"""The page of `fabula homogeneity`: the ranking, and figures 1.4 to 1.6 of Simonson and Davis."""

from collections.abc import Iterable
from typing import NamedTuple

from fabula.report.charts import Chart, Line, ceiling
from fabula.report.frame import COLOURS, render
from fabula.schemas import predictability
from fabula.schemas.homogeneity import MIN_DOCUMENTS
from fabula.schemas.homogeneity_result import Assessment, Assessments, Nastea, Retrieval, Stability

FLAT = "(flat)"  # how all documents together are named
MOST_CATEGORIES = 150  # in the ranking and with a card, which keeps the page under 5 MB
MOST_SPREADS = 15

_TOPS = (1, 10, 20, 30, 40, 50)


class Entry(NamedTuple):
    name: str
    anchor: str
    found: Assessment
    number: int | None  # of its colour, which only the largest categories have


def page(result: Assessments) -> str:
    scored = {name: found for name, found in result.categories.items() if found.interval}
    largest = sorted(scored, key=lambda name: -scored[name].documents)[:MOST_CATEGORIES]
    coloured = [name for name in scored if name in largest[:COLOURS]]
    entries = [
        Entry(name, f"c{n}", found, coloured.index(name) if name in coloured else None)
        for n, (name, found) in enumerate(scored.items(), 1)
        if name in largest
    ]
    spreads = [entry for entry in entries if entry.name in largest[:MOST_SPREADS]]
    if result.flat:
        spreads.append(Entry(FLAT, "", result.flat, None))
    return render(
        "homogeneity",
        result,
        entries=entries,
        spreads=[entry for entry in spreads if entry.found.spread],
        scored=list(scored.values()),
        small=[(name, found) for name, found in result.categories.items() if not found.interval],
        nastea=_all_nastea(entries, result.flat),
        stability=_all_stability(entries),
        own_nastea=_own_nastea,
        own_stability=_own_stability,
        constants=predictability,
        min_documents=MIN_DOCUMENTS,
    )


def _all_nastea(entries: list[Entry], flat: Assessment | None) -> Chart | None:
    tested = [(entry, entry.found.nastea) for entry in entries if entry.found.nastea]
    lines = [_line(entry, _curve(found.top)) for entry, found in tested]
    if flat and flat.nastea:
        lines += [Line(FLAT, _curve(flat.nastea.top)), *_baselines(flat.nastea)]
    elif tested:
        lines += _baselines(max((found for _, found in tested), key=lambda n: n.documents))
    return _nastea_chart(_coloured_first(lines)) if lines else None


def _own_nastea(found: Nastea, number: int | None) -> Chart:
    schemas = Line("schemas", _curve(found.top), number=number)
    roles = Line("their roles only", _curve(found.roles_only), "dashed ink")
    return _nastea_chart([schemas, roles, *_baselines(found)])


def _baselines(found: Nastea) -> list[Line]:
    styles = ("dashed", "dotted", "dash-dot")
    return [
        Line("random verb sets", _curve(found.random_verbs), "grey"),
        *(
            Line(name, [(_TOPS[0], scores.f1), (_TOPS[-1], scores.f1)], style)
            for (name, scores), style in zip(found.baselines.items(), styles, strict=False)
        ),
    ]


def _nastea_chart(lines: list[Line]) -> Chart:
    return Chart(lines, _TOPS, "most present schemas applied", "F1", ceiling(lines))


def _curve(scores: list[Retrieval]) -> list[tuple[float, float]]:
    return [(top, score.f1) for top, score in enumerate(scores, 1)]


def _all_stability(entries: list[Entry]) -> Chart | None:
    lines = [_line(e, _ablations(e.found.stability)) for e in entries if e.found.stability]
    return _stability_chart(_coloured_first(lines)) if lines else None


def _own_stability(found: Stability, number: int | None) -> Chart:
    label = f"mean and standard deviation, from {found.documents:,} documents"
    deviations = [ablation.jrf_deviation for ablation in found.ablations]
    return _stability_chart([Line(label, _ablations(found), "solid", number, deviations)])


def _stability_chart(lines: list[Line]) -> Chart:
    return Chart(lines, range(10), "ablation: tenths of the documents removed", "JRF", 1.0)


def _ablations(found: Stability) -> list[tuple[float, float]]:
    return [(ablation.ablation, ablation.jrf) for ablation in found.ablations]


def _line(entry: Entry, points: list[tuple[float, float]]) -> Line:
    return Line(entry.name, points, "faint" if entry.number is None else "solid", entry.number)


def _coloured_first(lines: Iterable[Line]) -> list[Line]:
    """The first line is drawn on top."""
    return sorted(lines, key=lambda line: line.style == "faint")
