"""Shared by the formats that hold tokens and no text: making up a text, and spans within it."""

import re
from collections.abc import Iterable, Sequence

from fabula.document import GOLD, Document, Entity, Span, Tokens

PENN_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": "“", "''": "”", "/.": ".", "/?": "?", "/-": "-"},
}
_CLOSING = {*".,;:!?%)]}”’", "...", "''", "n't", "n’t"} | {
    mark + clitic for mark in "'’" for clitic in ("s", "d", "m", "re", "ve", "ll")
}
_OPENING = {*"([{“‘$£", "``"}
_FULL_STOP = re.compile(r"[.!?…][\"'”’)\]]*$")


def detokenize(sentences: Iterable[Sequence[str]]) -> list[str]:
    """The white space that English would put before each word of the sentences.

    A sentence with no full stop, such as a headline, gets a paragraph to itself.
    """
    gaps = []
    gap = ""
    for words in sentences:
        quoting = False
        for place, word in enumerate(words):
            closes = word.lower() in _CLOSING
            opens = word in _OPENING
            if word == '"':
                closes = quoting or place == len(words) - 1
                opens = quoting = not closes
            gaps.append("" if closes and place else gap)
            gap = "" if opens else " "
        gap = " " if _FULL_STOP.search("".join(words[-4:])) else "\n\n"
    return gaps


def lay_out(document: Document, sentences: Sequence[Sequence[str]], gaps: Iterable[str]) -> None:
    """Give the document its text, tokens and sentences: each word follows its gap."""
    pieces = []
    tokens = document.tokens
    offset = 0
    for word, gap in zip((word for words in sentences for word in words), gaps, strict=True):
        pieces.append(gap + word)
        tokens.start.append(offset + len(gap))
        offset += len(gap) + len(word)
        tokens.end.append(offset)
    document.text = "".join(pieces)
    first = 0
    for words in sentences:
        document.sentences.append(Span(tokens.start[first], tokens.end[first + len(words) - 1]))
        first += len(words)
    document.layers.update({"tokens": GOLD, "sentences": GOLD})


def extent(tokens: Tokens, indexes: Iterable[int]) -> tuple[int, int, list[Span]]:
    """The start and end of some tokens, and their pieces if they are not all adjacent."""
    parts: list[Span] = []
    previous = None
    for index in sorted(set(indexes)):
        if index - 1 == previous:
            parts[-1].end = tokens.end[index]
        else:
            parts.append(Span(tokens.start[index], tokens.end[index]))
        previous = index
    return parts[0].start, parts[-1].end, parts if len(parts) > 1 else []


def in_text_order(entities: Iterable[Entity]) -> list[Entity]:
    """The entities that have mentions, by first mention, each with its mentions sorted."""
    kept = [entity for entity in entities if entity.mentions]
    for entity in kept:
        entity.mentions.sort(key=text_order)
    return sorted(kept, key=lambda entity: text_order(entity.mentions[0]))


def text_order(span: Span) -> tuple[int, int]:
    """Sort key: a phrase comes before the phrases inside it."""
    return span.start, -span.end


def name_class(label: str) -> str:
    """The class of a name in the words of the document model, from CoNLL's or OntoNotes'."""
    classes = {"PER": "PERSON", "ORG": "ORGANIZATION", "GPE": "LOCATION", "LOC": "LOCATION"}
    return classes.get(label.upper(), label.upper())
