"""Scoring patterns on stories that come in twins: two of one kind in each topic."""

from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np
from scipy import sparse

from fabula.storylines.network import Array


def nearest_is_twin(rows: sparse.csr_array, topics: Sequence[Hashable]) -> Array:
    """For each story, the chance that the nearest other one is its twin. Ties break at random."""
    cosines = (rows @ rows.T).toarray().round(9)
    np.fill_diagonal(cosines, -1)
    nearest = cosines == cosines.max(axis=1, keepdims=True)
    twins = np.array([[one == other for other in topics] for one in topics])
    return (nearest & twins).sum(axis=1) / nearest.sum(axis=1)


def pair_counts(
    groups: Sequence[Sequence[int]], topics: Sequence[Hashable], scored: Array
) -> tuple[float, float, float, float]:
    """As `metrics.Counts`: the grouped pairs that hold a scored story, against the twins."""
    grouped = [pair for some in groups for pair in combinations(some, 2) if scored[[*pair]].any()]
    right = sum(topics[a] == topics[b] for a, b in grouped)
    twins = sum(topics[a] == topics[b] for a, b in combinations(np.flatnonzero(scored), 2))
    return right, len(grouped), right, twins
