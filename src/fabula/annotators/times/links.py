"""Time links as ESC has them: an event's anchor, whether it is past, and the order of events."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np
from msgspec.structs import replace
from scipy.special import softmax

from fabula.annotators.entities.features import Array
from fabula.annotators.events import network, questions
from fabula.annotators.events.modality import FUTURE
from fabula.annotators.events.pairs import Mentions, passages, predict
from fabula.annotators.syntax.tree import Tree
from fabula.annotators.times import anchors, clauses, connectives, expressions
from fabula.document import Document, Node, TimeLink, period, weakest
from fabula.models import heads

_LEAST_FOR_ANCHOR, _LEAST_FOR_ORDER = 0.05, 0.7
_GUESS = (
    0.45  # the most for a date that the sentence gives to another event; half of them are wrong
)
_STATED = 0.9  # the least for a date or an order that a sentence states in so many words
_VERBS = 2  # a verb is ordered with so many after it, if they are in its sentence or the next


def annotate(document: Document, tree: Tree) -> None:
    if not document.layers.get("times", "fabula").startswith("fabula"):
        _complete_times(document, tree)
    document.time_links = []
    stated = connectives.stated_orders(document, tree)
    for passage in passages(document, lambda event: not event.minor):
        mentions = Mentions(document, tree, [document.events[n] for n in passage])
        anchored = list(_anchors(document, mentions, passage))
        document.time_links += anchored
        document.time_links += _tenses(document, mentions, passage, anchored)
        document.time_links += [
            link
            for link in _orders(document, mentions, passage)
            if stated.isdisjoint(permutations((link.source.index, link.target.index)))
        ]
    for pair in sorted(stated):
        events = [document.events[number] for number in pair]
        if not any(event.negated for event in events):
            early, late = (Node("events", number) for number in pair)
            link = TimeLink(early, late, "BEFORE", modality=weakest(*events), score=_STATED)
            document.time_links.append(link)


def order_scores(tree: Tree, first: Array, second: Array) -> Array:
    """For two words, the chances that the first starts before, after, with it, or vaguely."""
    asked = questions.about_events(tree, first, second)
    return softmax(heads.scores("order", network.word_states(tree), asked), axis=1)


def _anchors(document: Document, mentions: Mentions, passage: list[int]) -> Iterator[TimeLink]:
    events = [document.events[n] for n in passage]
    if found := anchors.candidates(document, events):
        table, nearest, aside = anchors.table(document, mentions, events, found)
        scores = predict("anchors", table.reshape(-1, table.shape[-1])).reshape(nearest.shape)
        scores /= np.maximum(scores.sum(axis=1, keepdims=True), 1)
        written, periods = clauses.day_written(document), [period(x.value) for x in found]
        for row, event in enumerate(events):
            judged = replace(event, modality=event.stance)
            possible = [not days or clauses.is_possible(judged, days, written) for days in periods]
            best = int((scores[row] * possible).argmax())
            time, most = int(nearest[row, best]), _GUESS if aside[row, best] else 1
            score = min(float(scores[row, best]) * possible[best], most)
            if event.time is not None:
                time, score = event.time, max(score, _STATED)
            if score >= _LEAST_FOR_ANCHOR:
                ends = Node("times", time), Node("events", passage[row])
                yield TimeLink(*ends, "CONTAINS", modality=weakest(event), score=round(score, 3))


def _tenses(
    document: Document, mentions: Mentions, passage: list[int], anchored: list[TimeLink]
) -> Iterator[TimeLink]:
    """The article's date comes after a past verb and before a future one, unless it holds them."""
    written = next((n for n, time in enumerate(document.times) if time.creation), None)
    if written is None:
        return
    day = period(document.times[written].value)
    values = {x.target.index: period(document.times[x.source.index].value) for x in anchored}
    for number, head in zip(passage, mentions.heads.tolist(), strict=True):
        event, tree = document.events[number], mentions.tree
        if tree.is_verb(head) and values.get(number) != day:
            tense, unreal = clauses.tense(tree, head), event.stance == "HYPOTHETICAL"
            ends = Node("times", written), Node("events", number)
            if tense == "past" and tree.tag[head] in ("VBD", "VBN") and not unreal:
                yield TimeLink(*ends, "AFTER", modality=weakest(event))
            elif tense == "future" and not FUTURE.isdisjoint(tree.helpers(head)):
                yield TimeLink(*ends, "BEFORE", modality=weakest(event))


def _orders(document: Document, mentions: Mentions, passage: list[int]) -> Iterator[TimeLink]:
    """Only what really happened and is told by a verb, since MATRES orders nothing else."""
    events = [document.events[n] for n in passage]
    verbs = [
        row
        for row, event in enumerate(events)
        if mentions.tree.is_verb(mentions.heads[row])
        and event.stance in ("ACTUAL", "UNCERTAIN", None)
        and not event.negated
    ]
    ends = [
        (one, other)
        for place, one in enumerate(verbs)
        for other in verbs[place + 1 : place + 1 + _VERBS]
        if mentions.sentence[other] - mentions.sentence[one] <= 1
    ]
    if not ends:
        return
    orders = order_scores(mentions.tree, *mentions.heads[np.array(ends).T])
    for pair, scores in zip(ends, orders[:, :2], strict=True):
        if (score := round(float(scores.max()), 3)) >= _LEAST_FOR_ORDER:
            early, late = pair if scores[0] > scores[1] else pair[::-1]
            nodes = Node("events", passage[early]), Node("events", passage[late])
            yield TimeLink(
                *nodes, "BEFORE", "TEMPORAL", weakest(events[early], events[late]), score
            )


def _complete_times(document: Document, tree: Tree) -> None:
    """ECB+ marks times but gives them no values, and names no creation time."""
    found = expressions.find(document, tree)
    ends = {offset: time for time in found for offset in range(time.start or 0, time.end or 0)}
    for time in document.times:
        within = (ends[n] for n in range(time.start or 0, time.end or 0) if n in ends)
        if time.value is None and (match := next(within, None)):
            time.value = match.value
    if not any(time.creation for time in document.times):
        for time in (time for time in found if time.creation):
            time.start = time.end = None
            document.times.append(time)
