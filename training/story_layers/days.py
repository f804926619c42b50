"""The network that infers dates, from ESC and from held-out articles of other genres.

ESC dates nearly every event of its crimes and disasters. Alone, it teaches far too much confidence.
"""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from fabula.annotators.events.pairs import Mentions
from fabula.annotators.pipeline import SYNTAX, Pipeline
from fabula.annotators.syntax.tree import Tree
from fabula.annotators.times import anchors
from fabula.document import GOLD, Event, period
from training.event_model import events, sheets
from training.fitting import fit

_OTHERS = 0.5  # their weight, at which probabilities come true on them in five folds


class Dates(NamedTuple):
    """For each event and anchor of a text."""

    features: np.ndarray
    right: np.ndarray


def of_esc(text):
    """An anchor is right by its value or by its words, since ESC moves some days to UTC."""
    gold = text.days
    document, found = _dated(replace(text.parsed, date=gold.date), gold.events)
    right = np.zeros((len(gold.events), len(found)), dtype=bool)
    for link in gold.time_links:
        ends = link.source.layer, link.target.layer
        if ends == ("times", "events") and link.relation not in ("BEFORE", "AFTER") and found:
            time = gold.times[link.source.index]
            words, days = range(time.start or 0, time.end or 0), period(time.value)
            right[link.target.index] |= [
                (days is not None and anchor.value == days.value)
                or any(document.times[n].start in words for n in anchor.times)
                for anchor in found
            ]
    return Dates(_table(document, text.tree, found), right) if found else None


def of_other_genres(corpora):
    for raw, own in sheets.for_calibration(corpora):
        yield from _labelled(Pipeline(SYNTAX)(raw), own)


def _labelled(parsed, own):
    tokens = parsed.tokens
    kinds = {x: kind for x, kind in zip(own["events"], own["kinds"], strict=True) if kind != "X"}
    document, found = _dated(parsed, [Event(x, tokens.end[tokens.at(x)]) for x in kinds])
    if not found:
        return
    given, right = events.days(document, own), np.zeros((len(kinds), len(found)), dtype=bool)
    for row, start in enumerate(kinds):
        for column, anchor in enumerate(found if start in given else ()):
            times = (document.times[number] for number in anchor.times)
            right[row, column] = any(
                x is given[start] if given[start] else x.creation for x in times
            )
    facts = np.isin([*kinds.values()], ["A", "U"])  # no others were dated
    yield Dates(_table(document, Tree(document), found)[facts], right[facts])


def _dated(parsed, marked):
    """A parsed text with the spans of some events, its times, and the anchors among those."""
    spans = [Event(event.start, event.end) for event in marked]
    document = replace(parsed, events=spans, layers=parsed.layers | {"events": GOLD})
    Pipeline(("event_times",))(document)
    return document, anchors.candidates(document, spans) if spans else []


def _table(document, tree, found):
    mentions = Mentions(document, tree, document.events)
    return anchors.table(document, mentions, document.events, found)[0]


def train(esc, others):
    rows = [
        (features.reshape(right.size, -1), right.ravel(), np.full(right.size, weight))
        for own, weight in ((esc, 1), (others, _OTHERS))
        for features, right in own
        if right.size
    ]
    return fit(*map(np.concatenate, zip(*rows, strict=True)), decay=3, steps=800)
