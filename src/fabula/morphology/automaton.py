"""The model of model merging (Omohundro 1992): states that emit symbols, and counted transitions.

Nothing here knows of tales. A symbol may be anything.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from typing import Generic, TypeVar

Symbol = TypeVar("Symbol")

START, END = -1, -2
"""The two states that emit nothing."""


class Automaton(Generic[Symbol]):
    """At first one branch for each example, with a state for each of its symbols."""

    def __init__(self, examples: Iterable[Sequence[Symbol]]) -> None:
        self.emissions: dict[int, list[Symbol]] = {}
        self.successors: dict[int, Counter[int]] = {START: Counter(), END: Counter()}
        self.predecessors: dict[int, Counter[int]] = {START: Counter(), END: Counter()}
        self._symbols: list[Symbol] = []
        self._branches: list[range] = []
        for example in examples:
            branch = range(len(self._symbols), len(self._symbols) + len(example))
            self._symbols += example
            self._branches.append(branch)
            for state in branch:
                self.emissions[state] = [self._symbols[state]]
                self.successors[state], self.predecessors[state] = Counter(), Counter()
            for source, target in pairwise([START, *branch, END]):
                self._link(source, target, 1)
        self._heirs = list(range(len(self._symbols)))

    def find(self, state: int) -> int:
        """The state into which this one has been merged, or itself."""
        while self._heirs[state] != state:
            state = self._heirs[state]
        return state

    def merge(self, *states: int) -> int:
        """Replace states with one that inherits their transitions and emissions, and return it."""
        found = {self.find(state) for state in states}
        heir = max(found, key=lambda state: (len(self.emissions[state]), -state))
        for gone in sorted(found - {heir}):
            self._heirs[gone] = heir
            self.emissions[heir] += self.emissions.pop(gone)
            for target, count in self.successors.pop(gone).items():
                del self.predecessors[target][gone]
                self._link(heir, heir if target == gone else target, count)
            for source, count in self.predecessors.pop(gone).items():
                del self.successors[source][gone]
                self._link(source, heir, count)
        return heir

    def merge_by(self, key: Callable[[list[Symbol]], Hashable | None]) -> list[int]:
        """Merge the states whose emissions have the same key, unless it is None."""
        alike: dict[Hashable, list[int]] = {}
        for state, symbols in self.emissions.items():
            if (value := key(symbols)) is not None:
                alike.setdefault(value, []).append(state)
        return [self.merge(*states) for states in alike.values()]

    def paths(self) -> list[list[tuple[int, Symbol]]]:
        """The way of each example through the model."""
        return [[(self.find(n), self._symbols[n]) for n in branch] for branch in self._branches]

    def filter(self, keep: Callable[[list[Symbol]], bool]) -> "Automaton[Symbol]":
        """The model of the states that are kept. Transitions bridge those that are not."""
        kept = {state for state, symbols in self.emissions.items() if keep(symbols)}
        paths = [[step for step in path if step[0] in kept] for path in self.paths()]
        model = Automaton([[symbol for _, symbol in path] for path in paths])
        first: dict[int, int] = {}
        for new, (old, _) in enumerate(step for path in paths for step in path):
            model.merge(first.setdefault(old, new), new)
        return model

    def accepts(self, sequence: Iterable[Symbol]) -> bool:
        """Whether some way from start to end emits the sequence."""
        states = {START}
        for symbol in sequence:
            reached = {target for state in states for target in self.successors[state]} - {END}
            states = {state for state in reached if symbol in self.emissions[state]}
        return any(END in self.successors[state] for state in states)

    def _link(self, source: int, target: int, count: int) -> None:
        self.successors[source][target] += count
        self.predecessors[target][source] += count
