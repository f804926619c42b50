"""A text as arrays: what the models see, and what they should say."""

from dataclasses import dataclass

import numpy as np

from fabula.annotators.entities.features import Array
from fabula.annotators.events import network, plot_links
from fabula.annotators.events.pairs import Mentions, Pairs
from fabula.formats.annotated import ecbplus
from training.event_model.lessons import UNKNOWN, Lesson
from training.event_model.texts import SCORED
from training.story_layers import days
from training.story_layers.texts import Text


@dataclass
class Labelled:
    """Pairs of the events of one text."""

    sentence: Array  # of each event
    pairs: Pairs
    links: Array  # none, forward or backward
    same: Array


@dataclass
class Example:
    id: str
    kept: Array  # the tokens of the annotated sentences, for which the rest have a row
    vectors: Array
    codes: Array
    neighbours: Array
    labels: Array  # place in a trigger and class
    labelled: Labelled | None
    dates: days.Dates | None


def example(text: Text) -> Example | None:
    tree = text.tree
    lesson = Lesson(text.parsed, tree)
    lesson.mark_triggers("trigger", text.ecb)
    labels = np.column_stack([lesson.tag("trigger"), lesson.tag("class")])
    # The encoder has learnt the other topics' pairs by heart, so they would mislead here.
    labelled = _links(text) if ecbplus.topic(text.parsed.id) in SCORED else None
    used = (labels != UNKNOWN).any(axis=1)
    if labelled:
        used[labelled.pairs.anchors] = True
    kept = np.flatnonzero(np.isin(tree.sentence, np.array(tree.sentence)[used]))
    if not len(kept):
        return None
    codes, neighbours = (array[kept] for array in network.token_inputs(tree))
    neighbours = np.where(neighbours < 0, -1, np.searchsorted(kept, neighbours))
    vectors = network.word_states(tree)[kept]
    inputs = vectors, codes, neighbours
    dates = days.of_esc(text) if text.days else None
    return Example(text.parsed.id, kept, *inputs, labels[kept], labelled, dates)


def _links(text: Text) -> Labelled | None:
    gold = text.esc or text.ecb
    assert gold is not None
    numbers = [n for n, event in enumerate(gold.events) if plot_links.in_plot(event)]
    if len(numbers) < 2:
        return None
    events = [gold.events[n] for n in numbers]
    mentions = Mentions(text.parsed, text.tree, events)
    first, second = plot_links.candidates(len(events))
    ends = list(zip(first, second, strict=True))
    kinds = {None: 0 if text.esc else UNKNOWN, "PRECONDITION": 1, "FALLING_ACTION": 2}
    links = [kinds.get(text.links.get((numbers[a], numbers[b])), UNKNOWN) for a, b in ends]
    same = [bool(events[a].instance) and events[a].instance == events[b].instance for a, b in ends]
    labels = np.array([links, same])
    return Labelled(mentions.sentence, mentions.pairs(first, second), *labels)
