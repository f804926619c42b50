"""The page of `fabula morphology`: the automaton, its functions, and each tale as it was read."""

import re
from collections import Counter, defaultdict
from itertools import accumulate
from math import exp, sqrt
from typing import NamedTuple

from fabula.annotators.layout import paragraph_starts
from fabula.document.propp import NAMES, ROLES
from fabula.morphology.result import (
    END,
    START,
    Findings,
    LearnedFunction,
    Occurrence,
    Tale,
    Transition,
)
from fabula.report.frame import render

MOST_TALES, MOST_FUNCTIONS = 800, 30  # on one page
MOST_TEXT = 4_000_000  # characters of tales, which keeps the page under 10 MB
ROW, LEFT, RIGHT = 44, 190, 770  # of the automaton's boxes, in a picture 960 wide
ARC_WIDTH, ARC_HEIGHT, ARC_BLUR = 300, 70, 14

_GLYPHS = {"up": "↑", "down": "↓"} | dict(zip(NAMES, "αβγδεζηθλ", strict=False))


class Arrow(NamedTuple):
    step: Transition
    path: str
    forward: bool
    width: float


class Mark(NamedTuple):
    start: int
    end: int
    role: int | None = None
    symbols: str = ""
    note: str = ""


def page(result: Findings, most: int = MOST_TALES) -> str:
    """The report, with the commonest functions and the first tales."""
    common = sorted(result.functions, key=lambda function: -function.tales)[:MOST_FUNCTIONS]
    functions = [function for function in result.functions if function in common]
    tales = result.tales[:most]
    lengths = accumulate(len(tale.text) for tale in tales)
    used = {function.symbol for tale in tales for function in tale.functions}
    after = defaultdict(list)
    for step in result.transitions:
        after[step.source].append(step)
    return render(
        "morphology",
        result,
        functions=functions,
        numbers={function.name: n for n, function in enumerate(functions, 1)},
        after=after,
        arrows=_arrows(functions, after),
        box=(ROW, LEFT, RIGHT),
        tales=tales,
        anchors={tale.id: f"t{n}" for n, tale in enumerate(tales, 1)},
        titles={tale.id: tale.title or tale.id for tale in result.tales},
        with_text={t.id for t, total in zip(tales, lengths, strict=True) if total <= MOST_TEXT},
        columns=[symbol for symbol in NAMES if symbol in used] + sorted(used - NAMES.keys()),
        names=NAMES,
        roles=ROLES,
        glyph=glyph,
        tally=lambda tale: Counter(function.symbol for function in tale.functions),
        marks=marks,
        unwrapped=unwrapped,
        mark_of=lambda span: Mark(span.start, span.end),
        arc=arc,
    )


def glyph(symbol: str) -> str:
    """As Propp prints it."""
    return _GLYPHS.get(symbol, symbol)


def marks(tale: Tale) -> list[Mark]:
    """The cast's nouns, and the first word of each function's span, which may be a whole scene."""
    symbols = defaultdict(list)
    for function in tale.functions:
        word = function.span.text.split()[:1] or [""]
        symbols[function.span.start, function.span.start + len(word[0])].append(function)
    found = [
        Mark(*span, None, " ".join(glyph(f.symbol) for f in own), "; ".join(map(_note, own)))
        for span, own in symbols.items()
    ]
    for persona in tale.personae:
        if persona.roles[0] in ROLES:
            found += [Mark(*span, ROLES.index(persona.roles[0])) for span in persona.mentions]
    return found


def unwrapped(text: str) -> str:
    """With spaces for the line breaks inside paragraphs, so that offsets still hold."""
    starts = set(paragraph_starts(text))
    return re.sub(r"\s+", lambda gap: gap[0] if gap.end() in starts else " " * len(gap[0]), text)


def arc(tale: Tale) -> str:
    """Valence smoothed along the text, as the path of a picture with 0 at half its height."""
    xs = range(0, ARC_WIDTH + 1, ARC_WIDTH // 50)
    events = [(ARC_WIDTH * offset / len(tale.text), value) for offset, value in tale.valences]
    ys = [sum(value * exp(-(((x - at) / ARC_BLUR) ** 2)) for at, value in events) for x in xs]
    middle = ARC_HEIGHT // 2
    scale = (middle - 2) / max([4, *map(abs, ys)])
    points = " ".join(f"{x} {middle - scale * y:.0f}" for x, y in zip(xs, ys, strict=True))
    return f"M0 {middle} {points}V{middle}"


def _note(function: Occurrence) -> str:
    name = NAMES.get(function.symbol, function.symbol)
    if function.confidence is not None:
        return f"{name}, {function.confidence:.0%}"
    return name if function.marking == "ACTUAL" else f"{name}, implied"


def _arrows(functions: list[LearnedFunction], after: dict[str, list[Transition]]) -> list[Arrow]:
    """The two likeliest ways out of each state and the likeliest in: onward left, back right."""
    rows = {name: row for row, name in enumerate([START, *(f.name for f in functions), END])}
    ways = [s for name in rows for s in after[name] if s.target in rows and s.target != name]
    arrows, most = [], max((step.count for step in ways), default=1)
    for step in ways:
        leaving = [other for other in ways if other.source == step.source][:2]
        entering = max((o for o in ways if o.target == step.target), key=lambda o: o.count)
        if step in leaving or step is entering:
            source, target = rows[step.source], rows[step.target]
            forward = source < target
            bulge = 24 + 200 * sqrt((abs(source - target) - 1) / len(rows))
            x, turn = (LEFT, LEFT - bulge - 12) if forward else (RIGHT, RIGHT + bulge + 12)
            shift, tip = (6, x - 7) if forward else (-6, x + 7)
            y1, y2 = (source + 0.5) * ROW + shift, (target + 0.5) * ROW - shift
            path = f"M{x} {y1}C{turn:.0f} {y1} {turn:.0f} {y2} {tip} {y2}"
            arrows.append(Arrow(step, path, forward, 0.4 + 5 * step.count / most))
    return arrows
