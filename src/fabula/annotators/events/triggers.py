"""The events of a story: nouns and adjectives too, each with all the words of its trigger.

Schemas and tales read the verbs' events, so those keep their span, lemma and participants, and no
entity is added.
"""

from collections.abc import Iterator

import numpy as np

from fabula.annotators.entities.features import Array, quote_numbers
from fabula.annotators.entities.mentions import head_of, head_token, phrase
from fabula.annotators.events import factuality, modality, network
from fabula.annotators.events.pairs import word_meaning
from fabula.annotators.syntax import arguments
from fabula.annotators.syntax.tree import Tree
from fabula.annotators.times import dateline
from fabula.document import GOLD, Document, Event, Filler, Slot, Span
from fabula.models import heads

_SLOTS: dict[str, Slot] = {
    "subj": "SUBJ",
    "poss": "SUBJ",
    "agent": "SUBJ",
    "subjpass": "OBJ",
    "obj": "OBJ",
    "nmod": "PREP",
    "obl": "PREP",
    "compound": "PREP",
}
_BY_PREPOSITION: dict[str | None, Slot] = {"of": "OBJ", "by": "SUBJ"}
_FUNCTION_TAGS = ("IN", "TO", "RP", "PRP", "DT", "PDT", "W", "CC", "POS", "EX", "MD")


def annotate(document: Document, tree: Tree) -> None:
    if document.layers.get("events") != GOLD:
        _add_events(document, tree, network.read(tree))
    for event in document.events:
        head = head_token(document, tree, event)
        if event.added or not tree.is_verb(head):
            event.fillers = list(_fillers(document, tree, head, event.trigger))
    factuality.mark(document, tree)


def annotate_vectors(document: Document, tree: Tree) -> None:
    words = [head_token(document, tree, event) for event in document.events]
    meanings = heads.meanings(network.word_states(tree)[words])
    for event, word, meaning in zip(document.events, words, meanings, strict=True):
        both = np.append(meaning, word_meaning((event.lemma or tree.lemma[word]).lower()))
        event.vector = np.rint(127 * both).astype(np.int8).tobytes()


def spans(places: Array, sentence: list[int]) -> list[range]:
    """The triggers, as tokens, from the probabilities of `Reading.places`."""
    inside = places[:, 0] < 0.5
    found: list[range] = []
    for token in np.flatnonzero(inside).tolist():
        follows = found and found[-1].stop == token and sentence[token - 1] == sentence[token]
        if follows and places[token, 2] > 2 * places[token, 1]:
            found[-1] = range(found[-1].start, token + 1)
        else:
            found.append(range(token, token + 1))
    return found


def _add_events(document: Document, tree: Tree, reading: network.Reading) -> None:
    tokens, quotes = document.tokens, quote_numbers(document)
    known = {head_token(document, tree, event): event for event in document.events}
    for head, event in known.items():
        event.minor = tree.is_verb(head)
    stamps = dateline.find(document.text)  # "Published" is no part of the story
    added = []
    for found in spans(reading.places, tree.sentence):
        words = [token for token in found if any(map(str.isalnum, tree.words[token]))]
        if not words:
            continue
        span = range(words[0], words[-1] + 1)  # without quotation marks at its ends
        whole, head = Span(tokens.start[span[0]], tokens.end[span[-1]]), head_of(tree, span)
        if any(stamp.opening <= whole.start < stamp.end for stamp in stamps):
            continue
        if inside := [token for token in (head, *span) if token in known]:
            event = known[inside[0]]
            event.minor, event.whole = False, None if len(span) == 1 else whole
        elif any(map(str.isalpha, tree.words[head])) and any(_can_tell(tree, t) for t in span):
            event = Event(whole.start, whole.end, arguments.verb_lemma(tree, head), added=True)
            event.spoken = bool(quotes[head] >= 0)
            event.negated = modality.is_denied(tree, head)
            added.append(event)
        else:
            continue
        event.label = event.label or network.CLASSES[reading.classes[head]]
    modality.mark(document, tree, added)
    _insert(document, added)


def _can_tell(tree: Tree, token: int) -> bool:
    return not tree.tag[token].startswith(_FUNCTION_TAGS)


def _insert(document: Document, added: list[Event]) -> None:
    """Keep the events in text order, and whatever points at one pointing at it."""
    events = document.events + added
    order = sorted(range(len(events)), key=lambda number: events[number].start)
    moved = np.argsort(order).tolist()
    document.events = [events[number] for number in order]
    for link in document.plot_links:
        link.cause, link.effect = moved[link.cause], moved[link.effect]
    nodes = {id(node): node for link in document.time_links for node in (link.source, link.target)}
    for node in nodes.values():
        if node.layer == "events":
            node.index = moved[node.index]
    for valence in document.valences:
        valence.event = moved[valence.event]
    for labelled in (document.frames, document.functions, document.candidates):
        for item in labelled:
            item.events = [moved[number] for number in item.events]


def _fillers(document: Document, tree: Tree, head: int, own: Span) -> Iterator[Filler]:
    """A noun's dependents. An adjective or participle is also said of the noun that it modifies."""
    start, end = document.tokens.start, document.tokens.end
    if tree.relation[head] in ("amod", "acl") and not tree.is_nominal(head):
        noun = tree.head[head]
        yield Filler(
            start[noun], end[noun], "OBJ" if tree.tag[head] == "VBN" else "SUBJ", start[noun]
        )
    for child in tree.children[head]:
        slot = _SLOTS.get(tree.relation[child])
        if slot and tree.is_nominal(child) and not own.start <= start[child] < own.end:
            preposition = tree.marker(child) if tree.relation[child] in ("nmod", "obl") else None
            slot = _BY_PREPOSITION.get(preposition, slot)
            first = min(phrase(tree, child).first, child)
            yield Filler(start[first], end[child], slot, start[child], preposition)
