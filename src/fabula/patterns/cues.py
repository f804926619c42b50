"""What one document says of which of two events starts first.

Each cue is in log-odds that the first event of a meeting is the earlier, and the cues add up. The
weights are rounded from logistic regressions; `benchmarks/order.py cues` scores each cue.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fabula.annotators import dateline, plot_links, reader, time_links, times
from fabula.annotators.anchors import ANOTHER_TIME
from fabula.annotators.mentions import head_of
from fabula.annotators.modality import modality
from fabula.annotators.pairs import Mentions, chain, network_scores
from fabula.annotators.tree import Tree
from fabula.patterns.digest import Digest
from fabula.patterns.meetings import Meeting
from fabula.storylines.relations import Period, period

# For two events in one sentence, in neighbouring ones, and further apart.
_TEXT = (1.2, 0.5, 0.25)
_ORDER_MODEL = (0.6, 0.3, 0.1)
_PLOT_MODEL = (0.2, 0.7, 0.7)  # it knows what usually leads to what, however far apart the words

_OWN_DATE, _SENTENCE_DATE = 2.0, 0.8
_PAST_PERFECT, _PERFECT, _AHEAD, _CONNECTIVE = -0.6, 0.4, 0.7, 2.0
_CONNECTIVES = {"after": -1, "since": -1, "once": -1, "before": 1, "until": 1}
# An article opens with its latest event, and what it dates further back is background.
_OPENING, _RECENT, _BACKGROUND = (1.0, 0.4), 1.2, -0.5
_WEEK = 7
_UNDATED = "2099-06-15"  # "yesterday" comes after any year that an undated text looks back on
_SUREST = 4.0  # log-odds; no model is trusted further
_NEIGHBOURS = np.log1p([25, 3, 1])  # tokens, events and sentences between typical neighbours


class Cues(NamedTuple):
    text: float = 0  # which is told first
    dates: float = 0
    tense: float = 0  # with aspect, and "before" and "after"
    news: float = 0  # which is the article's news, and which its background
    order_model: float = 0
    plot_model: float = 0
    given: float = 0  # a link that came with the input; the other cues are then 0


class Reading(NamedTuple):
    """What the models make of a meeting."""

    order: float
    plot: float
    link: float | None  # the probability of a plot link; None if the events are far apart


class _Moment(NamedTuple):
    date: Period | None
    sentence_date: Period | None
    tense: float
    connective: float
    recency: float


def plain(digest: Digest, meetings: Sequence[Meeting], text: str, date: str | None) -> list[Cues]:
    """The cues that need only the parse. They cost a seventh of what the models do."""
    written = date or next((line.value for line in dateline.find(text)), None)
    events = {event for meeting in meetings for event in meeting.events}
    moments = _moments(digest, events, written)
    found = []
    for meeting in meetings:
        one, other = (moments[event] for event in meeting.events)
        dates = _OWN_DATE * precedence(one.date, other.date)
        tense, news = other.tense - one.tense, other.recency - one.recency
        if _band(meeting):
            dates = dates or _SENTENCE_DATE * precedence(one.sentence_date, other.sentence_date)
            opening = [_OPENING[n] if n < len(_OPENING) else 0 for n in meeting.sentences]
            news += opening[1] - opening[0]
        else:
            tense += other.connective - one.connective
        found.append(Cues(_TEXT[_band(meeting)] * _told(meeting), dates, tense, news))
    return found


def precedence(one: Period | None, other: Period | None) -> int:
    """1 if the first period ends before the second starts, -1 if the reverse, and otherwise 0."""
    return (one.last < other.first) - (other.last < one.first) if one and other else 0


def modelled(digest: Digest, meetings: Sequence[Meeting]) -> list[Reading]:
    """The models are shown sentences that lie apart as if they were neighbours."""
    tree, mentions = digest.tree, Mentions(digest.document, digest.tree, digest.document.events)
    ends = np.array([sorted(digest.places[event] for event in m.events) for m in meetings])
    near = np.array([meeting.near for meeting in meetings])
    pairs = mentions.pairs(*ends.T)
    pairs.numbers[~near, : len(_NEIGHBOURS)] = _NEIGHBOURS
    table, (links, orders, _) = pairs.table(), network_scores(tree, pairs, None)
    orders = time_links.with_trees(orders, table)
    odds = plot_links.log_odds(orders[:, 0], orders[:, 1]), plot_links.log_odds(*links.T[1:])
    reported = [reader.CLASSES.index(name) for name in plot_links.UNLINKED]
    in_plot = ~np.isin(reader.read(tree, None).classes[mentions.heads[ends]], reported).any(axis=1)
    linked = plot_links.first_pass(links, table, near, None) * in_plot
    columns = np.column_stack([*np.clip(odds, -_SUREST, _SUREST), linked]).tolist()
    return [
        Reading(order * _told(meeting), plot * _told(meeting), link if meeting.near else None)
        for meeting, (order, plot, link) in zip(meetings, columns, strict=True)
    ]


def with_models(cues: Cues, reading: Reading, meeting: Meeting) -> Cues:
    """Within a sentence the order model has weighed word order and tense, which then count half."""
    band = _band(meeting)
    share = 1 if band else 0.5
    return cues._replace(
        text=share * cues.text,
        tense=share * cues.tense,
        order_model=_ORDER_MODEL[band] * reading.order,
        plot_model=_PLOT_MODEL[band] * reading.plot,
    )


def _band(meeting: Meeting) -> int:
    return min(abs(meeting.sentences[0] - meeting.sentences[1]), 2)


def _told(meeting: Meeting) -> int:
    return 1 if meeting.events[0] < meeting.events[1] else -1


def _moments(digest: Digest, events: set[int], written: str | None) -> dict[int, _Moment]:
    tree, today = digest.tree, period(times.day_of(written) or _UNDATED)
    digest.document.date = times.day_of(written) or _UNDATED
    of_verbs, of_sentences = _dates(digest)
    moments = {}
    for event in events:
        verb = digest.head(event)
        tense, date = times.tense(tree, verb), of_verbs.get(verb)
        dates = date, of_sentences.get(tree.sentence[verb])
        recency = 0.0
        if date and today and tense == "past":
            recency = _RECENT if date.first >= today.first - _WEEK else _BACKGROUND
        elif not times.day_of(written) and tense == "future":
            dates = None, None  # a year ahead of the text may well be before `_UNDATED`
        connective = _CONNECTIVE * _CONNECTIVES.get(tree.marker(verb) or "", 0)
        moments[event] = _Moment(*dates, _lateness(tree, verb, tense), connective, recency)
    return moments


def _dates(digest: Digest) -> tuple[dict[int, Period], dict[int, Period]]:
    """The first date of each verb's own clause, and of each sentence."""
    of_verbs: dict[int, Period] = {}
    of_sentences: dict[int, Period] = {}
    tree = digest.tree
    for time in times.find(digest.document, tree):
        if time.start is not None and not time.creation and (days := period(time.value)):
            head = head_of(tree, digest.document.tokens.within(time.start, time.end or 0))
            of_sentences.setdefault(tree.sentence[head], days)
            stops = (t for t in chain(tree, head) if tree.is_verb(t) or _is_aside(tree, t))
            of_verbs.setdefault(next(stops, head), days)
    return of_verbs, of_sentences


def _is_aside(tree: Tree, token: int) -> bool:
    """In "died after a fall in May", May is not the date of the death."""
    return tree.marker(token) in ANOTHER_TIME


def _lateness(tree: Tree, verb: int, tense: str) -> float:
    helpers = reader.auxiliaries(tree, verb).split()
    if tense == "future" or "to" in helpers or modality(tree, verb) == "HYPOTHETICAL":
        return _AHEAD
    if "had" in helpers:
        return _PAST_PERFECT
    return _PERFECT if {"has", "have"} & {*helpers} else 0
