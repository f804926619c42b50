"""From the events of one category to its ranked schemas."""

from collections import Counter, defaultdict

import numpy as np

from fabula.schemas.chains import members, score
from fabula.schemas.counts import Counts, count
from fabula.schemas.germinators import Seedbed, germinate
from fabula.schemas.presence import linked_events
from fabula.schemas.result import SLOTS, Role, Schema
from fabula.schemas.scores import weigh
from fabula.schemas.settings import DEFAULTS, Settings
from fabula.schemas.table import EventTable

TYPES_SHOWN = 5


def grow_verb_sets(table: EventTable, settings: Settings = DEFAULTS) -> list[list[str]]:
    """The events of every schema as germinated, unranked and unfiltered. Quicker than `induce`."""
    counts = count(table, settings)
    bed = germinate(weigh(counts, settings), settings)
    return [[counts.verbs[v] for v in row if v >= 0] for row in bed.verbs.tolist() if row[0] >= 0]


def induce(table: EventTable, settings: Settings = DEFAULTS) -> list[Schema]:
    """The schemas of these documents, best first, without examples."""
    counts = count(table, settings)
    bed = germinate(weigh(counts, settings), settings)
    large = np.flatnonzero(bed.verbs[:, min(settings.min_events, settings.events) - 1] >= 0)
    schemas = [_describe(bed, row, counts) for row in large.tolist()]
    return drop_near_copies(rank(schemas, table), settings.max_overlap)


def rank(schemas: list[Schema], table: EventTable) -> list[Schema]:
    """Set each schema's support in these documents, and sort by it."""
    support = np.count_nonzero(linked_events(schemas, table), axis=1)
    for schema, documents in zip(schemas, support.tolist(), strict=True):
        schema.support = documents
    return sorted(schemas, key=lambda schema: -schema.support)


def drop_near_copies(ranked: list[Schema], max_overlap: float) -> list[Schema]:
    """Leave out each schema that shares more than this part of its verbs with a better one."""
    if max_overlap >= 1:
        return ranked
    kept: list[Schema] = []
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for schema in ranked:
        shared = Counter(index for verb in schema.events for index in holders[verb])
        if max(shared.values(), default=0) <= max_overlap * len(schema.events):
            for verb in schema.events:
                holders[verb].append(len(kept))
            kept.append(schema)
    return kept


def _describe(bed: Seedbed, row: int, counts: Counts) -> Schema:
    verbs, chains = bed.verbs[row], bed.chains[row]
    schema = Schema([counts.verbs[v] for v in verbs.tolist() if v >= 0], roles=[])
    for number in range(chains.max() + 1):
        chain = members(verbs, chains, number)
        slots = [(counts.verbs[x // 3], SLOTS[x % 3]) for x in chain.tolist()]
        if len(slots) == 1:
            schema.lone_slots += slots
            continue
        scores = score(bed.similarities, chain)
        seen = np.flatnonzero(scores > 0)
        best = seen[np.argsort(-scores[seen], kind="stable")[:TYPES_SHOWN]]
        schema.roles.append(Role(slots, [counts.types[a] for a in best]))
    schema.roles.sort(key=lambda role: -len(role.slots))
    return schema
