"""The kernels against the plain equations, on generated counts."""

import random

import numpy as np
import pytest
from equations import Plain
from plots import noise, plot, table_of

from fabula.schemas.chains import chainsim, members, score
from fabula.schemas.counts import count
from fabula.schemas.germinators import Seedbed
from fabula.schemas.result import SLOTS
from fabula.schemas.scores import weigh
from fabula.schemas.settings import DEFAULTS, PAPER
from fabula.schemas.smoothing import slot_vectors
from fabula.schemas.table import owners

SETTINGS = {
    "paper": PAPER.but(stop_verbs=["v1"]),
    "default": DEFAULTS.but(min_count=2),
    "windowed": PAPER.but(window=2, min_count=3, damping=1, type_weight=0.5, beta=1),
}


class Case:
    def __init__(self, settings, seed):
        self.rng = random.Random(seed)
        documents = [plot(f"d{n}", noise(self.rng, 12, verbs=25)) for n in range(40)]
        self.settings = settings
        self.counts = count(table_of(documents, shard=7), settings)
        vectors = {self.name(x): v for x, v in enumerate(slot_vectors(self.counts))}
        self.plain = Plain(documents, settings, vectors)
        self.similarities = weigh(self.counts, settings)
        self.verbs = range(len(self.counts.verbs))

    def name(self, x):
        return self.counts.verbs[x // 3], SLOTS[x % 3]

    def chain(self, size):
        return np.array([3 * v + self.rng.randrange(2) for v in self.rng.sample(range(8), size)])

    def chains(self, bed):
        verbs, chains = bed.verbs[0], bed.chains[0]
        return [[self.name(x) for x in members(verbs, chains, n)] for n in range(chains.max() + 1)]


@pytest.fixture(scope="module", params=[(name, seed) for name in SETTINGS for seed in (1, 2)])
def case(request):
    name, seed = request.param
    return Case(SETTINGS[name], seed)


def test_counts(case):
    counts, plain = case.counts, case.plain
    assert {case.name(x): n for x, n in enumerate(counts.slots) if n} == plain.slots
    rows = zip(owners(counts.pair_starts), counts.pairs, counts.weights, strict=True)
    assert sorted((case.name(x), case.name(y), n, w) for x, (y, n, _), w in rows) == sorted(
        (x, y, len(plain.attesting[pair]), pytest.approx(plain.weights[pair]))
        for pair in plain.seen
        for x in pair
        for y in pair - {x}
    )
    typed = zip(owners(counts.typed_starts), counts.typed, strict=True)
    assert {
        (frozenset((case.name(x), case.name(y))), counts.types[a]): n for x, (y, n, a) in typed
    } == {key: n for key, n in plain.typed.items() if key[0] in plain.seen}


@pytest.mark.parametrize("size", [1, 2, 5])
def test_chainsim(case, size):
    chain = case.chain(size)
    slots = [case.name(c) for c in chain]
    expected = [case.plain.chainsim(slots, case.name(x)) for x in range(3 * len(case.verbs))]
    assert chainsim(case.similarities, chain) == pytest.approx(expected, abs=1e-4)


def test_score_differs_between_types_as_the_equation_does(case):
    chain = case.chain(4)
    expected = np.array([case.plain.score(map(case.name, chain), a) for a in case.counts.types])
    scores = score(case.similarities, chain)
    assert scores - scores[0] == pytest.approx(expected - expected[0], abs=1e-4)


def test_narsim_and_slot_assignment(case):
    plain, beta = case.plain, case.settings.beta
    bed = Seedbed(case.similarities, case.settings)
    for verb in case.rng.sample(range(10), 5):
        chains, free = case.chains(bed), plain.slots_of(case.counts.verbs[verb])
        fits = [(plain.chainsim(c, x), n, x) for n, c in enumerate(chains) for x in free]
        taken = set()
        for fit, n, x in sorted(fits, key=lambda fit: -round(fit[0], 6)):
            if fit > beta and n not in taken and x in free:
                chains[n].append(x)
                taken.add(n)
                free.remove(x)
        chains += [[x] for x in free]
        bed.add(0, verb)
        assert case.chains(bed) == chains
        expected = [
            plain.narsim(chains, v) - beta * len(plain.slots_of(v)) for v in case.counts.verbs
        ]
        assert bed.narsim(0) == pytest.approx(expected, abs=1e-4)
