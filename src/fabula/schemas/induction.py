"""From the events of one category to its ranked schemas."""

import numpy as np

from fabula.schemas.chains import score
from fabula.schemas.counts import Counts, count
from fabula.schemas.germinators import germinate
from fabula.schemas.presence import linked_events
from fabula.schemas.result import SLOTS, Role, Schema
from fabula.schemas.scores import Similarities, weigh
from fabula.schemas.selection import Grown, select
from fabula.schemas.settings import DEFAULTS, Settings
from fabula.schemas.table import FALLBACK_TYPE, Array, EventTable

TYPES_SHOWN = 5


def grow_verb_sets(table: EventTable, settings: Settings = DEFAULTS) -> list[list[str]]:
    """The events of every schema as germinated, unranked and unfiltered. Quicker than `induce`."""
    counts = count(table, settings)
    bed = germinate(weigh(counts, settings), settings)
    return [[counts.verbs[v] for v in row if v >= 0] for row in bed.verbs.tolist() if row[0] >= 0]


def induce(table: EventTable, settings: Settings = DEFAULTS) -> list[Schema]:
    """The schemas of these documents, best first, without examples."""
    counts = count(table, settings)
    similarities = weigh(counts, settings)
    grown = select(counts, similarities, settings)
    return rank([_describe(schema, counts, similarities, settings) for schema in grown], table)


def rank(schemas: list[Schema], table: EventTable) -> list[Schema]:
    """Set each schema's support in these documents, and sort by it, the minor ones last."""
    support = np.count_nonzero(linked_events(schemas, table), axis=1)
    for schema, documents in zip(schemas, support.tolist(), strict=True):
        schema.support = documents
    return sorted(schemas, key=lambda schema: (schema.minor, -schema.support))


def _describe(grown: Grown, counts: Counts, s: Similarities, settings: Settings) -> Schema:
    schema = Schema([counts.verbs[v] for v in grown.verbs], roles=[], minor=grown.minor)
    for chain in sorted(grown.chains, key=lambda chain: -len(chain)):
        ordered = sorted(chain.tolist(), key=lambda x: grown.verbs.index(x // 3))
        slots = [(counts.verbs[x // 3], SLOTS[x % 3]) for x in ordered]
        if len(slots) == 1:
            schema.lone_slots += slots
            continue
        scores = score(s, chain)
        if settings.smoothing:  # pairs are few, so all the fillers of each slot have a say
            scores *= counts.by_type[chain].log1p().sum(axis=0)
        schema.roles.append(Role(slots, _best_types(scores, counts.types)))
    return schema


def _best_types(scores: Array, types: list[str]) -> list[str]:
    """The fallback type says nothing, and is named only where there is no other."""
    seen = np.flatnonzero(scores > 0)
    best = [types[a] for a in seen[np.argsort(-scores[seen], kind="stable")[: TYPES_SHOWN + 1]]]
    return [kind for kind in best if kind != FALLBACK_TYPE][:TYPES_SHOWN] or best
