"""weights/story/default, and the same models for each fold in training/folds."""

import numpy as np
import torch

from fabula.annotators.events import plot_links
from fabula.evaluation import held_out
from fabula.formats.annotated import ecbplus
from fabula.models import manifest
from training.fitting import fit
from training.story_layers import days, network, texts
from training.story_layers.examples import example
from training.story_layers.export import export_networks

_MEMBERS, _EPOCHS = 3, 8


def train(corpora, _cache):
    seen = texts.news(corpora, range(min(ecbplus.TEST)))
    every = [one for one in map(example, seen) if one]
    other_genres = [*days.of_other_genres(corpora)]
    for fold in (None, *range(len(ecbplus.FOLDS))):
        news = [one for one in every if ecbplus.fold(one.id) != fold]
        folder = held_out.folder(fold) / "story" / "default"
        folder.mkdir(parents=True, exist_ok=True)
        networks, small = links(news, _EPOCHS)
        export_networks(networks, next(one for one in news if one.labelled), folder)
        small["anchors"] = days.train([one.dates for one in news if one.dates], other_genres)
        for name, one in small.items():
            one.save(folder / f"{name}.npz")
        manifest.update()
        print(f"Wrote {folder}", flush=True)


def links(news, epochs):
    """Each network of the first pass leaves out a third of the topics.

    The second pass learns from what it says of those, and so knows how far to trust it.
    """
    topics = sorted({ecbplus.topic(one.id) for one in news if one.labelled})
    members, rows = [], []
    for number in range(_MEMBERS):
        unseen = topics[number::_MEMBERS]
        seen = [one for one in news if ecbplus.topic(one.id) not in unseen]
        members.append(network.train(seen, epochs, number))
        own = (one for one in news if ecbplus.topic(one.id) in unseen and has_links(one))
        rows += [(*second_pass(members[-1:], one), one.labelled.links) for one in own]
    spread, ways, labels = map(np.concatenate, zip(*rows, strict=True))
    known, linked = labels >= 0, labels > 0
    return members, {
        "spread": fit(spread[known], linked[known], decay=1, steps=800),
        "direction": fit(ways[linked], labels[linked] == 1, hidden=(8,), decay=2, steps=300),
    }


def has_links(one):
    return one.labelled is not None and one.labelled.links.max() >= 0


@torch.no_grad()
def second_pass(members, one):
    passes = [[scores.softmax(1) for scores, _ in member([one])[2:]] for member in members]
    linked, same = (torch.stack(x).mean(0).numpy() for x in zip(*passes, strict=True))
    return plot_links.second_pass(one.labelled.sentence, one.labelled.pairs, linked, same[:, 1])
