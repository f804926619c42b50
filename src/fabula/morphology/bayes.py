"""Best-first Bayesian model merging (Stolcke and Omohundro 1994), for any symbols.

A model's score is its log prior, which falls by `state_cost` with each state, plus the log
likelihood of the examples along their own paths. Probabilities are ratios of counts, and a state
emits each feature of a symbol independently.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from math import log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fabula.morphology.automaton import Automaton, Symbol

Array = NDArray[Any]
BATCH = 300  # states taken in at once, which keeps the time linear in the length of the examples


def search(
    model: Automaton[Symbol],
    features: Callable[[Symbol], Sequence[Hashable]] = lambda symbol: (symbol,),
    state_cost: float | None = None,
    lookahead: int = 5,
    among: Iterable[int] | None = None,
) -> None:
    """Take the best merge while that, or one of the next `lookahead`, improves the score.

    By default a state costs what the Bayesian information criterion asks for one parameter in
    each of its distributions. If `among` is given, only those states may merge.
    """
    waiting = sorted(model.emissions if among is None else among)
    symbols = {state: model.emissions[state] for state in waiting}
    if not waiting:
        return
    columns: dict[tuple[int, Hashable], int] = {}
    emitted = {
        state: [columns.setdefault(v, len(columns)) for s in found for v in enumerate(features(s))]
        for state, found in symbols.items()
    }
    if state_cost is None:
        visits = sum(map(len, symbols.values()))
        state_cost = (sum(map(len, emitted.values())) / visits + 1) * log(visits) / 2
    states: list[int] = []
    emissions = np.zeros((0, len(columns)))
    for start in range(0, len(waiting), BATCH):
        new = waiting[start : start + BATCH]
        rows = [np.bincount(emitted[state], minlength=len(columns)) for state in new]
        states, emissions = states + new, np.vstack([emissions, *rows])
        for kept, gone in _merges(Counts(model, states, emissions), state_cost, lookahead):
            model.merge(states[kept], states[gone])
            emissions[kept] += emissions[gone]
            emissions[gone] = 0
        alive = np.flatnonzero(emissions.any(axis=1))
        states, emissions = [model.find(states[n]) for n in alive], emissions[alive]


class Counts:
    """The counts of some states as arrays, on which merges can be tried."""

    def __init__(self, model: Automaton[Any], states: list[int], emissions: Array) -> None:
        near = (n for s in states for n in (*model.successors[s], *model.predecessors[s]))
        index = {state: n for n, state in enumerate(dict.fromkeys([*states, *near]))}
        self.emissions = emissions.copy()
        self.transitions = np.zeros((len(index), len(index)))
        for row, state in enumerate(states):
            for target, count in model.successors[state].items():
                self.transitions[row, index[target]] = count
            for source, count in model.predecessors[state].items():
                self.transitions[index[source], row] = count
        self.visits = self.transitions[: len(states)].sum(axis=1)
        self._distributions = 1 + emissions.sum() / self.visits.sum()

    def changes(self, state: int) -> Array:
        """What merging a state with each of the others would add to the log likelihood."""
        size, moves = len(self.visits), self.transitions
        change = -self._distributions * _pooled(self.visits[state], self.visits)
        for table in (self.emissions, moves[:size], moves.T[:size]):
            used = np.flatnonzero(table[state])
            change += _pooled(table[state, used], table[:, used]).sum(axis=1)
        # The four transitions within a pair become one loop, not two rows and two columns.
        aa, ab, ba = moves[state, state], moves[state, :size], moves[:size, state]
        bb = moves.diagonal()[:size]
        change += _pooled(aa + ab, ba + bb) - _pooled(aa, ba) - _pooled(ab, bb)
        change[self.visits == 0] = change[state] = -np.inf
        return change

    def merge(self, kept: int, gone: int) -> list[int]:
        """Returns the states whose `changes` this alters."""
        size, moves = len(self.visits), self.transitions
        near = set(np.flatnonzero(moves[gone, :size] + moves[:size, gone]).tolist())
        for table in (self.emissions, self.visits, moves, moves.T):
            table[kept] += table[gone]
            table[gone] = 0
        return sorted((near | {kept}) - {gone})


def _merges(counts: Counts, state_cost: float, lookahead: int) -> list[tuple[int, int]]:
    changes = np.array([counts.changes(state) for state in range(len(counts.visits))])
    merges: list[tuple[int, int]] = []
    score, best, taken = 0.0, 0.0, 0
    while len(merges) - taken <= lookahead:
        pair = divmod(int(changes.argmax()), len(changes))
        if changes[pair] == -np.inf:
            break
        score += changes[pair] + state_cost
        gone, kept = sorted(pair, key=counts.visits.__getitem__)
        merges.append((kept, gone))
        if score > best:
            best, taken = score, len(merges)
        changes[gone] = changes[:, gone] = -np.inf
        for state in counts.merge(kept, gone):
            changes[state] = changes[:, state] = counts.changes(state)
    return merges[:taken]


def _pooled(one: Array, other: Array) -> Array:
    return _n_log_n(one + other) - _n_log_n(one) - _n_log_n(other)


def _n_log_n(count: Array) -> Array:
    return count * np.log(np.maximum(count, 1))
