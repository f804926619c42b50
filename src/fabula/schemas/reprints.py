"""Sentences that a follow-up article takes over word for word.

They are no second witness. In the BBC's business news, they account for nearly half of the pairs
with a rare verb that occur in two documents.
"""

import numpy as np
from numpy.typing import NDArray

MIN_LENGTH = 60  # characters; a shorter sentence may well be written twice
FORMULA = 5  # documents; a sentence in so many is a formula of the genre, and counts each time

_SALT = np.random.default_rng(0).integers(2**32, size=251, dtype=np.uint32)


def fingerprints(
    text: str, starts: NDArray[np.integer], ends: NDArray[np.integer]
) -> NDArray[np.uint32]:
    """For each sentence, a sum over its characters that ignores white space; 0 if it is short."""
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    sums = np.zeros(len(codes) + 1, np.uint32)
    np.cumsum(_SALT[codes % len(_SALT)] * (codes > ord(" ")), out=sums[1:])
    return (sums[ends] - sums[starts]) * (ends - starts >= MIN_LENGTH)


def reprinted(wording: NDArray[np.uint32], document: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Which of these fingerprints, given in order of document, an earlier document has too."""
    order = np.argsort(wording, kind="stable")
    wording, document = wording[order], document[order]
    opens = np.diff(wording, prepend=0) != 0
    group = np.cumsum(opens)  # the short sentences are group 0
    holders = np.bincount(group, opens | (np.diff(document, prepend=-1) != 0))
    first = np.append(0, document[opens])
    found = np.empty(len(order), bool)
    found[order] = (group > 0) & (holders[group] < FORMULA) & (document != first[group])
    return found
