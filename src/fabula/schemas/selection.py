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
    pmi, documents = similarities.untyped - similarities.unseen, counts.pairs[:, 2]
    evidence = np.maximum(pmi, 0) * np.sqrt(documents)
    least = min(settings.min_events, settings.events)

    def sow(ground: Similarities) -> list[Grown]:
        grown = _harvest(germinate(ground, settings), evidence)
        return [schema for schema in grown if len(schema.verbs) >= least]

    if settings.max_overlap >= 1:
        return sow(similarities)
    kept: list[Grown] = []
    holders: defaultdict[int, list[int]] = defaultdict(list)
    told = np.zeros(len(evidence), bool)
    for sowing in range(SOWINGS):
        ground = similarities._replace(untyped=np.where(told, np.float32(0), similarities.untyped))
        for schema in sorted(sow(ground), key=lambda schema: -evidence[schema.ties].sum()):
            shared = Counter(index for verb in schema.verbs for index in holders[verb])
            own = evidence[schema.ties]
            if (
                max(shared.values(), default=0) <= settings.max_overlap * len(schema.verbs)
                and own[told[schema.ties]].sum() <= settings.max_overlap / 2 * own.sum()
            ):
                for verb in schema.verbs:
                    holders[verb].append(len(kept))
                told[schema.ties] = True
                kept.append(schema._replace(minor=sowing > 0))
    return kept[: settings.schemas]


def _harvest(bed: Seedbed, evidence: Array) -> Iterator[Grown]:
    s = bed.similarities
    owner, size = owners(s.starts).astype(np.int64), len(s.attested)
    keys = np.append(owner * size + s.other, size**2)  # the last is past every pair
    order = np.argsort(keys)
    keys = keys[order]
    for verbs, numbers in zip(bed.verbs, bed.chains, strict=True):
        chains = [members(verbs, numbers, number) for number in range(numbers.max() + 1)]
        wanted = [x * size + y for chain in chains for x, y in permutations(chain.tolist(), 2)]
        places = keys.searchsorted(wanted)
        ties = order[places[keys[places] == wanted]]
        held = dict.fromkeys(verbs[verbs >= 0].tolist(), 0.0)
        for x, strength in zip(owner[ties].tolist(), evidence[ties].tolist(), strict=True):
            held[x // 3] += strength
        yield Grown(sorted(held, key=lambda verb: -held[verb]), chains, ties.tolist())
