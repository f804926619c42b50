"""MUC, B-cubed, CEAF-e and their mean, as Pradhan and others (2014) define them.

A key and a response are each a list of chains, and a chain is a collection of hashable mentions.
"""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from fabula.metrics.scores import Counts, Score

Chains = Sequence[Collection[Hashable]]
Array = NDArray[Any]


def coreference_counts(key: Chains, response: Chains) -> list[Counts]:
    """The counts of MUC, B-cubed and CEAF-e for one document."""
    chain_of = {mention: number for number, chain in enumerate(response) for mention in chain}
    shared = np.zeros((len(key), len(response)))
    for number, chain in enumerate(key):
        for mention in chain:
            if mention in chain_of:
                shared[number, chain_of[mention]] += 1
    gold, found = (np.array([len(chain) for chain in chains]) for chains in (key, response))
    return [metric(shared, gold, found) for metric in (muc, b_cubed, ceaf_e)]


def muc(shared: Array, gold: Array, found: Array) -> Counts:
    """Links in common (Vilain and others, 1995)."""
    links = np.maximum(shared - 1, 0).sum()
    return Counts(links, (found - 1).sum(), links, (gold - 1).sum())


def b_cubed(shared: Array, gold: Array, found: Array) -> Counts:
    """For each mention, the overlap of its two chains (Bagga and Baldwin, 1998)."""
    squares = shared**2
    return Counts((squares / found).sum(), found.sum(), (squares.T / gold).sum(), gold.sum())


def ceaf_e(shared: Array, gold: Array, found: Array) -> Counts:
    """The similarity of chains under their best one-to-one alignment (Luo, 2005)."""
    similarity = 2 * shared / (gold[:, None] + found)
    best = similarity[linear_sum_assignment(similarity, maximize=True)].sum()
    return Counts(best, len(found), best, len(gold))


def conll_parts(counts: Array) -> dict[str, float]:
    """The F1 of each of the three, from `coreference_counts` summed over documents."""
    return dict(zip(("MUC", "B3", "CEAFe"), (Score.of(*row).f1 for row in counts), strict=True))


def conll_f1(counts: Array) -> float:
    return float(np.mean(list(conll_parts(counts).values())))
