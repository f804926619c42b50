"""What speaks for and against two mentions of a story being one event."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain

import numpy as np

from fabula.models.encoder import SIZE
from fabula.models.heads import MEANING
from fabula.models.network import Array
from fabula.storylines.star.articles import Article, Mention
from fabula.storylines.terms import rarity, tf_idf

LEAST_COSINE = 0.3  # of the vectors of two mentions with different lemmas, to be compared at all

Place = tuple[Article, Mention]


def codes(keys: Iterable[Hashable]) -> Array:
    """A number for each key, the same for equal keys."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.int64)


def _members(groups: Array) -> Array:
    """A row for each group, with a 1 for each of its mentions."""
    return (np.arange(groups.max() + 1)[:, None] == groups).astype(np.float32)


class Pairs:
    """The pairs of some mentions that are alike enough to be worth a closer look."""

    def __init__(self, places: Sequence[Place]) -> None:
        self.places = places
        self.mentions = mentions = [mention for _, mention in places]
        self.articles = list({article.id: article for article, _ in places}.values())
        self.article = codes(article.id for article, _ in places)
        self.sentence = codes((article.id, mention.sentence) for article, mention in places)
        self.lemma = codes(mention.lemma for mention in mentions)
        data = b"".join(mention.event.vector.ljust(MEANING + SIZE, b"\0") for mention in mentions)
        both = np.frombuffer(data, np.int8).reshape(len(places), -1).astype(np.float32)
        told, words = np.split(both, [MEANING], axis=1)
        # Whole numbers multiply exactly, so the same pairs are chosen on every machine.
        self.cosines = [x @ x.T / np.float32(127**2) for x in (told, words)]
        self.vectors = told / 127, words / 127
        alike = (np.maximum(*self.cosines) >= LEAST_COSINE) | (self.lemma[:, None] == self.lemma)
        self.first, self.second = np.nonzero(np.triu(alike, 1))

    def features(self) -> Array:
        """A row for each pair. It is the same whichever mention comes first."""
        contexts = [mention.context for mention in self.mentions]
        told = ((*c.slots, c.near, c.numbers, c.calendar, [*chain(*c.slots)]) for c in contexts)
        bags = list(zip(*told, strict=True))
        views = [tf_idf(view) for view in bags]
        columns = [*self._triggers(), *self._contexts(views), *self._lemmas(views), *self._places()]
        traits = self._traits().T.copy()
        ends = traits.take(self.first, axis=1), traits.take(self.second, axis=1)
        return np.vstack([*columns, np.minimum(*ends), np.maximum(*ends)], dtype=np.float32).T

    def _same(self, keys: Array) -> Array:
        return keys[self.first] == keys[self.second]

    def _cosines(self, rows: Array, groups: Array) -> Array:
        """For each pair, the cosine of the rows that its two groups have."""
        table = rows @ rows.T
        lengths = np.sqrt(table.diagonal()) + 1e-9
        return self._between(table / lengths / lengths[:, None], groups)

    def _between(self, table: Array, groups: Array) -> Array:
        return table.take(groups[self.first] * len(table) + groups[self.second])

    def _triggers(self) -> list[Array]:
        spelt = [f" {lemma} " for lemma in dict.fromkeys(m.lemma for m in self.mentions)]
        letters = [[word[n : n + 3] + "#" for n in range(len(word) - 2)] for word in spelt]
        return [
            *(cosines[self.first, self.second] for cosines in self.cosines),
            self._same(self.lemma),
            self._same(codes(mention.word for mention in self.mentions)),
            self._same(codes(mention.lemma[:4] for mention in self.mentions)),
            self._cosines(tf_idf(letters), self.lemma),
        ]

    def _contexts(self, views: Sequence[Array]) -> list[Array]:
        """How alike the arguments, sentences and articles are, and whether arguments clash."""
        columns = []
        for view in views:
            filled = view.sum(axis=1) > 0
            columns.append(np.sqrt((view @ view.T)[self.first, self.second]))
            columns.append(filled[self.first] & filled[self.second] & (columns[-1] == 0))
        sentences = {(a.id, m.sentence): (a, a.sentence_terms[m.sentence]) for a, m in self.places}
        names = [[w for w in said if w in a.profile.particulars] for a, said in sentences.values()]
        whole = [{**a.profile.common, **a.profile.particulars} for a in self.articles]
        return [
            *columns,
            self._cosines(tf_idf([said for _, said in sentences.values()]), self.sentence),
            self._cosines(tf_idf(names), self.sentence),
            self._cosines(tf_idf(whole), self.article),
            *(self._cosines(_members(self.sentence) @ x, self.sentence) for x in self.vectors),
        ]

    def _lemmas(self, views: Sequence[Array]) -> list[Array]:
        """How the story as a whole uses the two lemmas.

        Two words for one event ("foil", "thwart") have the same arguments and neighbours, and
        seldom share a sentence.
        """
        members, first, second = _members(self.lemma), self.first, self.second
        sizes, heads = members.sum(axis=1), np.array([mention.head for mention in self.mentions])
        left, right = np.nonzero(self.sentence[:, None] == self.sentence)
        left, right = left[left != right], right[left != right]
        together, neighbours = np.zeros((2, len(sizes), len(sizes)), np.float32)
        cells = self.lemma[left], self.lemma[right]
        np.add.at(together, cells, 1)
        np.add.at(neighbours, cells, np.exp(-np.abs(heads[left] - heads[right]) / 5))
        meanings = [members @ vectors / sizes[:, None] for vectors in self.vectors]
        uses = [*meanings, neighbours, members @ _members(self.article).T]
        columns = [
            self._cosines(rows, self.lemma) for rows in (*uses, *(members @ v for v in views))
        ]
        one, other = self.lemma[first], self.lemma[second]
        fewer, more = np.minimum(sizes[one], sizes[other]), np.maximum(sizes[one], sizes[other])
        for meetings in (together, neighbours):
            counts = meetings[one, other]
            columns += [counts / fewer, counts / more]
        columns += [np.log(size / sizes.max()) for size in (fewer, more)]
        fit = self.vectors[0] @ meanings[0].T
        ends = fit[first, other], fit[second, one]
        return [*columns, np.minimum(*ends), np.maximum(*ends)]

    def _places(self) -> list[Array]:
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
            around = chain(*context.slots)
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
                    mention.context.relation == "root",
                    mention.context.relation in ("compound", "amod"),
                    mention.context.helper in ("the", "this"),
                    mention.context.helper in ("a", "an", "another"),
                    mention.event.modality != "ACTUAL",
                    mention.event.negated,
                )
            )
        return np.array(rows, dtype=np.float32)
