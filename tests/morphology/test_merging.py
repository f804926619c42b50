"""Model merging on its own, with no tales."""

import copy
from collections import Counter
from itertools import combinations, pairwise, product
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabula.morphology import bayes
from fabula.morphology.automaton import END, START, Automaton

examples = st.lists(st.text("abc", min_size=1, max_size=5), min_size=1, max_size=3)
merges = st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), max_size=6)


def language(model, longest=6):
    words = ("".join(w) for n in range(longest + 1) for w in product("ab", repeat=n))
    return {word for word in words if model.accepts(word)}


def merged(texts, pairs):
    model, size = Automaton(texts), sum(map(len, texts))
    for one, other in pairs:
        model.merge(one % size, other % size)
    return model


def log_likelihood(model):
    """Of each example along its path, step by step."""
    total = 0.0
    for path in model.paths():
        source = START
        for state, symbol in [*path, (END, None)]:
            total += log(model.successors[source][state] / model.successors[source].total())
            if state != END:
                total += log(model.emissions[state].count(symbol) / len(model.emissions[state]))
            source = state
    return total


def test_the_initial_model_accepts_only_its_examples():
    assert language(Automaton(["ab", "abab"])) == {"ab", "abab"}


def test_ab_and_abab_generalise_to_ab_repeated():
    model = Automaton(["ab", "abab"])
    bayes.search(model)
    assert len(model.emissions) == 2
    assert language(model) == {"ab", "abab", "ababab"}


def test_with_free_states_only_merges_that_lose_nothing_are_made():
    model = Automaton(["ab", "abab"])
    bayes.search(model, state_cost=1e-6)
    assert language(model) == {"ab", "abab"}


def test_a_merge_inherits_transitions_and_emissions():
    model = Automaton(["xy", "z"])
    state = model.merge(0, 2)
    assert sorted(model.emissions[state]) == ["x", "z"]
    assert model.successors[START] == {state: 2}
    assert model.successors[state] == {1: 1, END: 1}
    assert all(map(model.accepts, ["x", "z", "xy", "zy"]))


def test_the_filter_bridges_the_states_that_it_removes():
    model = Automaton(["axb", "ayyb"])
    model.merge_by(lambda symbols: symbols[0] if symbols[0] in "ab" else None)
    assert language(model.filter(lambda symbols: len(symbols) > 1)) == {"ab"}


def test_examples_longer_than_a_batch_are_taken_in_by_parts(monkeypatch):
    monkeypatch.setattr(bayes, "BATCH", 25)
    model = Automaton(["abc" * 30, "abc" * 9])
    bayes.search(model)
    assert sorted("".join(set(found)) for found in model.emissions.values()) == ["a", "b", "c"]
    assert model.accepts("abc" * 4)
    assert not model.accepts("acb")


@given(examples, merges)
def test_merging_loses_no_example_and_no_count(texts, pairs):
    model = merged(texts, pairs)
    assert all(map(model.accepts, texts))
    steps = Counter()
    for path in model.paths():
        states = [START, *(state for state, _ in path), END]
        steps.update(pairwise(states))
    assert steps == {(s, t): n for s, out in model.successors.items() for t, n in out.items()}
    assert steps == {(s, t): n for t, back in model.predecessors.items() for s, n in back.items()}


@given(examples, merges)
def test_the_change_of_a_merge_is_that_of_the_plain_likelihood(texts, pairs):
    model = merged(texts, pairs)
    states = sorted(model.emissions)
    emissions = np.array([[model.emissions[s].count(c) for c in "abc"] for s in states], float)
    counts = bayes.Counts(model, states, emissions)
    for one, other in combinations(range(len(states)), 2):
        after = copy.deepcopy(model)
        after.merge(states[one], states[other])
        expected = log_likelihood(after) - log_likelihood(model)
        assert counts.changes(one)[other] == pytest.approx(expected, abs=1e-9)


def test_only_the_states_named_are_merged():
    model = Automaton(["ab", "ab"])
    bayes.search(model, among=[0, 2])
    assert sorted(map("".join, model.emissions.values())) == ["aa", "b", "b"]
