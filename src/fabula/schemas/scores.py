"""From counts to the similarity of two slots: equation 1.1 of Simonson and Davis."""

from typing import NamedTuple

import numpy as np

from fabula.schemas.counts import Counts
from fabula.schemas.settings import Settings
from fabula.schemas.smoothing import slot_vectors, smoothed_pmi
from fabula.schemas.table import Array, owners

HALF_TRUSTED = 6  # documents that a pair needs to keep half of its smoothed PMI
NEGLIGIBLE = 0.25  # bits; many weak ties must not add up to a place in a schema


class Similarities(NamedTuple):
    """`sim(x, y, a)` for the pairs of `Counts`, laid out as they are; it is 0 for any other pair.

    It is the pair's `untyped` value, plus its `bonus` for `a` if it was seen with that type.
    """

    attested: Array  # whether a slot is part of its verb
    starts: Array
    other: Array
    untyped: Array
    best_bonus: Array  # of each pair, over all types
    typed_starts: Array
    typed_other: Array
    type: Array
    bonus: Array
    types: int
    unseen: float  # the type term of a pair that was never seen with the type
    beta: float
    chain_bonus: bool


def pmi(joint: Array, p_x: Array, p_y: Array) -> Array:
    """Pointwise mutual information, in bits."""
    return np.log2(joint / (p_x * p_y))


def sim(pmi: Array | float, freq: Array | int, type_weight: float) -> Array:
    """Equation 1.1. The authors take the logarithm of a frequency of 0 to be -1."""
    return pmi + type_weight * np.log2(np.maximum(freq, 0.5))


def discount(pmi: Array, documents: Array) -> Array:
    """What a schema may rest on: the PMI beyond the negligible, as far as documents attest it."""
    return np.maximum(pmi - NEGLIGIBLE, 0) * documents / (documents + HALF_TRUSTED)


def pair_pmi(counts: Counts, settings: Settings) -> Array:
    """The PMI of each of `counts.pairs`."""
    x, (y, documents, _) = owners(counts.pair_starts), counts.pairs.T
    if settings.smoothing:
        return discount(smoothed_pmi(counts, slot_vectors(counts), x, y, counts.weights), documents)
    total = max(counts.margins.sum(), 1)
    return pmi(counts.weights / total, counts.margins[x] / total, counts.margins[y] / total)


def weigh(counts: Counts, settings: Settings) -> Similarities:
    """The similarities that the germinators grow schemas from."""
    unseen = float(sim(0, 0, settings.type_weight))

    def bonus(freq: Array) -> Array:
        return (sim(0, freq, settings.type_weight) - unseen).astype(np.float32)

    other, freq, kind = counts.typed.T
    return Similarities(
        attested=counts.slots >= counts.min_count,
        starts=counts.pair_starts,
        other=counts.pairs[:, 0].astype(np.uint32),
        untyped=sim(pair_pmi(counts, settings), 0, settings.type_weight).astype(np.float32),
        best_bonus=bonus(counts.pairs[:, 2]),
        typed_starts=counts.typed_starts,
        typed_other=other.astype(np.uint32),
        type=kind.copy(),
        bonus=bonus(freq),
        types=len(counts.types),
        unseen=unseen,
        beta=float(settings.beta),
        chain_bonus=settings.chain_bonus,
    )
