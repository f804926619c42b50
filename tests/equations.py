"""The equations of the papers, written out with no thought for speed."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations
from math import inf, log2

from fabula.schemas import scores, smoothing


class Plain:
    """A slot is (verb, "SUBJ"), a chain a list of slots, and a schema a list of chains."""

    def __init__(self, documents, settings, vectors=None):
        self.settings, self.vectors = settings, vectors
        self.weights = Counter()
        self.pmi = cache(self.pmi)
        self.slots, self.pairs, self.typed = Counter(), Counter(), Counter()
        self.types = set()
        self.attesting = attesting = defaultdict(set)
        frequency = Counter(e.lemma for d in documents for e in d.events for _ in e.participants)
        for document in documents:
            for number, entity in enumerate(document.entities):
                self.types.add(entity.type)
                filled = [
                    (event.lemma, participant.slot)
                    for event in document.events
                    for participant in event.participants
                    if participant.entity == number
                    and event.lemma not in settings.stop_verbs
                    and frequency[event.lemma] >= settings.min_count
                ]
                self.slots.update(set(filled))
                for pair in {
                    frozenset((x, y))
                    for (i, x), (j, y) in combinations(enumerate(filled), 2)
                    if x != y and j - i <= (settings.window or len(filled))
                }:
                    partners = min(len(set(filled)) - 1, 2 * settings.window or inf)
                    self.weights[pair] += partners**-settings.damping
                    self.pairs[pair] += 1
                    self.typed[pair, entity.type] += 1
                    attesting[pair].add(document.id)
        self.seen = {pair for pair in self.pairs if len(attesting[pair]) >= settings.min_count}
        self.margins = Counter()
        for pair, n in self.weights.items():
            self.margins.update(dict.fromkeys(pair, n))
        self.total = self.margins.total()

    def pmi(self, x, y):
        pair = frozenset((x, y))
        n, by_chance = self.weights[pair], self.margins[x] * self.margins[y] / self.total
        if not self.settings.smoothing:
            return log2(n / by_chance)
        k = smoothing.PRIOR_COUNT
        by_chance = min(by_chance, smoothing.MAX_CHANCE * min(self.margins[x], self.margins[y]))
        prior = 2 ** (smoothing.SLOPE * (self.vectors[x] @ self.vectors[y] - smoothing.NEUTRAL))
        smoothed, d = log2((n + k) / (by_chance + k / prior)), len(self.attesting[pair])
        return max(smoothed - scores.NEGLIGIBLE, 0) * d / (d + scores.HALF_TRUSTED)

    def type_term(self, x, y, a):
        if frozenset((x, y)) not in self.seen:
            return 0
        freq = self.typed[frozenset((x, y)), a]
        return self.settings.type_weight * (log2(freq) if freq else -1)

    def sim(self, x, y, a):
        return self.pmi(x, y) + self.type_term(x, y, a) if frozenset((x, y)) in self.seen else 0

    def score(self, chain, a):
        return sum(self.type_term(x, y, a) for x, y in combinations(chain, 2))

    def chainsim(self, chain, x):
        best = max(self.score(chain, a) + sum(self.sim(c, x, a) for c in chain) for a in self.types)
        if self.settings.chain_bonus:
            return best
        return best - max(self.score(chain, a) for a in self.types)

    def slots_of(self, verb):
        slots = [(verb, slot) for slot in ("SUBJ", "OBJ", "PREP")]
        return [x for x in slots if self.slots[x] >= self.settings.min_count]

    def narsim(self, schema, verb):
        return sum(
            max([self.settings.beta, *(self.chainsim(chain, x) for chain in schema)])
            for x in self.slots_of(verb)
        )


def presence(verbs, document):
    matches = [
        n
        for event in document.events
        for n, sentence in enumerate(document.sentences)
        if event.lemma in verbs and sentence.start <= event.start < sentence.end
    ]
    if not matches:
        return 0
    length, held = len(document.sentences), set(matches)
    nearest = [min((abs(i - j) for j in held - {i}), default=length) for i in held]
    return len(matches) / length / (sum(nearest) / len(nearest))
