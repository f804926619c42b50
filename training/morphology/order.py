"""Which function follows which, from Propp's appendix and from labelled tales."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np

from fabula.annotators.tales.functions import SYMBOLS
from fabula.annotators.tales.linear import Array
from fabula.document.propp import plain

# The number in Afanasyev's collection of each of Finlayson's files, story1 to story15.
AFANASYEV = (148, 113, 163, 162, 151, 152, 154, 131, 108, 145, 135, 149, 114, 127, 140)
SMOOTHING = 15.0  # steps' worth of belief in Propp's order


def appendix(corpora: Path) -> dict[int, list[str]]:
    """The functions of each tale, move after move."""
    found = defaultdict(list)
    lines = (corpora / "propp-appendix3" / "ResolvedMoves.txt").read_text(encoding="utf-8")
    for number, string in re.findall(r"^(\d+)\t.*\t(.*)$", lines, re.MULTILINE):
        for symbol in re.findall(r"Pr|Rs|Ex|[A-Za-z↑↓]", string):
            symbol = {"↑": "up", "↓": "down"}.get(symbol, plain(symbol))
            found[int(number)] += [symbol] * (symbol in SYMBOLS)
    return found


def transitions(strings: Iterable[list[str]]) -> Array:
    """A row for each function and a last one for the start."""
    size = len(SYMBOLS)
    counts = np.zeros((size + 1, size))
    for string in strings:
        for before, after in pairwise([-1, *map(SYMBOLS.index, string)]):
            counts[before, after] += 1
    ahead = np.arange(size) - np.array([*range(size), 0])[:, None]
    prior = (counts.sum(axis=0) + 1) * np.where(ahead >= 0, 0.9 ** abs(ahead), 0.2)
    counts += SMOOTHING * prior / prior.sum(axis=1, keepdims=True)
    return counts / counts.sum(axis=1, keepdims=True)
