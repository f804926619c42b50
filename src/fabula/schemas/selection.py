"""Which of the germinated schemas to keep.

Hundreds of seeds grow toward the same few strong pairs, so most schemas are near-copies.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from fabula.schemas.chains import members
from fabula.schemas.counts import Counts
from fabula.schemas.germinators import Seedbed, germinate
from fabula.schemas.scores import Similarities
from fabula.schemas.settings import Settings
from fabula.schemas.table import Array, owners

SOWINGS = 3
CORE = 4  # verbs that trimming always leaves


class Grown(NamedTuple):
    """A schema as it was germinated."""

    verbs: list[int]  # the most strongly tied first
    chains: list[Array]
    ties: list[int]  # the rows of `Counts.pairs` that lie within a chain
    minor: bool = False  # from a later sowing


def select(counts: Counts, similarities: Similarities, settings: Settings) -> list[Grown]:
    """Keep the strongest schemas that are not near-copies, and sow again on what they leave.

    A near-copy shares too many verbs with one kept schema, or too much evidence with all of them.
    By verbs alone, one strong pair would come back with every set of stragglers.
    """
    ties = _Ties(counts, similarities)
    least = min(settings.min_events, settings.events)

    def sow(ground: Similarities) -> list[Grown]:
        grown = _harvest(germinate(ground, settings), ties, trim=settings.smoothing)
        return [schema for schema in grown if len(schema.verbs) >= least]

    if settings.max_overlap >= 1:
        return sow(similarities)
    kept: list[Grown] = []
    holders: defaultdict[int, list[int]] = defaultdict(list)
    told = np.zeros(len(counts.pairs), bool)
    for sowing in range(SOWINGS):
        ground = similarities._replace(untyped=np.where(told, np.float32(0), similarities.untyped))
        for schema in sorted(sow(ground), key=lambda schema: -ties.evidence[schema.ties].sum()):
            shared = Counter(index for verb in schema.verbs for index in holders[verb])
            own = ties.evidence[schema.ties]
            if (
                max(shared.values(), default=0) <= settings.max_overlap * len(schema.verbs)
                and own[told[schema.ties]].sum() <= settings.max_overlap / 2 * own.sum()
            ):
                for verb in schema.verbs:
                    holders[verb].append(len(kept))
                told[schema.ties] = True
                kept.append(schema._replace(minor=sowing > 0))
    return kept[: settings.schemas]


class _Ties:
    """The rows of `Counts.pairs`, with the evidence that each gives a schema."""

    def __init__(self, counts: Counts, similarities: Similarities) -> None:
        slot, (other, documents, _) = owners(counts.pair_starts), counts.pairs.T
        self.verb = slot // 3
        self.evidence = np.maximum(similarities.untyped - similarities.unseen, 0) * documents**0.5
        # In units of min_count.
        self.witnesses = np.where(self.evidence > 0, documents / counts.min_count, 0)
        self._size = len(counts.slots)
        # They are sorted, and the last is past them all.
        self._keys = np.append(slot.astype(np.int64) * self._size + other, self._size**2)

    def within(self, chains: list[Array]) -> Array:
        wanted = [x * self._size + y for c in chains for x, y in permutations(c.tolist(), 2)]
        places = self._keys.searchsorted(wanted)
        return places[self._keys[places] == wanted]

    def totals(self, rows: Array, values: Array, verbs: list[int]) -> dict[int, float]:
        totals = dict.fromkeys(verbs, 0.0)
        for verb, value in zip(self.verb[rows].tolist(), values[rows].tolist(), strict=True):
            totals[verb] += value
        return totals


def _harvest(bed: Seedbed, ties: _Ties, trim: bool) -> Iterator[Grown]:
    """Trimming drops stragglers: verbs that hang on one pair which only just reaches min_count."""
    for row, numbers in zip(bed.verbs, bed.chains, strict=True):
        verbs = row[row >= 0].tolist()
        chains = [members(row, numbers, number) for number in range(numbers.max() + 1)]
        while True:
            rows = ties.within(chains)
            verbs.sort(key=ties.totals(rows, ties.evidence, verbs).__getitem__, reverse=True)
            witnesses = ties.totals(rows, ties.witnesses, verbs)
            stragglers = [verb for verb in verbs if witnesses[verb] <= 1]
            if not (trim and stragglers and len(verbs) > CORE):
                break
            verbs.remove(stragglers[-1])
            chains = [rest for c in chains if len(rest := c[c // 3 != stragglers[-1]])]
        yield Grown(verbs, chains, rows.tolist())
