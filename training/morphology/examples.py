"""Tales of both kinds, parsed from raw text, with their labels as training examples."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

import fabula
from fabula import formats
from fabula.annotators.tales import (
    alignment,
    cast,
    functions,
    happenings,
    portraits,
    senses,
    subordination,
)
from fabula.annotators.tales.characters import Character, noun
from fabula.annotators.tales.linear import Array
from fabula.annotators.tree import Tree
from fabula.document import Document
from fabula.document.propp import ROLES, plain
from training.morphology.fitting import Example
from training.morphology.texts import labelled

NEWS = ("business", "courts", "obituaries")
GOLD_WEIGHT = 2  # people checked these labels; set beforehand, and never tuned
POOR_WEIGHT = 6  # they are one tale in ten


@dataclass
class Tale:
    """Either `key` has Finlayson's layers for it, or `label` the model's labels."""

    parsed: Document
    key: Document | None = None
    label: dict | None = None

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.parsed)

    @cached_property
    def senses(self) -> Example:
        candidates, rows = senses.rows(self.parsed, self.tree)
        gold, starts = alignment.gold_senses(self.key), self.parsed.tokens.start
        right = np.array([gold.get(starts[c.verb]) == c.synset for c in candidates])
        verbs = np.array([candidate.verb for candidate in candidates])
        shares = np.bincount(verbs, right)[verbs]  # two phrases may have the right sense
        return Example(rows, (right / np.maximum(shares, 1))[:, None], shares > 0, verbs)

    @cached_property
    def subordination(self) -> Example:
        document = alignment.with_gold_events(self.key, self.parsed)
        events, rows = subordination.rows(document, Tree(document))
        return Example(rows, np.isin(events, list(subordination.linked(self.key)))[:, None])

    @cached_property
    def characters(self) -> tuple[list[Character], Example]:
        found, rows = portraits.rows(self.parsed, self.tree)
        targets = np.zeros((len(found), len(ROLES)))
        for n, character in enumerate(found):
            targets[n, [ROLES.index(role) for role in self._roles(character)]] = 1
        return found, Example(rows, targets)

    def _roles(self, character: Character) -> set[str]:
        if self.key:
            chain = alignment.gold_chain(self.key, self.parsed, character.heads)
            return {persona.role for persona in self.key.personae if persona.entity == chain}
        # The labels are a sample of mentions, so they count for every use of their noun.
        word, tokens = noun(character.name), self.parsed.tokens
        for persona in self.label["personae"]:
            if any(self.tree.lower[tokens.at(start)] == word for start, _ in persona["mentions"]):
                return set(persona["roles"])
        return set()

    def give_cast(self, scores: Array) -> None:
        self.parsed.personae = cast.personae(self.parsed, self.characters[0], scores)

    def events(self) -> tuple[Example, Example]:
        """For valences and for functions. They depend on the cast that the tale has now."""
        numbers, rows = happenings.rows(self.parsed, self.tree)
        if self.key:
            values = {valence.event: valence.value for valence in self.key.valences}
            stated = [f for f in reversed(self.key.functions) if f.marking == "ACTUAL"]
            symbols = {event: plain(f.symbol) for f in stated for event in f.events}
            places = list(map(alignment.gold_events(self.key, self.parsed).get, numbers))
        else:
            values = {start: value for value, start, _ in self.label["valences"]}
            symbols = {start: symbol for symbol, start, _ in self.label["functions"]}
            places = [self.parsed.events[number].start for number in numbers]
        outputs = {symbol: n for n, symbol in enumerate(functions.SYMBOLS, 1)}
        valences = np.eye(7)[[values.get(place, 0) + 3 for place in places]]
        named = np.eye(len(outputs) + 1)[[outputs.get(symbols.get(p), 0) for p in places]]
        # Finlayson's annotators rated only some events; the others are not known to be neutral.
        rated = np.array([self.key is None or place in values for place in places])
        weight = GOLD_WEIGHT if self.key else 1
        return Example(rows, valences, weight * rated), Example(rows, named, weight)

    def fit(self, decoded: Array) -> Example:
        rows = functions.fit_rows(self.parsed, self.tree, decoded)
        poor = self.label["fit"] == "poor"
        return Example(rows, np.array([[not poor]]), POOR_WEIGHT if poor else 1)


def tales(corpora: Path, work: Path) -> tuple[list[Tale], list[Tale], list[Tale]]:
    """Finlayson's tales, the model-labelled ones, and news, which has no cast and fits poorly."""

    def read(path: Path) -> list[Document]:
        return list(formats.read(path, formats.ReadOptions(), formats.Notes()))

    keys = sorted(read(corpora / "propplearner"), key=lambda key: key.id)
    texts, labels = zip(*labelled(corpora), strict=True)
    demo = Path(fabula.__file__).parent / "demo"
    news = [d for kind in NEWS for d in read(demo / f"{kind}.jsonl")[:4]]
    raw = [Document(id=str(n), text=d.text) for n, d in enumerate([*keys, *texts, *news])]
    parsed = {document.text: document for document in fabula.annotate(raw, work, jobs=1)}
    return (
        [Tale(parsed[key.text], key=key) for key in keys],
        [Tale(parsed[d.text], label=label) for d, label in zip(texts, labels, strict=True)],
        [
            Tale(
                parsed[d.text],
                label={"fit": "poor", "personae": [], "valences": [], "functions": []},
            )
            for d in news
        ],
    )
