"""Sentences that a follow-up article takes over word for word.

They are no second witness. In the BBC's business news, they account for nearly half of the pairs
with a rare verb that occur in two documents.
"""

import numpy as np
from numba import njit

from fabula.schemas.table import Array, Events, EventTable, openings, owners

MIN_LENGTH = 60  # characters; a shorter sentence may well be written twice
FORMULA = 5  # documents; a sentence in so many is a formula of the genre, and counts each time

_SALT = np.random.default_rng(0).integers(2**32, size=251, dtype=np.uint32)


def fingerprints(text: str, starts: Array, ends: Array) -> Array:
    """For each sentence, a sum over its characters that ignores white space; 0 if it is short."""
    return _fingerprints(np.frombuffer(text.encode("utf-32-le"), np.uint32), starts, ends)


@njit(cache=True, nogil=True)
def _fingerprints(codes: Array, starts: Array, ends: Array) -> Array:
    sums = np.zeros(len(starts), np.uint32)
    for n in range(len(sums)):
        if ends[n] - starts[n] >= MIN_LENGTH:
            total = 0
            for code in codes[starts[n] : ends[n]]:
                total += _SALT[code % len(_SALT)] * (code > ord(" "))
            sums[n] = total & 0xFFFFFFFF
    return sums


def reprints(events: Events) -> Array:
    """The sentences that an earlier document has too, each as its row above its fingerprint."""
    held, first = [], 0
    for block in events.blocks():
        keys = _sentences(block, first)[block.events["wording"] > 0]
        held.append(_swapped(keys[openings(keys)]))
        first += len(block)
    keys = np.concatenate(held)
    del held
    keys.sort()
    wording = (keys >> 32).astype(np.uint32)
    again = np.flatnonzero((wording[1:] == wording[:-1]) & (keys[1:] != keys[:-1])) + 1
    _, group, copies = np.unique(wording[again], return_inverse=True, return_counts=True)
    return np.sort(_swapped(keys[again[copies[group] + 1 < FORMULA]]))


def reprinted(block: EventTable, first: int, sentences: Array) -> Array:
    """Which fillers of a block stand in these `reprints`. It starts at the row `first`."""
    own = slice(*sentences.searchsorted(np.array([first, first + len(block)], np.uint64) << 32))
    found = np.zeros(len(block.fillers), bool)
    arrays = block.events, block.event_starts, block.fillers, block.filler_starts
    _mark(*arrays, sentences[own].astype(np.int64) - (first << 32), found)
    return found


@njit(cache=True, nogil=True)
def _mark(
    events: Array, event_starts: Array, fillers: Array, starts: Array, keys: Array, found: Array
) -> None:
    low = 0
    while low < len(keys):
        row = keys[low] >> 32
        high = np.searchsorted(keys, (row + 1) << 32)
        for i in range(starts[row], starts[row + 1]):
            key = row << 32 | events[event_starts[row] + fillers[i].event].wording
            found[i] = keys[low + np.searchsorted(keys[low : high - 1], key)] == key
        low = high


def _sentences(block: EventTable, first: int) -> Array:
    return (owners(block.event_starts) + first).astype(np.uint64) << 32 | block.events["wording"]


def _swapped(keys: Array) -> Array:
    return keys << 32 | keys >> 32
