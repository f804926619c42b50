"""Which stories are of one kind, judged by their events and plot links alone."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

import numpy as np
from scipy import sparse

from fabula.patterns.families import family, rarity
from fabula.storylines.coreference import gather
from fabula.storylines.network import Array
from fabula.storylines.result import Storyline

KIN = 0.24  # the least mean cosine between two groups of one kind, were they told in full
_PARTIAL = 1.5  # articles that tell half of a story
_MOST = 40  # events in a signature, and links, so that a long story is not like every other
_LINK_WEIGHT = 0.5

Key = TypeVar("Key", bound=Hashable)
Signature = Mapping[Hashable, float]


def signature(story: Storyline, links: float = _LINK_WEIGHT) -> Signature:
    """The weight of each family of events, and of each pair that a plot link joins."""
    events: defaultdict[str, float] = defaultdict(float)
    leading = {}
    for event in story.events:
        found = Counter(filter(None, map(family, () if event.aside else event.mentions)))
        for name, count in found.items():
            events[name] += event.importance * count
        if found:
            leading[event.id] = found.most_common(1)[0][0], event.importance
    pairs: defaultdict[tuple[str, str], float] = defaultdict(float)
    for link in story.links:
        if link.cause in leading and link.effect in leading:
            (cause, one), (effect, other) = leading[link.cause], leading[link.effect]
            pairs[cause, effect] += link.support * math.sqrt(one * other)
    by_event = {name: math.sqrt(weight) * rarity(name) for name, weight in events.items()}
    by_link = {(a, b): math.sqrt(w * rarity(a) * rarity(b)) for (a, b), w in pairs.items()}
    return dict([*_strongest(by_event, 1), *_strongest(by_link, links)])


def _strongest(weights: Mapping[Key, float], length: float) -> list[tuple[Key, float]]:
    kept = sorted(weights.items(), key=lambda item: -item[1])[:_MOST]
    norm = math.hypot(*(weight for _, weight in kept)) or 1
    return [(key, length * weight / norm) for key, weight in kept]


def vectors(signatures: Iterable[Signature]) -> sparse.csr_array:
    """A row of length 1 for each signature. That of a story without events is empty."""
    numbers: dict[Hashable, int] = {}
    columns: list[int] = []
    values: list[float] = []
    starts = [0]
    for weights in signatures:
        norm = math.hypot(*weights.values()) or 1
        columns += [numbers.setdefault(key, len(numbers)) for key in weights]
        values += [weight / norm for weight in weights.values()]
        starts.append(len(columns))
    return sparse.csr_array((values, columns, starts), shape=(len(starts) - 1, len(numbers)))


def kinds(rows: sparse.csr_array, articles: Array) -> Iterator[list[int]]:
    """The groups of two or more stories, from their rows and the number of articles in each.

    One article tells only part of its story, which makes two stories look less alike than they are.
    The cosines are corrected for that, so a group must also be closer than chance would make it.
    """
    told = articles / (articles + _PARTIAL)
    # The nearest of many stories is nearer than the nearest of a few.
    chance = 0.18 + 0.025 * math.log(max(len(articles), 1))
    for group in clusters(sparse.csr_array(rows / np.sqrt(told)[:, None]), KIN):
        while len(group) > 1:
            likeness = typicality(rows[group])
            evidence = (len(group) - 1) / np.mean(1 / articles[group])
            strays = int((likeness < chance / math.sqrt(evidence)).sum())
            if not strays:
                yield group
                break
            # The worst go first, since they make the others look worse.
            kept = np.argsort(likeness, kind="stable")[(strays + 3) // 4 :]
            group = [group[place] for place in sorted(kept)]


def clusters(rows: sparse.csr_array, least: float) -> list[list[int]]:
    """Average-link clusters, by the nearest-neighbour chain, which holds no table of all pairs.

    A group with no neighbour near enough is done, since no merge of others can bring one nearer.
    """
    count, columns = rows.shape[0], rows.T.tocsr()
    label, sizes, done = np.arange(count), np.ones(count), np.zeros(count, bool)
    sums: dict[int, sparse.csr_array] = {}  # of the rows of each group of several

    def total(group: int) -> sparse.csr_array:
        return sums[group] if group in sums else rows[group : group + 1]

    chain: list[int] = []
    while chain or not done.all():
        chain = chain or [int(done.argmin())]
        group, own = chain[-1], total(chain[-1])
        dots = own.data @ columns[own.indices]
        likeness = np.bincount(label, dots, count) / (sizes * sizes[group])
        likeness[done] = likeness[group] = -1
        # A tie goes to the chain itself, or it could run in a circle.
        likeness[chain[-2:-1]] += 1e-9
        nearest = int(likeness.argmax())
        if likeness[nearest] < least:
            done[chain.pop()] = True
        elif chain[-2:-1] == [nearest]:
            sums[nearest] = total(nearest) + sums.pop(group, own)
            label[label == group], done[group] = nearest, True
            sizes[nearest] += sizes[group]
            del chain[-2:]
        else:
            chain.append(nearest)
    return gather(label.tolist())


def typicality(rows: sparse.csr_array) -> Array:
    """The mean cosine of each row with the others."""
    others = rows @ rows.sum(axis=0) - rows.power(2).sum(axis=1)
    return np.round(others / (rows.shape[0] - 1), 3)
