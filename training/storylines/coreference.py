"""event-coreference.npz."""

import numpy as np

from fabula.evaluation.storyline_counts import key_of
from fabula.storylines.star.articles import read_article
from fabula.storylines.star.pairs import Pairs, codes
from training.fitting import fit


def examples(places, instances):
    """The features, label and weight of each pair among the listed mentions of one story."""
    pairs = Pairs(places)
    truth = codes(instances[key_of(place)] for place in places)
    sizes = np.bincount(truth)[truth]
    # Pairs grow with the square of an instance's size, and its part in the score does not.
    weights = (sizes[pairs.first] * sizes[pairs.second]) ** -0.25
    return pairs.features(), truth[pairs.first] == truth[pairs.second], weights


def labelled(document, own):
    """The mentions of a model-labelled passage, and their instances.

    ECB+ lists only sentences on a story's main events, where two mentions are far more often one.
    """
    article, firsts = read_article(document), {x: chain[0] for chain in own["same"] for x in chain}
    places = [(article, one) for one in article.mentions if one.context.head in own["events"]]
    heads = {key_of(place): place[1].context.head for place in places}
    return places, {key: firsts.get(head, head) for key, head in heads.items()}


def train(stories):
    return fit(
        *map(np.concatenate, zip(*stories, strict=True)), hidden=(64,), decay=0.5, steps=2500
    )
