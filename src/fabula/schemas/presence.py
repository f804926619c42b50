"""How far documents bear schemas out: presence (equations 1.2 to 1.5), and shared participants."""

from collections.abc import Sequence

import numpy as np

from fabula.compiled import kernel, subroutine
from fabula.schemas.result import SLOTS, Schema
from fabula.schemas.table import Array, EventTable, starts_of

CELLS = 2**23  # the most of a schema-by-document matrix to hold at once


@subroutine
def density(matches: int, sentences: int) -> float:
    """Equation 1.3: the verbs that match a schema, per sentence of the document."""
    return matches / sentences


@subroutine
def dispersion(nearest: int, matched_sentences: int, sentences: int) -> float:
    """Equation 1.4, over the sentences that hold a match: the mean distance to the nearest other.

    A lone sentence is given the length of the document.
    """
    return nearest / matched_sentences if matched_sentences > 1 else sentences


def presence(verb_sets: Sequence[Sequence[str]], table: EventTable) -> Array:
    """Equation 1.5, density over dispersion: a row for each schema, a column for each document.

    A schema is given as its `events`. Its presence is 0 in a document that has none of them.
    """
    entries = [(v, row) for row, verbs in enumerate(verb_sets) for v in table.numbers_of({*verbs})]
    holders, starts = _index(entries, 2, len(table.verbs))
    out = np.zeros((len(table), len(verb_sets)), np.float32)
    _presence(table.events, table.event_starts, table.sentences, holders[:, 0], starts, out)
    return out.T


def linked_events(schemas: Sequence[Schema], table: EventTable) -> Array:
    """For each schema and document, how many of the schema's events share a participant there.

    An event counts if an entity fills its slot of a role and another slot of the same role.
    """
    number = table.verb_numbers
    roles = [(row, role) for row, schema in enumerate(schemas) for role in schema.roles]
    entries = [
        (3 * number[verb] + SLOTS.index(slot), index, row, 1 << schemas[row].events.index(verb))
        for index, (row, role) in enumerate(roles)
        for verb, slot in role.slots
        if verb in number
    ]
    holders, starts = _index(entries, 4, 3 * len(number))
    out = np.zeros((len(table), len(schemas)), np.uint8)
    _linked(table.fillers, table.filler_starts, holders, starts, len(roles), out)
    return out.T


def _index(entries: Sequence[tuple[int, ...]], width: int, keys: int) -> tuple[Array, Array]:
    """The entries grouped by their first item, which is dropped, and where each group starts."""
    rows = np.array(entries, np.int64).reshape(-1, width)
    starts = starts_of(np.bincount(rows[:, 0], minlength=keys))
    return rows[:, 1:].take(np.argsort(rows[:, 0], kind="stable"), axis=0), starts


@kernel
def _presence(
    events: Array, event_starts: Array, lengths: Array, holders: Array, starts: Array, out: Array
) -> None:
    matches, matched, last, gap, nearest = np.zeros((5, out.shape[1]), np.int64)
    for d, length in enumerate(lengths):
        for event in events[event_starts[d] : event_starts[d + 1]]:
            for s in holders[starts[event.verb] : starts[event.verb + 1]]:
                if matches[s] == 0:
                    matched[s], gap[s], nearest[s] = 1, length, 0
                elif event.sentence > last[s]:
                    step = event.sentence - last[s]
                    nearest[s] += min(gap[s], step)  # settles the sentence before this one
                    matched[s], gap[s] = matched[s] + 1, step
                matches[s], last[s] = matches[s] + 1, event.sentence
        for s in range(len(matches)):
            if matches[s]:
                spread = dispersion(nearest[s] + gap[s], matched[s], length)
                out[d, s] = density(matches[s], length) / spread
                matches[s] = 0


@kernel
def _linked(
    fillers: Array, filler_starts: Array, holders: Array, starts: Array, roles: int, out: Array
) -> None:
    # Sets of events are bits: those of a role that the current entity fills, and those linked.
    filled, filled_by = np.zeros(roles, np.int64), np.full(roles, -1, np.int64)
    linked = np.zeros(out.shape[1], np.int64)
    for d in range(len(out)):
        entity = 0
        for i in range(filler_starts[d], filler_starts[d + 1]):
            if i == filler_starts[d] or fillers[i].entity != fillers[i - 1].entity:
                entity = i
            for k in range(starts[fillers[i].slot], starts[fillers[i].slot + 1]):
                role, schema, bit = holders[k, 0], holders[k, 1], holders[k, 2]
                if filled_by[role] != entity:
                    filled[role], filled_by[role] = 0, entity
                filled[role] |= bit
                if filled[role] != bit:
                    linked[schema] |= filled[role]
        for schema in range(len(linked)):
            while linked[schema]:
                linked[schema] &= linked[schema] - 1
                out[d, schema] += 1
