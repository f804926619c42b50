"""The day, or else the month or year, in which an event happened.

Few events stand beside a date. The rest take theirs from the sentences around them, from other
mentions of the same event, or from the article's own date, and a small network weighs all three.
"""

from bisect import bisect_left
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from fabula.annotators.entities.features import Array
from fabula.annotators.entities.mentions import head_of
from fabula.annotators.events import factuality, network, questions
from fabula.annotators.events.pairs import Mentions
from fabula.annotators.events.questions import chain, path
from fabula.annotators.syntax.tree import Tree
from fabula.annotators.times.clauses import ASIDES, tense
from fabula.annotators.times.expressions import day_of
from fabula.document import Document, Event, Time, period
from fabula.models import heads
from fabula.models.heads import code

_COLUMNS = 160  # over which the codes of an event and its path to a time are spread
_SOME_DAY = "XXXX-XX-XX"
_REACH = 300  # characters before and after a passage in which a time may anchor its events
_ASIDE, _FAR = 4, 30  # in steps through the parse: past one of those words; another sentence


class Anchor(NamedTuple):
    """A day or a longer period, and the times of a document that name it or fall in that day."""

    value: str
    times: list[int]


def candidates(document: Document, events: list[Event]) -> list[Anchor]:
    found: dict[str, Anchor] = {}
    low, high = events[0].start - _REACH, events[-1].end + _REACH
    for number, time in enumerate(document.times):
        near = time.start is not None and low <= time.start <= high
        if near and time.value is None and time.label in ("DATE", "TIME"):
            # An unresolved "Monday" competes too, or its events would go to some other date.
            words = document.text[time.start : time.end].lower()
            found.setdefault(words, Anchor(_SOME_DAY, [])).times.append(number)
        elif (near or time.creation) and (days := period(time.value)):
            found.setdefault(days.value, Anchor(days.value, [])).times.append(number)
    return list(found.values())


def holding(tree: Tree, events: list[int], times: list[int]) -> tuple[Array, Array]:
    """For the head words of each event and time, the probability that it is the event's reference
    time, and that the event plainly lies within it."""
    near = [[questions.in_reach(tree, event, time) for time in times] for event in events]
    tied, within = np.zeros((2, len(events), len(times)))
    rows, columns = np.reshape(near, tied.shape).nonzero()
    asked = questions.about_times(tree, np.take(events, rows), np.take(times, columns))
    hidden = heads.hidden("time", network.word_states(tree), asked)
    for chances, output in ((tied, "holds"), (within, "within")):
        chances[rows, columns] = expit(heads.labels(output, hidden) @ [-1, 1])
    return tied / np.maximum(tied.sum(axis=1, keepdims=True), 1), within


def table(
    document: Document, mentions: Mentions, events: list[Event], anchors: list[Anchor]
) -> tuple[Array, Array, Array]:
    """For each event and anchor: features, the time that names it nearest, and whether the
    sentence gives that time to something else, as "riots on Monday after the shooting" does."""
    tree = mentions.tree
    written = next((day_of(time.value) for time in document.times if time.creation), None)
    seen = [_seen(document, mentions, anchor) for anchor in anchors]
    codes, nearness, times, held = (np.stack(column, axis=1) for column in zip(*seen, strict=True))
    steps = nearness[..., 0]
    closeness = np.where(steps < _FAR, 2 / (2 + steps), 0)
    closeness = closeness * np.where(closeness < closeness.max(axis=1, keepdims=True), 0.5, 1)
    others = 1 - np.eye(len(events))
    likeness = mentions.likeness[..., [0, 2, 3, 6]].clip(0) ** 3 * others[..., None]
    votes = likeness[:, :, None] * closeness[None, :, :, None]  # event, voter, anchor, likeness
    asked, states = (
        factuality.about(tree, mentions.heads.tolist(), events),
        network.word_states(tree),
    )
    hidden = heads.hidden("event", states, asked)
    dating, facts = (softmax(heads.labels(x, hidden), axis=1) for x in ("dating", "factuality"))
    published = [any(document.times[n].creation for n in anchor.times) for anchor in anchors]
    stated = [[event.time in anchor.times for anchor in anchors] for event in events]
    held = np.dstack([held, np.outer(dating[:, 1], published), stated])
    heard = np.einsum("evl,vak->ealk", likeness, held).reshape(*held.shape[:2], -1)
    own_say = np.dstack([held, np.log(held + 1e-3)])
    evidence = np.concatenate([-nearness, votes.max(axis=1), votes.sum(axis=1), heard, own_say], -1)
    # How far each anchor is ahead of its best rival.
    ranked = np.sort(np.pad(evidence, ((0, 0), (1, 0), (0, 0)), constant_values=-_FAR), axis=1)
    lead = evidence - np.where(evidence == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])
    own = np.array([_of_anchor(document, anchor, written) for anchor in anchors], dtype=float)
    days = np.array([len(anchor.value) == len(_SOME_DAY) for anchor in anchors])
    told = days & (own[:, 0] > 0)
    own = np.column_stack([own, np.cumsum(told) * told, closeness.sum(axis=0)])
    own = np.column_stack(
        [own, np.full(len(own), told.sum()), own[:, 0] - own[told, 0].max(initial=0)]
    )
    tenses = [("past", "present", "future").index(tense(tree, head)) for head in mentions.heads]
    kinds = np.array([[*map(code, questions.traits(tree, head))] for head in mentions.heads])
    numbers = [np.eye(3)[tenses], held.sum(axis=1), mentions.numbers]
    numbers += [dating, facts]
    shape = len(events), len(anchors), 1
    ones = np.ones(shape)
    marks = np.zeros((*shape[:2], _COLUMNS))
    for some in (kinds[:, None] * ones, codes):
        np.put_along_axis(marks, some.astype(int) % _COLUMNS, 1, axis=-1)
    sizes = np.column_stack(numbers)[:, None] * ones, own * ones, evidence, lead
    columns = [marks, *map(np.arcsinh, sizes)]
    aside = (steps >= _ASIDE) & (steps < _FAR)
    return np.concatenate(columns, axis=-1, dtype=np.float32), times, aside


def _of_anchor(document: Document, anchor: Anchor, written: str | None) -> list[float]:
    times = [document.times[number] for number in anchor.times]
    told = [time for time in times if time.start is not None and not time.creation]
    age = None
    with suppress(ValueError):  # either is no day
        age = (
            date.fromisoformat(written or "") - date.fromisoformat(day_of(anchor.value) or "")
        ).days
    words = " ".join(document.text[time.start : time.end] for time in told).lower()
    clocks = sum(time.label == "TIME" for time in told)
    ages = [age or 0, age is None, age == 0, age in (1, 2), (age or 0) < 0]
    return [len(told), len(told) < len(times), len(anchor.value), *ages, clocks, "day" in words]


def _seen(document: Document, mentions: Mentions, anchor: Anchor) -> tuple[Array, ...]:
    """How an anchor's mentions lie to each event: codes, distances, the nearest, and `holding`."""
    tree, count = mentions.tree, len(mentions)
    named = {
        head: number
        for number in anchor.times
        if (head := _head(document, mentions, document.times[number])) is not None
    }
    order = sorted(named)
    codes, distances = np.zeros((count, 3)), np.full((count, 5), _FAR, dtype=float)
    times = np.full(count, anchor.times[0])
    for row, token in enumerate(mentions.heads.tolist() if order else ()):
        place, sentence = bisect_left(order, token), tree.sentence[token]
        for column, near in enumerate((order[:place][-1:], order[place : place + 1])):
            for head in near:
                distances[row, 2 + column] = min(abs(sentence - tree.sentence[head]), _FAR)
        nearest = min(order[max(place - 1, 0) : place + 1], key=lambda head: abs(head - token))
        distances[row, 4] = min(abs(nearest - token) / 4, _FAR)
        for head in order[max(place - 2, 0) : place + 2]:
            if tree.sentence[head] == sentence:
                above, below = chain(tree, token), chain(tree, head)
                *traits, up, down, _ = path(tree, above, below)
                steps = sum(_step(tree, passed) for passed in above[:up] + below[1:down])
                if steps < distances[row, 0]:
                    nearest, distances[row, :2] = head, (steps, down)
                    codes[row] = traits[1], traits[3], code(str(tree.marker(head)))
        times[row] = named[nearest]
    tied, within = holding(tree, mentions.heads.tolist(), order)
    return codes, distances, times, np.column_stack([tied.sum(1), within.max(1, initial=0)])


def _step(tree: Tree, token: int) -> float:
    """How far a date has to carry to pass between a word and its governor."""
    if tree.marker(token) in ASIDES:
        return _ASIDE
    return 2 if tree.relation[token] in ("relcl", "acl", "ccomp") else 0.5


def _head(document: Document, mentions: Mentions, time: Time) -> int | None:
    if time.start is None or time.end is None or time.creation:
        return None
    span = document.tokens.within(time.start, time.end)
    return head_of(mentions.tree, span) if span else None
