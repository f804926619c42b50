"""The event model's states for a document, and the small networks that learnt ESC from them.

One graph gives each token a state, its place in a trigger and a class. A second scores pairs of
events from those states. `training/story_layers` defines both.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fabula.annotators.entities.features import Array
from fabula.annotators.events.questions import auxiliaries
from fabula.annotators.syntax.tree import Tree
from fabula.models import encoder, event_encoder
from fabula.models.fetching import session
from fabula.models.heads import code
from fabula.models.overlay import weights_file

CLASSES = ("OCCURRENCE", "STATE", "REPORTING", "ASPECTUAL", "CAUSATIVE", "PERCEPTION", "GENERIC")
TRAITS = 6  # codes for each token
_TOKENS = 2000  # read at once


class Reading(NamedTuple):
    """A row for each token."""

    states: Array
    places: Array  # the probability that it is outside a trigger, opens one, or continues one
    classes: Array  # an index into CLASSES


def weights(name: str) -> Path:
    return weights_file(f"story/default/{name}")


@cache
def network(path: Path) -> Any:
    return session(path)


@lru_cache(maxsize=1)
def word_states(tree: Tree) -> Array:
    """The event model's, for a whole document, computed once for all its layers."""
    states = np.zeros((len(tree.words), len(event_encoder.DEPTHS), encoder.SIZE), np.int8)
    for block in _blocks(tree):
        tokens = [_worth_reading(tree, sentence) for sentence in block]
        rows = [token for some in tokens for token in some]
        states[rows] = event_encoder.read([[tree.words[n] for n in some] for some in tokens])
    return states


def _worth_reading(tree: Tree, sentence: slice) -> list[int]:
    """All of a sentence, but of a table of figures only the words."""
    tokens = range(sentence.start, sentence.stop)
    table = len(tokens) >= 20 and tree.tag[sentence].count("CD") > 0.3 * len(tokens)
    return [token for token in tokens if not table or any(map(str.isalpha, tree.words[token]))]


def _blocks(tree: Tree) -> Iterator[list[slice]]:
    """Runs of sentences, so that a book needs no more working memory than an article."""
    for _, block in groupby(sentences(tree), lambda sentence: sentence.start // _TOKENS):
        yield list(block)


def sentences(tree: Tree) -> list[slice]:
    found, start = [], 0
    for _, tokens in groupby(tree.sentence):
        found.append(slice(start, start := start + len(list(tokens))))
    return found


def token_inputs(tree: Tree) -> tuple[Array, Array]:
    """For each token the codes of its traits, and the tokens that it sees. -1 is none."""
    codes, neighbours = (np.empty((len(tree.words), width), np.int64) for width in (TRAITS, 4))
    for sentence in sentences(tree):
        for token in range(sentence.start, sentence.stop):
            word, head, children = tree.words[token], tree.head[token], tree.children[token]
            traits = (
                f"tag {tree.tag[token]}",
                f"relation {tree.relation[token]}",
                f"case {word[:1].isupper()} {word.isupper()} {token == sentence.start}",
                f"ending {tree.lower[token][-3:]}",
                f"arc {max(min(head - token, 3), -3)}",
                f"helpers {auxiliaries(tree, token) if children else ''}",
            )
            codes[token] = [code(trait) for trait in traits]
            marker = tree.child(token, "case", "mark", "prt", "det") if children else None
            seen = (token - 1, token + 1, head, -1 if marker is None else marker)
            neighbours[token] = [n if sentence.start <= n < sentence.stop else -1 for n in seen]
    return codes, neighbours


def read(tree: Tree) -> Reading:
    return _read(tree, weights("tokens.onnx"))


@lru_cache(maxsize=1)
def _read(tree: Tree, path: Path) -> Reading:
    vectors, (codes, neighbours) = word_states(tree), token_inputs(tree)
    whole: list[Array] = []  # filled block by block, since a book's states are too large to copy
    for block in _blocks(tree):
        rows = slice(block[0].start, block[-1].stop)
        local = np.maximum(neighbours[rows] - rows.start, -1)
        inputs = {"vectors": vectors[rows], "codes": codes[rows], "neighbours": local}
        outputs = network(path).run(None, inputs)
        whole = whole or [np.empty((len(codes), *x.shape[1:]), x.dtype) for x in outputs]
        for array, output in zip(whole, outputs, strict=True):
            array[rows] = output
    states, places, classes = whole
    return Reading(states, places, classes.argmax(axis=1))
