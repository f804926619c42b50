"""Near-copies: reprints, updates and corrections, which would pass for a formula.

Texts written to a template share their wording too, but not their names and numbers.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from fabula.schemas.table import Array

SHARED_WORDING = 0.6  # of the shorter text's runs of three words
SHARED_PARTICULARS = 0.8  # of its names and numbers; one alone may always differ
SAME_WORDING = 0.95  # beyond this, names and numbers do not matter
SKETCH = 128  # hashes kept of each kind, so that a long text costs no more than a short one
KEYS, CROWD = 16, 12  # hashes by which a text is looked up, and texts filed under any one

_WORD = re.compile(r"\w+(?:[.,]\d+)*")


class Sketch(NamedTuple):
    """The smallest hashes of a text's parts, which are a fair sample of them."""

    words: int
    wording: Array
    particulars: Array


def sketch(text: str) -> Sketch:
    words = _WORD.findall(text)
    hashes = np.array([crc32(word.lower().encode()) for word in words], np.uint64)
    runs = _mix(_mix(_mix(hashes[:-2]) + hashes[1:-1]) + hashes[2:])
    # A capital makes a name only of a word that the text never writes in lower case.
    plain = np.array([word.islower() and word.isalpha() for word in words], bool)
    particulars = _mix(np.setdiff1d(hashes, hashes[plain]))
    return Sketch(len(words), _smallest(runs), _smallest(particulars))


def is_copy(text: Sketch, longer: Sketch) -> bool:
    missing, of = _missing(text.wording, longer.wording)
    if not of or missing > (1 - SHARED_WORDING) * of:
        return False
    if missing <= (1 - SAME_WORDING) * of:
        return True
    missing, of = _missing(text.particulars, longer.particulars)
    return missing <= max(1, (1 - SHARED_PARTICULARS) * of)


def originals(sketches: Sequence[Sketch]) -> Array:
    """For each text, the place of the longer one that it copies, or else its own."""
    original = np.arange(len(sketches))
    filed: defaultdict[int, list[int]] = defaultdict(list)
    for place in np.argsort([-s.words for s in sketches], kind="stable").tolist():
        text = sketches[place]
        keys = text.wording[:KEYS].tolist()
        for other, _ in Counter(o for key in keys for o in filed.get(key, ())).most_common(CROWD):
            if is_copy(text, sketches[other]):
                original[place] = other
                break
        else:
            for key in keys:
                if len(filed[key]) < CROWD:
                    filed[key].append(place)
    return original


def _missing(own: Array, other: Array) -> tuple[int, int]:
    """How many of a text's hashes the other lacks, of those that its sketch can answer for."""
    if len(other) == SKETCH:
        own = own[own <= other[-1]]
    return len(set(own.tolist()).difference(other.tolist())), len(own)


def _mix(hashes: Array) -> Array:
    return (hashes ^ (hashes >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)


def _smallest(hashes: Array) -> Array:
    return np.unique((hashes >> np.uint64(32)).astype(np.uint32))[:SKETCH].copy()
