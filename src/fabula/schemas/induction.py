"""From the events of one category to its ranked schemas."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fabula.schemas.chains import members, score
from fabula.schemas.counts import Counts, count
from fabula.schemas.germinators import Seedbed, germinate
from fabula.schemas.presence import linked_events
from fabula.schemas.result import SLOTS, Role, Schema
from fabula.schemas.scores import Similarities, weigh
from fabula.schemas.settings import DEFAULTS, Settings
from fabula.schemas.table import FALLBACK_TYPE, Array, EventTable

TYPES_SHOWN = 5
RETOLD = 0.25
ORD = 0.5


class _Grown(NamedTuple):
    """A schema as it was germinated."""

    verbs: list[int]
    chains: list[Array]
    ties: dict[tuple[int, int], float]  # for pairs of slots in one chain, the evidence for each


def grow_verb_sets(table: EventTable, settings: Settings = DEFAULTS) -> list[list[str]]:
    """The events of every schema as germinated, unranked and unfiltered. Quicker than `induce`."""
    counts = count(table, settings)
    bed = germinate(weigh(counts, settings), settings)
    return [[counts.verbs[v] for v in row if v >= 0] for row in bed.verbs.tolist() if row[0] >= 0]


def induce(table: EventTable, settings: Settings = DEFAULTS) -> list[Schema]:
    """The schemas of these documents, best first, without examples."""
    counts = count(table, settings)
    similarities = weigh(counts, settings)
    least = min(settings.min_events, settings.events)
    grown = [
        g for g in _harvest(germinate(similarities, settings), counts) if len(g.verbs) >= least
    ]
    if settings.max_overlap < 1:
        grown = _drop_near_copies(grown, settings.max_overlap)
    return rank([_describe(g, counts, similarities) for g in grown], table)


def rank(schemas: list[Schema], table: EventTable) -> list[Schema]:
    """Set each schema's support in these documents, and sort by it."""
    support = np.count_nonzero(linked_events(schemas, table), axis=1)
    for schema, documents in zip(schemas, support.tolist(), strict=True):
        schema.support = documents
    return sorted(schemas, key=lambda schema: -schema.support)


def _harvest(bed: Seedbed, counts: Counts) -> Iterator[_Grown]:
    s = bed.similarities
    evidence = (s.untyped - s.unseen) * counts.pairs[:, 2] ** ORD
    for verbs, numbers in zip(bed.verbs, bed.chains, strict=True):
        chains = [members(verbs, numbers, number) for number in range(numbers.max() + 1)]
        ties = {}
        for chain in chains:
            for x, y in combinations(sorted(chain.tolist()), 2):
                for i in s.starts[y] + np.flatnonzero(s.other[s.starts[y] : s.starts[y + 1]] == x):
                    ties[x, y] = max(float(evidence[i]), 0)
        yield _prune(_Grown(verbs[verbs >= 0].tolist(), chains, ties))


PRUNE = 0


def _prune(grown: _Grown) -> _Grown:
    verbs, chains, ties = grown
    while len(verbs) > 2:
        held = {v: sum(e for (x, y), e in ties.items() if v in (x // 3, y // 3)) for v in verbs}
        weakest = min(verbs, key=held.__getitem__)
        if held[weakest] >= PRUNE * sum(held.values()) / len(verbs):
            break
        verbs = [v for v in verbs if v != weakest]
        chains = [rest for chain in chains if len(rest := chain[chain // 3 != weakest])]
        ties = {(x, y): e for (x, y), e in ties.items() if weakest not in (x // 3, y // 3)}
    return _Grown(verbs, chains, ties)


def _drop_near_copies(grown: list[_Grown], max_overlap: float) -> list[_Grown]:
    """Leave out each schema that takes too much of its verbs or evidence from stronger ones.

    Counting verbs alone would keep every schema that is one strong pair with a few stragglers.
    """
    kept: list[_Grown] = []
    holders: defaultdict[int, list[int]] = defaultdict(list)
    told: set[tuple[int, int]] = set()
    for schema in sorted(grown, key=lambda schema: -sum(schema.ties.values())):
        shared = Counter(index for verb in schema.verbs for index in holders[verb])
        retold = sum(evidence for pair, evidence in schema.ties.items() if pair in told)
        if max(shared.values(), default=0) <= max_overlap * len(
            schema.verbs
        ) and retold <= RETOLD * sum(schema.ties.values()):
            for verb in schema.verbs:
                holders[verb].append(len(kept))
            told.update(schema.ties)
            kept.append(schema)
    return kept


def _describe(grown: _Grown, counts: Counts, similarities: Similarities) -> Schema:
    schema = Schema([counts.verbs[v] for v in grown.verbs], roles=[])
    for chain in sorted(grown.chains, key=lambda chain: -len(chain)):
        slots = [(counts.verbs[x // 3], SLOTS[x % 3]) for x in chain.tolist()]
        if len(slots) == 1:
            schema.lone_slots += slots
        else:
            schema.roles.append(Role(slots, _types(chain, counts, similarities)))
    return schema


def _types(chain: Array, counts: Counts, similarities: Similarities) -> list[str]:
    scores = score(similarities, chain) * counts.by_type[chain].log1p().sum(axis=0)
    seen = np.flatnonzero(scores > 0)
    best = [
        counts.types[a] for a in seen[np.argsort(-scores[seen], kind="stable")[: TYPES_SHOWN + 1]]
    ]
    return [kind for kind in best if kind != FALLBACK_TYPE][:TYPES_SHOWN] or best
