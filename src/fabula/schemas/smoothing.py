"""PMI smoothed over similar slots.

Most pairs of slots are seen once or never, which says little. But two slots that occur in the same
kinds of document and are filled by the same types of entity probably share entities too. That
similarity sets a Gamma prior on the ratio of a pair's count to its count by chance, and the count
itself, taken as Poisson, updates it. The constants were chosen on the development part of the cloze
test.
"""

import numpy as np
from scipy import sparse

from fabula.schemas.counts import Counts
from fabula.schemas.table import Array

DIMENSIONS = 50
DOCUMENTS_PER_DIMENSION = 10  # with fewer, the vectors would only repeat the documents
RARE = 60  # added to each total, which keeps rare slots, types and short documents from leading
PRIOR_COUNT = 0.5  # what the prior is worth, in observed pairs
SLOPE = 3.5  # bits of prior PMI for each unit of cosine
NEUTRAL = 0.2  # the cosine at which the prior PMI is 0

_BLOCK = 2**15  # pairs whose vectors are gathered at once


def slot_vectors(counts: Counts) -> Array:
    """A unit vector for each slot, by correspondence analysis of its documents and types."""
    profiles = sparse.hstack([counts.in_documents.sign(), counts.by_type.sqrt()], format="csr")
    profiles = profiles[:, np.flatnonzero(profiles.sum(axis=0))]
    rows, columns = (sparse.diags_array((profiles.sum(axis=n) + RARE) ** -0.5) for n in (1, 0))
    size = min(DIMENSIONS, 2 + counts.in_documents.shape[1] // DOCUMENTS_PER_DIMENSION)
    vectors = _principal_components(rows @ profiles @ columns, size + 1)[:, 1:]  # 0 is frequency
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)


def _principal_components(matrix: sparse.csr_array, size: int) -> Array:
    """The rows' coordinates along the leading singular vectors, by subspace iteration."""
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], size + 10), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(matrix @ (matrix.T @ basis)).Q
    projected = matrix.T @ basis
    squares, directions = np.linalg.eigh(projected.T @ projected)
    return (basis @ directions * np.sqrt(np.maximum(squares, 0)))[:, ::-1][:, :size]


def smoothed_pmi(counts: Counts, vectors: Array, x: Array, y: Array, n: Array) -> Array:
    """The PMI of slots `x` and `y`, from the posterior mean given their weighted count `n`."""
    cosine = np.empty(len(x))
    for start in range(0, len(x), _BLOCK):
        part = slice(start, start + _BLOCK)
        cosine[part] = np.vecdot(vectors[x[part]], vectors[y[part]])
    prior = np.exp2(SLOPE * (cosine - NEUTRAL))
    by_chance = counts.margins[x] * counts.margins[y] / max(counts.margins.sum(), 1)
    return np.log2((n + PRIOR_COUNT) / (by_chance + PRIOR_COUNT / prior))
