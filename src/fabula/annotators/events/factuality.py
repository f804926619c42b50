"""Whether an event happened, by the event model. The rules' answer is part of its input."""

import numpy as np
from scipy.special import softmax

from fabula.annotators.entities.mentions import head_token
from fabula.annotators.events import network, questions
from fabula.annotators.syntax.tree import Tree
from fabula.document import GOLD, Document, Event, Factuality, Modality
from fabula.models import heads
from fabula.models.heads import Array, Questions

# Two thirds of the denials that only the model finds are something else, so they are mere doubts.
_OTHERS: tuple[Modality, ...] = ("UNCERTAIN", "UNCERTAIN", "HYPOTHETICAL", "GENERIC")


def mark(document: Document, tree: Tree) -> None:
    """What an annotator gave stands."""
    if document.layers.get("modality") == GOLD or not document.events:
        return
    words = [head_token(document, tree, event) for event in document.events]
    rows = heads.scores(
        "factuality", network.word_states(tree), about(tree, words, document.events)
    )
    for event, scores in zip(document.events, rows, strict=True):
        event.factuality = decided(scores, event)


def about(tree: Tree, words: list[int], events: list[Event]) -> Questions:
    each = (
        questions.about_event(word, tree.tag[word], event.modality, event.negated)
        for word, event in zip(words, events, strict=True)
    )
    return Questions(*map(np.concatenate, zip(*each, strict=True)))


def decided(scores: Array, rules: Event) -> Factuality:
    """An event is a fact only if that is likelier than all else.

    A denial or a hedge that the rules found stands: to drop an "allegedly" does more harm than to
    keep one too many.
    """
    chances = softmax(scores)
    modality: Modality = "ACTUAL" if chances[0] >= 0.5 else _OTHERS[chances[1:].argmax()]
    if rules.negated or (modality == "ACTUAL" and rules.modality == "UNCERTAIN"):
        modality = rules.modality or "ACTUAL"
    return Factuality(modality, round(float(chances[0]), 3))
