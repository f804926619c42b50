"""The homogeneity score: how much of a held-out document other documents let one foresee.

Each event is guessed from the one before it, with `GUESSES` guesses, by a guesser that has seen
`SAMPLE` events of other documents. Both numbers are the same for every category, so more text
makes the score more exact but not higher. benchmarks/validity.py compares it with other measures.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import stdtrit

from fabula.schemas.settings import PAPER_STOP_VERBS
from fabula.schemas.table import Array, EventTable, owners, starts_of

GUESSES = 10
SAMPLE = 200
FULL_VOTE = 5  # events that give a document its whole weight in the score
FOLDS = 10
PASSES = 200  # times that each document is held out
RESAMPLES, RESAMPLE_PASSES = 200, 4

# The other folds must hold a full sample, and a few long documents must not supply it alone.
MIN_EVENTS, MOST_FROM_ONE = 250, 25

kernel = njit(cache=True, nogil=True)


class Steps(NamedTuple):
    """What is to be guessed. Document `d` owns `starts[d]:starts[d + 1]` of the other arrays."""

    cue: Array  # the verb before; a number of its own for the first event of a document
    verb: Array
    event: Array  # its place among the table's events
    starts: Array

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    @property
    def votes(self) -> Array:
        return votes(self.lengths)

    @property
    def usable(self) -> int:
        """The events that count toward `MIN_EVENTS`."""
        return int(np.minimum(self.lengths, MOST_FROM_ONE).sum())


def votes(lengths: Array) -> Array:
    """The weight of each document. A book has no more than an article, and a caption less."""
    return np.minimum(lengths, FULL_VOTE)


def steps_of(table: EventTable) -> Steps:
    """The events of each document in text order.

    The paper's stop verbs are left out whatever the settings, so that all runs share one scale.
    """
    stopped = [table.verb_numbers[v] for v in PAPER_STOP_VERBS if v in table.verb_numbers]
    event = np.flatnonzero(~np.isin(table.events["verb"], stopped))
    verb, document = table.events["verb"][event], owners(table.event_starts)[event]
    cue = np.roll(verb, 1)
    cue[np.diff(document, prepend=-1) != 0] = len(table.verbs)
    return Steps(cue, verb, event, starts_of(np.bincount(document, minlength=len(table))))


def foreseen(steps: Steps, seed: int = 0) -> Array:
    """For each step, how often it is among the guesses when its document is held out."""
    return _foreseen(steps, np.flatnonzero(steps.lengths), PASSES, np.random.default_rng(seed))


def typicality(steps: Steps, rates: Array) -> Array:
    """For each document, the share of its events that are foreseen; 0 if it has none."""
    sums = np.bincount(owners(steps.starts), rates, len(steps.lengths))
    return sums / np.maximum(steps.lengths, 1)


def score(steps: Steps, rates: Array) -> float:
    """The weighted mean of typicality."""
    return float(np.average(typicality(steps, rates), weights=steps.votes))


def interval(estimate: float, margin: float) -> tuple[float, float]:
    return max(estimate - margin, 0.0), min(estimate + margin, 1.0)


def margin(steps: Steps, seed: int = 0) -> float:
    """Half of a 95% interval, from resampling documents both as guessed and as learned from."""
    random = np.random.default_rng([seed, 1])
    documents = np.flatnonzero(steps.lengths)
    scores = []
    for _ in range(RESAMPLES):
        drawn = random.choice(documents, len(documents))
        values = typicality(steps, _foreseen(steps, drawn, RESAMPLE_PASSES, random))
        scores.append(np.average(values[drawn], weights=steps.votes[drawn]))
    return float(stdtrit(len(documents) - 1, 0.975) * np.std(scores, ddof=1))


@kernel
def _foreseen(steps: Steps, documents: Array, passes: int, random: np.random.Generator) -> Array:
    """Cross-validate `passes` times. The copies of a resampled document share a fold."""
    hits = np.zeros(len(steps.verb))
    distinct, documents = np.unique(documents), documents.copy()
    order = np.arange(len(steps.verb))
    fold = np.zeros(len(steps.starts) - 1, np.int64)
    words = max(steps.cue.max(), steps.verb.max()) + 1
    for _ in range(passes):
        for place in range(len(distinct)):
            fold[_draw(distinct, place, len(distinct), random)] = place % FOLDS
        for held_out in range(FOLDS):
            sample = _sample(steps.starts, documents, fold != held_out, order, random)
            row, column, guessed = _guesses(steps.cue[sample], steps.verb[sample], words)
            for d in distinct[held_out::FOLDS]:
                for i in range(steps.starts[d], steps.starts[d + 1]):
                    hits[i] += guessed[row[steps.cue[i]], column[steps.verb[i]]]
    return hits / passes


@kernel
def _draw(items: Array, place: int, end: int, random: np.random.Generator) -> int:
    """One step of a shuffle: move a random one of `items[place:end]` to `place`, and return it."""
    other = place + int(random.random() * (end - place))
    items[place], items[other] = items[other], items[place]
    return items[place]


@kernel
def _sample(
    starts: Array, documents: Array, allowed: Array, order: Array, random: np.random.Generator
) -> Array:
    """Up to `SAMPLE` different steps: a random one from each document in turn."""
    sample, size, before = np.empty(SAMPLE, np.int64), 0, -1
    unused = starts[:-1].copy()
    while before < size < SAMPLE:
        before = size
        for place in range(len(documents)):
            d = _draw(documents, place, len(documents), random)
            if allowed[d] and unused[d] < starts[d + 1]:
                sample[size] = _draw(order, unused[d], starts[d + 1], random)
                unused[d] += 1
                size += 1
                if size == SAMPLE:
                    break
    return sample[:size]


@kernel
def _guesses(cues: Array, verbs: Array, words: int) -> tuple[Array, Array, Array]:
    """`guessed[row[cue], column[verb]]`; row and column 0 are for what the sample lacks.

    A cue's guesses are the verbs that followed it most often, and then the commonest of all.
    Ties go to the commoner verb, and then to the one drawn first.
    """
    row, column = np.zeros(words, np.int16), np.zeros(words, np.int16)
    rows = columns = 1
    for verb in verbs:
        column[verb] += 1
    drawn = np.arange(len(verbs))
    common = verbs[_falling(drawn, column[verbs])]
    column[:] = 0
    for i in range(len(verbs)):
        if not row[cues[i]]:
            row[cues[i]], rows = rows, rows + 1
        if not column[common[i]]:
            column[common[i]], columns = columns, columns + 1
    r, c = row[cues], column[verbs]
    followed = np.zeros((rows, columns), np.int16)
    for i in range(len(r)):
        followed[r[i], c[i]] += 1
    often = np.empty(len(r), np.int16)
    for i in range(len(r)):
        often[i] = followed[r[i], c[i]]

    guessed, left = np.zeros((rows, columns), np.bool_), np.full(rows, GUESSES)
    for i in _falling(_falling(drawn, np.int16(columns) - c), often):
        if left[r[i]] and not guessed[r[i], c[i]]:
            guessed[r[i], c[i]] = True
            left[r[i]] -= 1
    for cue in range(rows):
        for verb in range(1, min(columns, GUESSES + 1)):
            if left[cue] and not guessed[cue, verb]:
                guessed[cue, verb] = True
                left[cue] -= 1
    return row, column, guessed


@kernel
def _falling(order: Array, keys: Array) -> Array:
    """`order`, sorted stably by falling key. The keys are small, so counting beats comparing."""
    ends = np.zeros(keys.max() + 1, np.int64)
    for key in keys:
        ends[key] += 1
    for key in range(len(ends) - 1, 0, -1):
        ends[key - 1] += ends[key]
    result = np.empty_like(order)
    for item in order[::-1]:
        ends[keys[item]] -= 1
        result[ends[keys[item]]] = item
    return result
