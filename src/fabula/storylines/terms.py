"""The words that tell what a text is about, and how rare each is."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from fabula.document import Document
from fabula.storylines.network import FOLDER, Array

FREQUENCIES = "news-words.txt"
UNSEEN = 2  # added to each word's count of articles
URL = re.compile(r"\b(?:https?://|www\.)\S+")

Bag = Mapping[str, float]


class Term(NamedTuple):
    token: int
    word: str  # a name in lower case, or a lemma
    particular: bool  # a name or a number


def terms(document: Document) -> list[Term]:
    """The nouns, verbs, adjectives and numbers of a text, but for those in web addresses."""
    tokens, text = document.tokens, document.text
    addresses = {token for url in URL.finditer(text) for token in tokens.within(*url.span())}
    found = []
    for token, (tag, lemma) in enumerate(zip(tokens.tag, tokens.lemma, strict=True)):
        if tag[:2] in ("NN", "VB", "JJ", "CD") and lemma[:1].isalnum() and token not in addresses:
            particular = tag.startswith(("NNP", "CD"))
            word = text[tokens.start[token] : tokens.end[token]] if particular else lemma
            found.append(Term(token, word.lower(), particular))
    return found


@cache
def _news() -> tuple[int, dict[str, int]]:
    """A number of news articles, and how many of them have each word."""
    total, *lines = (FOLDER / FREQUENCIES).read_text(encoding="utf-8").splitlines()
    rows = (line.split(" ") for line in lines)
    return int(total), {word: int(count) for count, *words in rows for word in words}


def rarity(word: str) -> float:
    """Inverse document frequency in news at large.

    A pile's own frequencies would mislead: in a pile about one story, its names are everywhere.
    """
    total, counts = _news()
    return math.log(total / (counts.get(word, 0) + UNSEEN))


def count_matrix(bags: Sequence[Bag | Iterable[str]]) -> tuple[sparse.csr_array, list[str]]:
    """A row for each bag of words, and the word of each column."""
    columns: dict[str, int] = {}
    counted = [bag if isinstance(bag, dict) else Counter(bag) for bag in bags]
    indices = [columns.setdefault(word, len(columns)) for bag in counted for word in bag]
    values = np.array([value for bag in counted for value in bag.values()], np.float32)
    starts = np.cumsum([0, *map(len, counted)])
    shape = len(counted), len(columns)
    matrix = sparse.csr_array((values, np.array(indices, np.int32), starts), shape=shape)
    matrix.sort_indices()
    return matrix, list(columns)


def unit_rows(counts: sparse.csr_array, weights: Array) -> sparse.csr_array:
    """Damped counts times the weight of each column, with each row scaled to length 1."""
    matrix = counts.copy()
    matrix.data = (np.log1p(matrix.data) * weights[matrix.indices]).astype(np.float32)
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr)) + 1e-9
    return matrix


def tf_idf(bags: Sequence[Bag | Iterable[str]]) -> sparse.csr_array:
    counts, words = count_matrix(bags)
    return unit_rows(counts, np.array([rarity(word) for word in words]))


def row_dots(matrix: sparse.csr_array, first: Array, second: Array) -> Array:
    """The dot product of each pair of rows."""
    blocks = [
        matrix[first[n : n + _PAIRS]].multiply(matrix[second[n : n + _PAIRS]]).sum(axis=1)
        for n in range(0, len(first), _PAIRS)
    ]
    return np.concatenate([np.zeros(0, np.float32), *blocks])


_PAIRS = 20_000  # multiplied at once
