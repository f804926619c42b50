"""How often one entity fills two slots, and of what type that entity is."""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from fabula.schemas.reprints import reprinted
from fabula.schemas.settings import Settings
from fabula.schemas.table import Array, EventTable, owners, starts_of


@dataclass(frozen=True)
class Counts:
    """The counts of one collection. Verbs are numbered by falling frequency, then by spelling.

    Slot `x` is `3 * verb + place in SLOTS`. Its pairs are `pairs[pair_starts[x]:pair_starts[x+1]]`,
    and likewise `typed`. Each pair is listed under both of its slots.
    """

    verbs: list[str]
    types: list[str]
    min_count: int
    in_documents: csr_array  # slots by documents: how often each is filled there
    by_type: csr_array  # slots by types: how many entities of the type fill each
    slots: Array  # how many entities fill each slot
    margins: Array  # the weight of all the pairs that a slot is in, those under `min_count` too
    pairs: Array  # rows of (other slot, entities, documents)
    weights: Array  # the entities of each pair, with those of long chains counting for less
    pair_starts: Array
    typed: Array  # rows of (other slot, entities, type), sorted by type within a slot's run
    typed_starts: Array


def adaptive_min_count(fillers: int) -> int:
    """Ask more documents of a pair as the text grows, since more pairs then recur by chance."""
    return max(2, round(math.sqrt(fillers) / 300))


def count(table: EventTable, settings: Settings) -> Counts:
    """Count each unordered pair of slots once for every entity that fills both."""
    min_count = settings.min_count or adaptive_min_count(len(table.fillers))
    verb, document = table.fillers["slot"] // 3, owners(table.filler_starts)
    counted = np.ones(len(verb), bool)
    if not settings.reprints:
        events = reprinted(table.events["wording"], owners(table.event_starts))
        counted = ~events[table.event_starts[document] + table.fillers["event"]]
    frequency = np.bincount(verb[counted], minlength=len(table.verbs))
    frequency[[table.verb_numbers[v] for v in settings.stop_verbs if v in table.verb_numbers]] = 0
    verbs = np.argsort(-frequency, kind="stable")[: np.count_nonzero(frequency >= min_count)]
    number = np.full(len(table.verbs), -1, np.int32)
    number[verbs] = np.arange(len(verbs))
    size = 3 * len(verbs)

    kept = np.flatnonzero(counted & (number[verb] >= 0))
    fillers, document = table.fillers.take(kept), document[kept]
    slot = 3 * number[verb[kept]] + fillers["slot"] % 3
    opens = np.ones(len(kept), bool)
    opens[1:] = (np.diff(document) != 0) | (np.diff(fillers["entity"]) != 0)
    chain = np.cumsum(opens, dtype=np.int32) - 1
    kind = np.ascontiguousarray(fillers["type"])
    by_slot = np.argsort(slot.astype(np.int64) * len(table.types) + kind, kind="stable")
    slot_starts = starts_of(np.bincount(slot, minlength=size))
    window = settings.window or len(slot)

    distinct = by_slot[
        (np.diff(chain[by_slot], prepend=-1) | np.diff(slot[by_slot], prepend=-1)) != 0
    ]
    partners = np.clip(np.bincount(chain[distinct]) - 1, 1, max(2 * window, 1))
    weight = partners ** -float(settings.damping)
    return Counts(
        [table.verbs[v] for v in verbs],
        table.types,
        min_count,
        _tally(slot, document, (size, len(table))),
        _tally(slot[distinct], kind[distinct], (size, len(table.types))),
        np.bincount(slot[distinct], minlength=size),
        *_count(slot, chain, kind, document, weight, by_slot, slot_starts, window, min_count),
    )


def _tally(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


@njit(cache=True, nogil=True)
def _count(
    slot: Array,
    chain: Array,
    kind: Array,
    document: Array,
    weight: Array,
    by_slot: Array,
    slot_starts: Array,
    window: int,
    min_count: int,
) -> tuple[Array, Array, Array, Array, Array, Array]:
    """Sum the pairs of one slot at a time, so that memory holds only those that are kept."""
    size = len(slot_starts) - 1
    margins, mass = np.zeros(size), np.zeros(size)
    pairs, pair_starts = np.empty((1024, 3), np.int32), np.zeros(size + 1, np.int64)
    typed, typed_starts = np.empty((1024, 3), np.int32), np.zeros(size + 1, np.int64)
    weights = []
    entities, documents = np.zeros(size, np.int32), np.zeros(size, np.int32)
    last, entry = np.full(size, -1, np.int32), np.full(size, -1, np.int64)
    p = t = 0
    for x in range(size):
        places = by_slot[slot_starts[x] : slot_starts[x + 1]]
        met = _neighbours(np.sort(places), slot, chain, window, last)
        for i in met:
            y = slot[i]
            if y != x:
                entities[y] += 1
                documents[y] += last[y] != document[i]
                last[y] = document[i]
                mass[y] += weight[chain[i]]
                margins[x] += weight[chain[i]]
        for i in met:
            last[slot[i]] = -1

        pairs, typed = _with_room(pairs, p + size), _with_room(typed, t + len(met))
        for i in _neighbours(places, slot, chain, window, last):  # now by type
            y = slot[i]
            if documents[y] < min_count:
                continue
            if entry[y] < typed_starts[x]:
                pairs[p, 0], pairs[p, 1], pairs[p, 2] = y, entities[y], documents[y]
                weights.append(mass[y])
                p += 1
            if entry[y] < typed_starts[x] or typed[entry[y], 2] != kind[i]:
                typed[t, 0], typed[t, 1], typed[t, 2] = y, 0, kind[i]
                entry[y] = t
                t += 1
            typed[entry[y], 1] += 1
        pair_starts[x + 1], typed_starts[x + 1] = p, t
        for i in met:
            entities[slot[i]] = documents[slot[i]] = mass[slot[i]] = 0
    return margins, pairs[:p].copy(), np.array(weights), pair_starts, typed[:t].copy(), typed_starts


@njit(cache=True, nogil=True)
def _neighbours(places: Array, slot: Array, chain: Array, window: int, last: Array) -> list[int]:
    """The fillers near these places in their chains, one for each chain and slot.

    `last` is scratch space with -1 for every slot, and is left so.
    """
    met = []
    i = 0
    for k, place in enumerate(places):
        own = chain[place]
        if k == 0 or chain[places[k - 1]] != own:
            i = place
            while i > 0 and chain[i - 1] == own and place - i < window:
                i -= 1
        i = max(i, place - window)
        while i < len(slot) and chain[i] == own and i - place <= window:
            if last[slot[i]] != own:
                last[slot[i]] = own
                met.append(i)
            i += 1
    for i in met:
        last[slot[i]] = -1
    return met


@njit(cache=True, nogil=True)
def _with_room(rows: Array, needed: int) -> Array:
    if needed <= len(rows):
        return rows
    larger = np.empty((2 * needed, rows.shape[1]), rows.dtype)
    for i in range(len(rows)):
        for j in range(rows.shape[1]):
            larger[i, j] = rows[i, j]
    return larger
