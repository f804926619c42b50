"""Which event leads to which.

Most links between sentences repeat one that some sentence states, with other mentions of the same
two events. So a first pass scores each pair for a link and for coreference, and a second sees what
is said of all the mentions of the two.
"""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import softmax

from fabula.annotators.entities.features import Array
from fabula.annotators.events.pairs import Mentions, Pairs, network_scores, passages, predict
from fabula.annotators.syntax.tree import Tree
from fabula.annotators.times.connectives import stated_orders
from fabula.document import Document, Event, PlotLink, weakest
from fabula.models import heads

UNLINKED = ("REPORTING", "ASPECTUAL", "CAUSATIVE", "PERCEPTION")
"""The classes of events that ESC's guidelines leave out of the plot."""
THRESHOLD = 0.23  # the F1 of calibrated scores is highest with a threshold of half that F1
LEAST_STATED = 0.2  # likewise
_NEAR, _LEAD = 16, 8  # an event is paired with so many before it, and with the first of a passage


class Weighed(NamedTuple):
    """Two events, the earlier in the text first."""

    first: int
    second: int
    score: float  # the probability that one leads to the other
    forward: bool  # the first is then the cause
    stated: list[float]  # those that the text gives the first as the cause, or the second


def annotate(document: Document, tree: Tree) -> None:
    document.plot_links = []
    orders = stated_orders(document, tree)
    for first, second, score, forward, stated in scores(document, tree):
        if score >= THRESHOLD or max(stated) >= LEAST_STATED:
            forward = stated[0] > stated[1] if max(stated) >= LEAST_STATED else forward
            forward = (first, second) in orders or (forward and (second, first) not in orders)
            cause, effect = (first, second) if forward else (second, first)
            modality = weakest(document.events[cause], document.events[effect])
            label: Literal["PRECONDITION", "FALLING_ACTION"]
            label = "PRECONDITION" if forward else "FALLING_ACTION"
            chances = round(max(score, *stated), 3), round(stated[not forward], 3)
            document.plot_links.append(PlotLink(cause, effect, label, modality, *chances))


def scores(document: Document, tree: Tree) -> list[Weighed]:
    """Of each candidate pair."""
    found: list[Weighed] = []
    for passage in (np.array(run) for run in passages(document, in_plot) if len(run) > 1):
        mentions = Mentions(document, tree, [document.events[n] for n in passage])
        first, second = candidates(len(passage))
        pairs = mentions.pairs(first, second)
        links, same = network_scores(tree, pairs)
        rows = second_pass(mentions.sentence, pairs, links, same[:, 1])
        score, forward = map(predict, ("spread", "direction"), rows)
        stated = softmax(heads.labels("cause", pairs.hidden), axis=1)[:, 1:]
        columns = (passage[first], passage[second], score, forward > 0.5, stated)
        found += map(Weighed, *(column.tolist() for column in columns))
    return found


def second_pass(sentence: Array, pairs: Pairs, links: Array, same: Array) -> tuple[Array, Array]:
    """The rows from which each link is judged, and those for its direction."""
    first, second = candidates(len(sentence))
    apart, linked = sentence[second] - sentence[first], 1 - links[:, 0]
    causes, orders = (softmax(heads.labels(x, pairs.hidden), axis=1) for x in ("cause", "order"))
    ones = softmax(heads.labels("same", pairs.hidden), axis=1)
    odds = [log_odds(1 - x[:, 0], x[:, 0]) for x in (links, causes, ones)]
    context = spread(sentence, first, second, same, linked * (apart < 2))
    # A cause starts before its effect, so what MATRES taught of order is evidence too.
    ways = [log_odds(*x.T) for x in (links[:, 1:], causes[:, 1:], orders[:, :2])]
    ways += [way * (apart == 0) for way in ways]
    agreed = (np.arcsinh(_agreed(first, second, same, np.tanh(way / 3))) for way in ways)
    return (
        np.column_stack([np.sqrt(context), *odds, pairs.numbers]),
        np.column_stack([*ways, *agreed, apart == 0]),
    )


def log_odds(one: Array, other: Array) -> Array:
    return np.log((one + 1e-5) / (other + 1e-5))


def in_plot(event: Event) -> bool:
    return not event.minor and event.label not in UNLINKED


def candidates(count: int) -> tuple[Array, Array]:
    first, second = np.triu_indices(count, 1)
    kept = (second - first <= _NEAR) | (first < _LEAD)
    return first[kept], second[kept]


def spread(sentence: Array, first: Array, second: Array, same: Array, linked: Array) -> Array:
    """For each pair, what the first pass says of it and of the other mentions of its events."""
    chains = _square(first, second, same, len(sentence)) + np.eye(len(sentence), dtype=np.float32)
    chains = np.maximum(chains, 0.8 * _best_path(chains, chains))
    links = _square(first, second, linked, len(sentence))
    together = (sentence[:, None] == sentence).astype(np.float32)
    stated, shares = links * together, chains / chains.sum(axis=1, keepdims=True)
    meetings = chains @ (together - np.eye(len(sentence))) @ chains
    one_step = _best_path(chains, stated)
    squares = (
        *(chains, links, one_step, one_step.T, _best_path(one_step, chains)),
        *(chains @ stated @ chains, meetings, chains @ stated @ chains / (meetings + 0.1)),
        *(shares @ links @ shares.T, _best_path(_best_path(chains, links - stated), chains)),
        _best_path(stated, stated),
    )
    each = np.column_stack([chains.sum(axis=1), stated.sum(axis=1), one_step.max(axis=1)])
    each = np.column_stack([each, shares @ each[:, 1], chains[:, :2].max(axis=1)])
    ends = np.stack([each[first], each[second]])
    columns = [square[first, second] for square in squares]
    return np.column_stack([*columns, ends.min(axis=0), ends.max(axis=0)])


def _agreed(first: Array, second: Array, same: Array, forward: Array) -> Array:
    """The direction of each pair, with a vote for the other mentions of the same two events."""
    count = second.max() + 1
    chains = _square(first, second, same, count) + np.eye(count)
    votes = np.zeros((count, count))
    votes[first, second], votes[second, first] = forward, -forward
    return (chains @ votes @ chains)[first, second]


def _square(first: Array, second: Array, values: Array, count: int) -> Array:
    square = np.zeros((count, count), np.float32)
    square[first, second] = square[second, first] = values
    return square


def _best_path(one: Array, other: Array) -> Array:
    """The product of two matrices, with the maximum in place of the sum."""
    return (one[:, :, None] * other).max(axis=1)
