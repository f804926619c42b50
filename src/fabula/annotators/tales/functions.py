"""Propp's function for each narrated event, decoded as a sequence, and whether his scheme fits."""

from math import log

import numpy as np

from fabula.annotators.tales import happenings
from fabula.annotators.tales.context import context_of, unit
from fabula.annotators.tales.linear import Array, Models, Rows, load, sigmoid, softmax
from fabula.annotators.tree import Tree
from fabula.document import Document, Function
from fabula.document.propp import NAMES, POOR_FIT

SYMBOLS = [symbol for symbol in NAMES if symbol != "alpha"]
"""The model's outputs are "no function" and then these."""
LIKELY = 0.2  # a function is one event in ten, so this is far above chance
CALIBRATION = 0.6  # on held-out tales, how often the decoder is right, over how often it expects
ORDER_WEIGHT = 0.5  # the scores know an event's place in the tale, so the order is not all news


def annotate(document: Document, tree: Tree, models: Models | None = None) -> None:
    """A text that fits Propp's scheme poorly is given no functions."""
    models = models or load()
    numbers, described = happenings.rows(document, tree)
    decoded = decode(models.functions(described), models.order)
    fit = float(sigmoid(models.fit(fit_rows(document, tree, decoded)))[0, 0]) if numbers else 0.0
    document.fit, document.functions = round(fit, 3), []
    if document.fit < POOR_FIT:
        return
    for number, shares in zip(numbers, decoded, strict=True):
        if shares.max() > LIKELY:
            event, symbol = document.events[number], SYMBOLS[shares.argmax()]
            confidence = round(CALIBRATION * float(shares.max()), 3)
            function = Function(event.start, event.end, symbol, confidence=confidence)
            function.events = [number]
            document.functions.append(function)


def decode(scores: Array, order: Array, weight: float = ORDER_WEIGHT) -> Array:
    """The probability of each function for each event, given all of them (forward-backward).

    The hidden state is the last function so far, which an event with no function leaves as it
    was. The last row of `order` is for the start. Any function may follow any, so a tale may
    repeat one or begin a second move, at the price that `order` sets.
    """
    shares = softmax(scores.astype(np.float64))
    idle, active = shares[:, 0], shares[:, 1:]
    steps = (order / order.mean(axis=0)) ** weight
    steps /= (steps @ order.mean(axis=0))[:, None]  # no state may gain by being stayed in
    entering = np.zeros_like(active)
    state = np.eye(len(order))[-1]
    before = np.zeros((len(scores), len(order)))
    for n in range(len(scores)):
        before[n], entering[n] = state, state @ steps * active[n]
        state = state * idle[n]
        state[:-1] += entering[n]
        state /= state.sum()
    rest = np.ones(len(order))
    for n in reversed(range(len(scores))):
        earlier = rest * idle[n] + steps @ (active[n] * rest[:-1])
        entering[n] *= rest[:-1] / (before[n] @ earlier)
        rest = earlier / earlier.sum()
    return entering


def fit_rows(document: Document, tree: Tree, decoded: Array) -> Rows:
    """One row for the whole text: its expected number of functions, its cast and its subject."""
    context = context_of(document, tree)
    narrated = [head for head in context.heads.values() if context.quote[head] < 0]
    roles = sorted({persona.role for persona in document.personae})
    vectors = context.sentences.sum(axis=0), context.vectors(narrated).sum(axis=0)
    count = 2 * log(1 + decoded.sum())
    return Rows([roles], np.concatenate([[count], *map(unit, vectors)], dtype=np.float32)[None])
