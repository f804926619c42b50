"""Storylines as GraphML, which Gephi, Cytoscape, yEd and NetworkX read."""

import re
from collections.abc import Iterable, Iterator, Mapping
from xml.sax.saxutils import escape, quoteattr

from fabula.storylines.result import Storyline

_KEYS = {
    "node": {
        "label": "string",
        "story": "string",
        "date": "string",
        "date_inferred": "boolean",
        "modality": "string",
        "negated": "boolean",
        "index": "int",
        "sources": "int",
        "importance": "double",
        "climax": "boolean",
    },
    "edge": {
        "relation": "string",
        "weight": "double",
        "probability": "double",
        "sources": "int",
        "modality": "string",
    },
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_graphml(storylines: Iterable[Storyline]) -> str:
    """One directed graph of all events, with an edge from each cause to its effect."""
    return "\n".join(_lines(storylines))


def _lines(storylines: Iterable[Storyline]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for owner, keys in _KEYS.items():
        for name, kind in keys.items():
            id = _key(owner, name)
            yield f'<key id="{id}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>'
    yield '<graph edgedefault="directed">'
    for story in storylines:
        for event in story.events:
            own = {"story": story.id, "climax": event.id in story.climax}
            values = {name: getattr(event, name) for name in _KEYS["node"] if name not in own}
            yield f"<node id={quoteattr(event.id)}>{_data(values | own, 'node')}</node>"
        for link in story.links:
            values = {"relation": link.label, "weight": round(link.support, 2)}
            values |= {"probability": link.probability, "sources": link.sources}
            data = _data(values | {"modality": " ".join(link.modalities)}, "edge")
            ends = f"source={quoteattr(link.cause)} target={quoteattr(link.effect)}"
            yield f"<edge {ends}>{data}</edge>"
    yield "</graph>\n</graphml>\n"


def _key(owner: str, name: str) -> str:
    """No two keys of a file may have one id."""
    return f"edge_{name}" if owner == "edge" and name in _KEYS["node"] else name


def _text(value: object) -> str:
    text = str(value)
    return text.lower() if isinstance(value, bool) else escape(_NOT_XML.sub(" ", text))


def _data(values: Mapping[str, object], owner: str) -> str:
    return "".join(
        f'<data key="{_key(owner, name)}">{_text(value)}</data>'
        for name, value in values.items()
        if value is not None
    )
