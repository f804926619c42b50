"""CorefUD's `Entity=` brackets, which carry coreference in the last column of CoNLL-U."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from fabula.document import Document, Entity, Mention, Tokens
from fabula.formats.base import Notes
from fabula.formats.tokenized import extent

FIELDS = "eid-etype-head-identity-name"
_BRACKET = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)")
_PART = re.compile(r"(.*)\[(\d+)/(\d+)\]")

Node = tuple[int | None, str]
"""A line of the file: its token (None for an empty node) and its brackets."""


def read_entities(
    tokens: Tokens, nodes: Sequence[Node], fields: str, notes: Notes
) -> dict[str, Entity]:
    """The entities by their id in the file. `fields` is the value of `global.Entity`."""
    entities: dict[str, Entity] = {}
    for key, values, places in _mentions(nodes, fields.split("-"), notes):
        members = [nodes[place][0] for place in places]
        indexes = [index for index in members if index is not None]
        if not indexes:
            notes.flaws["mention of empty nodes only"] += 1
            continue
        place = values.get("head", "")
        head = members[int(place) - 1] if place in map(str, range(1, len(members) + 1)) else None
        if head is None:
            head = _syntactic_head(tokens, indexes)
        start, end, parts = extent(tokens, indexes)
        offset = None if head is None else tokens.start[head]
        label = values.get("etype") or values.get("entity")
        entity = entities.setdefault(key, Entity([]))
        entity.mentions.append(Mention(start, end, offset, parts, label or None))
        entity.instance = entity.instance or values.get("identity") or None
        entity.name = entity.name or values.get("name") or None
    return entities


def _mentions(
    nodes: Sequence[Node], fields: list[str], notes: Notes
) -> Iterable[tuple[str, dict[str, str], list[int]]]:
    """Each mention's entity, fields and nodes, with the pieces of a discontinuous one joined."""
    opened: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    pieces: defaultdict[str, list[int]] = defaultdict(list)
    # Early releases of GUM put the type first.
    key_place = next((fields.index(name) for name in ("eid", "GRP") if name in fields), 0)
    unmatched = 0
    for place, (_, brackets) in enumerate(nodes):
        for opening, closes, closing in _BRACKET.findall(brackets) if brackets else ():
            values = (opening or closing).split("-")
            key = values[min(key_place, len(values) - 1)]
            if opening:
                opened[key].append((place, opening))
            if not closes and not closing:
                continue
            if not opened[key]:
                unmatched += 1
                continue
            first, opening = opened[key].pop()
            places = list(range(first, place + 1))
            if part := _PART.fullmatch(key):
                key = part[1]
                pieces[key] += places
                if part[2] != part[3]:
                    continue
                places = pieces.pop(key)
            yield key, dict(zip(fields, map(unquote, opening.split("-")), strict=False)), places
    if unmatched := unmatched + len(pieces) + sum(map(len, opened.values())):
        notes.flaws["mention with an unmatched bracket"] += unmatched


def _syntactic_head(tokens: Tokens, indexes: list[int]) -> int | None:
    """The word of a phrase that is nearest to the root of its sentence."""
    if not tokens.head:
        return None
    inside = set(indexes)

    def rank(index: int) -> tuple[bool, int]:
        punctuation, depth = tokens.dep[index] == "punct", 0
        while tokens.head[index] != index:
            index, depth = tokens.head[index], depth + 1
        return punctuation, depth

    return min(
        (i for i in indexes if tokens.head[i] == i or tokens.head[i] not in inside), key=rank
    )
