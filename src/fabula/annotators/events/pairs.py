"""What the networks of plot links and days are told about events and pairs of them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from fabula.annotators.entities.features import Array
from fabula.annotators.entities.mentions import head_token
from fabula.annotators.events import network, questions
from fabula.annotators.syntax.tree import Tree
from fabula.document import Document, Event
from fabula.models import encoder, heads
from fabula.models.encoder import unit
from fabula.models.network import shipped

_PASSAGE = 120  # events; a longer text is cut up, so that the work stays linear
_ARGUMENTS = {"subj", "subjpass", "obj", "agent", "obl", "nmod", "poss", "compound", "amod"}


class Pairs(NamedTuple):
    """A row for each pair of events, the earlier in the text first."""

    anchors: Array  # their head tokens
    codes: Array
    numbers: Array
    hidden: Array  # what the event model's head for two events makes of them


class Mentions:
    """Some events of a document, in text order."""

    def __init__(self, document: Document, tree: Tree, events: Sequence[Event]) -> None:
        self.tree = tree
        words = [head_token(document, tree, event) for event in events]
        self.heads = np.array(words, dtype=np.int64)
        self.sentence = np.array([tree.sentence[head] for head in words], dtype=np.int64)
        self._window = slice(max(min(words) - 60, 0), max(words) + 60)
        vectors = network.word_states(tree)
        own = unit(vectors[self.heads].astype(np.float32)).transpose(1, 0, 2)
        meanings = heads.meanings(vectors[self.heads])
        around = self._sentence_vectors(vectors)
        lemmas = [tree.lemma[head].lower() for head in words]
        alone = np.stack([word_meaning(lemma) for lemma in lemmas])
        clauses = [vectors[_clause(tree, head), 0].mean(axis=0) for head in words]
        near = unit(np.array(clauses, np.float32))
        self.likeness = np.stack(
            [
                *(own[:2] @ own[:2].transpose(0, 2, 1)),
                meanings @ meanings.T,
                around @ around.T,
                _equal(lemmas),
                _equal([lemma[:4] for lemma in lemmas]),
                alone @ alone.T,
                near @ near.T,
            ],
            axis=-1,
        )
        _, first, rank, size = np.unique(
            self.sentence, return_index=True, return_inverse=True, return_counts=True
        )
        repeats, order = Counter(lemmas), np.arange(len(words))
        counts: list[Any] = [
            order,
            rank,
            order - first[rank],
            size[rank],
            [repeats[x] for x in lemmas],
        ]
        counts += [
            [len(questions.chain(tree, h)) for h in words],
            [len(tree.children[h]) for h in words],
        ]
        others = self.likeness[..., 0] - np.eye(len(words))
        kin = (self.likeness[..., -2].clip(0) ** 3).sum(axis=1)
        central = [others.max(axis=1), np.log(kin), (own[0] * around).sum(axis=1)]
        central += [np.log((self.likeness[..., 2].clip(0) ** 4).sum(axis=1)), own[0] @ around[0]]
        self.numbers = np.column_stack([*np.log1p(counts), *central])

    def __len__(self) -> int:
        return len(self.heads)

    def pairs(self, first: Array, second: Array) -> Pairs:
        tree, a, b = self.tree, self.heads[first], self.heads[second]
        asked = questions.about_events(tree, a, b)
        distances = [b - a, second - first, self.sentence[second] - self.sentence[first]]
        numbers = np.column_stack(
            [
                *np.log1p(np.abs(distances)),
                self.likeness[first, second],
                self.numbers[first],
                self.numbers[second],
            ]
        )
        hidden = heads.hidden("events", network.word_states(tree), asked)
        floats = (columns.astype(np.float32) for columns in (numbers, hidden))
        return Pairs(asked.words[:, :2], asked.codes, *floats)

    def _sentence_vectors(self, vectors: Array) -> Array:
        numbers = np.array(self.tree.sentence[self._window])
        members = (self.sentence[:, None] == numbers).astype(np.float32)
        return unit(members @ vectors[self._window, 0].astype(np.float32))


@lru_cache(maxsize=20_000)
def word_meaning(word: str) -> Array:
    """Out of context, the encoder tells synonyms best: "blaze" and "fire"."""
    return encoder.meaning(encoder.encode([word]))


def passages(document: Document, wanted: Callable[[Event], bool]) -> list[list[int]]:
    """The indexes of some events, in text order and in runs of about equal length."""
    events = [number for number, event in enumerate(document.events) if wanted(event)]
    events.sort(key=lambda number: document.events[number].start)
    count = -(-len(events) // _PASSAGE)
    return [run.tolist() for run in np.array_split(events, count)] if events else []


def network_scores(tree: Tree, pairs: Pairs) -> list[Array]:
    """The probabilities of links (none, forward, backward), and of coreference."""
    low, high = pairs.anchors.min(), pairs.anchors.max() + 1
    inputs = pairs._asdict() | {"anchors": pairs.anchors - low}
    inputs["states"] = network.read(tree).states[low:high]
    return network.network(network.weights("pairs.onnx")).run(None, inputs)


def predict(name: str, table: Array) -> Array:
    """The probability that the small network of that name gives to each row."""
    return expit(shipped(f"story/default/{name}")(table))


def _clause(tree: Tree, token: int) -> list[int]:
    """An event's word and the nouns that depend on it."""
    below = [child for child in tree.children[token] if tree.relation[child] in _ARGUMENTS]
    return [
        token,
        *below,
        *(c for child in below for c in tree.children[child] if tree.is_nominal(c)),
    ]


def _equal(keys: list[str]) -> Array:
    return np.equal.outer(keys, keys).astype(np.float32)
