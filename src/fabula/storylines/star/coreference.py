"""Which mentions, in one article or several, tell of the same event."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.special import expit

from fabula.models.network import Array, Network, shipped
from fabula.storylines.star.cannot_link import clashes
from fabula.storylines.star.dates import occasions
from fabula.storylines.star.pairs import Pairs, Place

WEIGHTS_NAME = "storylines/event-coreference"
THRESHOLD = 0.25  # the least mean probability of the pairs between two clusters that merge
AT_ONCE = 800  # new mentions; a longer story is read in parts, so that time grows linearly
_RECALLED, _EXAMPLES = 100, 3  # the largest instances so far, and the mentions that stand for each


def instances(places: Sequence[Place]) -> list[list[int]]:
    """The mentions of each instance, in order of first mention. Given coreference stands."""
    keys: list[Hashable] = [m.event.instance or n for n, (_, m) in enumerate(places)]
    if not all(article.has_instances for article, _ in places):
        for cluster in clusters(places, shipped(WEIGHTS_NAME)):
            given = Counter(keys[n] for n in cluster if places[n][0].has_instances)
            key = max(given, key=given.__getitem__, default=cluster[0])
            for n in cluster:
                keys[n] = keys[n] if places[n][0].has_instances else key
    return gather(keys)


def gather(keys: Sequence[Hashable]) -> list[list[int]]:
    """The places of equal keys."""
    found = defaultdict(list)
    for place, key in enumerate(keys):
        found[key].append(place)
    return list(found.values())


def clusters(places: Sequence[Place], network: Network) -> list[list[int]]:
    found: list[list[int]] = []
    recalled: list[list[int]] = []
    parts = -(-len(places) // AT_ONCE)
    for part in np.array_split(np.arange(len(places)), parts) if parts else ():
        examples = [(n, cluster) for cluster in recalled for n in cluster[:_EXAMPLES]]
        numbers = [n for n, _ in examples] + part.tolist()
        pairs = Pairs([places[n] for n in numbers])
        chances = expit(network(pairs.features())) if len(pairs.first) else np.zeros(0)
        fresh = []
        for members in gather(average_link(pairs, chances).tolist()):
            new = [numbers[member] for member in members if member >= len(examples)]
            if members[0] < len(examples):
                examples[members[0]][1].extend(new)
            else:
                fresh.append(new)
        found += fresh
        recalled = sorted(fresh + recalled, key=len, reverse=True)[:_RECALLED]
    parted = ((c, gather(occasions([places[n] for n in c]))) for c in found)
    return [[cluster[n] for n in part] for cluster, split in parted for part in split]


def average_link(pairs: Pairs, chances: Array, threshold: float = THRESHOLD) -> Array:
    """The cluster of each mention. A pair that was not compared has no chance."""
    count = len(pairs.mentions)
    if count < 2:
        return np.arange(count)
    distances = np.ones((count, count))
    distances[pairs.first, pairs.second] = 1 - chances
    for one, other in clashes(pairs.places):
        # So far apart that no mean over two clusters can make up for it.
        distances[one, other] = distances[other, one] = count**2
    tree = linkage(squareform(distances, checks=False), "average")
    return fcluster(tree, 1 - threshold, "distance")
