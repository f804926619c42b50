"""What speaks for and against two mentions of a story being one event."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from fabula.annotators.encoder import SIZE
from fabula.storylines.articles import Article, Context, Mention
from fabula.storylines.network import Array
from fabula.storylines.terms import rarity, row_dots, tf_idf

LEAST_COSINE = 0.2  # of the vectors of two mentions with different lemmas, to be compared at all
_FUTURE = {"will", "to", "would", "could", "may", "might", "'ll", "should"}

Place = tuple[Article, Mention]


def codes(keys: Iterable[Hashable]) -> Array:
    """A number for each key, the same for equal keys."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)


class Pairs:
    """The pairs of some mentions that are alike enough to be worth a closer look."""

    def __init__(self, places: Sequence[Place]) -> None:
        self.places = places
        self.mentions = mentions = [mention for _, mention in places]
        self.articles = list({article.id: article for article, _ in places}.values())
        self.article = codes(article.id for article, _ in places)
        self.sentence = codes((article.id, mention.sentence) for article, mention in places)
        self.lemma = codes(mention.lemma for mention in mentions)
        data = b"".join(mention.event.vector.ljust(SIZE, b"\0") for mention in mentions)
        self.vectors = np.frombuffer(data, np.int8).reshape(len(places), -1).astype(np.float32)
        # Whole numbers multiply exactly, so the same pairs are chosen on every machine.
        self.cosines = self.vectors @ self.vectors.T / np.float32(127**2)
        self.vectors /= 127
        alike = (self.cosines >= LEAST_COSINE) | (self.lemma[:, None] == self.lemma)
        self.first, self.second = np.nonzero(np.triu(alike, 1))

    def features(self) -> Array:
        """A row for each pair. It is the same whichever mention comes first."""
        columns = [*self._triggers(), *self._contexts(), *self._positions()]
        for values in self._traits().T:
            ends = values[self.first], values[self.second]
            columns += [np.minimum(*ends), np.maximum(*ends)]
        return np.array(columns, dtype=np.float32).T

    def _same(self, keys: Array) -> Array:
        return keys[self.first] == keys[self.second]

    def _between(self, table: Array, groups: Array) -> Array:
        return table[groups[self.first], groups[self.second]]

    def _likeness(self, bags: Sequence[Iterable[str]], groups: Array) -> Array:
        matrix = tf_idf(bags)
        return self._between((matrix @ matrix.T).toarray(), groups)

    def _centroid_cosines(self, groups: Array) -> Array:
        sums = np.zeros((groups.max() + 1, self.vectors.shape[1]), np.float32)
        np.add.at(sums, groups, self.vectors)
        sums /= np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9
        return self._between(sums @ sums.T, groups)

    def _triggers(self) -> list[Array]:
        spelt = [f" {lemma} " for lemma in dict.fromkeys(m.lemma for m in self.mentions)]
        letters = [[word[n : n + 3] + "#" for n in range(len(word) - 2)] for word in spelt]
        return [
            self.cosines[self.first, self.second],
            self._centroid_cosines(self.lemma),
            self._same(self.lemma),
            self._same(codes(mention.word for mention in self.mentions)),
            self._same(codes(mention.lemma[:4] for mention in self.mentions)),
            self._likeness(letters, self.lemma),
        ]

    def _contexts(self) -> list[Array]:
        contexts = [mention.context for mention in self.mentions]
        views = [[context[n] for context in contexts] for n in range(len(Context._fields))]
        views.append([(*c.subject, *c.object, *c.others) for c in contexts])
        columns = []
        for bags in views:
            filled = np.array([bool(bag) for bag in bags])
            columns.append(np.sqrt(row_dots(tf_idf(bags), self.first, self.second)))
            columns.append(filled[self.first] & filled[self.second] & (columns[-1] == 0))
        sentences = {(a.id, m.sentence): (a, a.sentence_terms[m.sentence]) for a, m in self.places}
        names = [
            [w for w in words if w in a.profile.particulars] for a, words in sentences.values()
        ]
        whole = [{**a.profile.common, **a.profile.particulars} for a in self.articles]
        return [
            *columns,
            self._likeness([words for _, words in sentences.values()], self.sentence),
            self._likeness(names, self.sentence),
            self._likeness(whole, self.article),
            self._centroid_cosines(self.sentence),
        ]

    def _positions(self) -> list[Array]:
        number = np.array([mention.sentence for mention in self.mentions])
        apart = np.log1p(np.abs(number[self.first] - number[self.second]))
        together = self._same(self.article)
        return [together, self._same(self.sentence), apart * together]

    def _traits(self) -> Array:
        count = len(self.articles)
        used = Counter(
            w for a in self.articles for w in {*a.profile.common, *a.profile.particulars}
        )
        leading = Counter(word for article in self.articles for word in article.profile.lead)
        rows = []
        for article, mention in self.places:
            word = mention.lemma.split(" ")[0]
            context = mention.context
            around = [*context.subject, *context.object, *context.others]
            rows.append(
                (
                    rarity(word),
                    used[word] / (count + 1),
                    leading[word] / (count + 1),
                    max((leading[other] for other in around), default=0) / (count + 1),
                    np.log1p(min(mention.sentence, 20)),
                    mention.sentence == article.headline,
                    mention.tag.startswith("VB"),
                    mention.tag == "NNS",
                    mention.relation == "root",
                    mention.relation in ("compound", "amod"),
                    mention.determiner in ("the", "this"),
                    mention.determiner in ("a", "an", "another"),
                    mention.determiner in _FUTURE,
                    mention.negated,
                    mention.word in ("said", "says", "say", "told", "according", "added"),
                )
            )
        return np.array(rows, dtype=np.float32)
