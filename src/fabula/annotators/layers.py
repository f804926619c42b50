"""Which annotator makes which layer, from which others, and how a layer is taken away again."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from msgspec import NODEFAULT, Struct, structs

from fabula.document import GOLD, Document, Layer

SYNTAX: tuple[Layer, ...] = ("tokens", "sentences", "tags", "lemmas", "dependencies")

REVISIONS = {
    "syntax": "0.3.0",
    "quotes": "0.3.0",
    "entities": "0.2.0",
    "events": "0.3.0",
    "modality": "0.3.0",
    "participants": "0.2.0",
    "types": "0.2.0",
    "nominals": "0.3.0",
    "triggers": "0.3.0",
    "vectors": "0.3.0",
    "times": "0.3.0",
    "event_times": "0.3.0",
    "timings": "0.3.0",
    "time_links": "0.3.0",
    "plot_links": "0.3.0",
    "contexts": "0.3.0",
    "statements": "0.3.0",
    "senses": "0.2.0",
    "subordination": "0.2.0",
    "personae": "0.3.0",
    "meanings": "0.3.0",
    "valences": "0.2.0",
    "functions": "0.3.0",
}
"""The release in which each annotator's rules last changed what it finds.

Raising one has stored corpora make that layer again, and those above it. Weights and word lists
need no raise. A change to `Tree` reaches them all.
"""

CHOICES = ("living", "noun", "he", "him", "his", "it", "i", "you", "alias")
"""The kinds of choice by which a tale's characters are found. Each has a file of weights."""


class Annotator(NamedTuple):
    """A function of a document and its `Tree` that fills in those of `makes` which are missing."""

    function: str  # named, not imported, so that a run with nothing to do loads no model
    makes: tuple[Layer, ...]
    needs: tuple[Layer, ...] = ()  # besides syntax
    weights: tuple[str, ...] = ()  # under weights/; `data_files` adds the encoder and the lexicon
    sees: tuple[Layer, ...] = ()  # not needed, but they change its output if they are there
    brings: tuple[Layer, ...] = ()  # made whenever it runs, yet never a reason to parse a text


def _story(*names: str) -> tuple[str, ...]:
    own = (f"story/default/{name}" for name in ("tokens.onnx", *names))
    return ("story/encoder.onnx", "story/heads.npz", *own)


_READER: tuple[str, ...] = ("tales/passages.onnx", "tales/whole.onnx", "tales/calibration.json")
_READER += tuple(f"characters/{kind}.json" for kind in CHOICES)


def _tale(function: str, layer: Layer, *needs: Layer) -> Annotator:
    # Triggers add events, which moves the numbers of the others.
    sees: tuple[Layer, ...] = () if layer in ("senses", "personae") else ("triggers",)
    weights = _READER if layer in ("personae", "functions") else ("tales.npz",)
    return Annotator(function, (layer,), ("quotes", "events", *needs), weights, sees)


ANNOTATORS = (
    Annotator("entities.quotes:annotate", ("quotes",)),
    Annotator(
        "entities.coreference:annotate",
        ("names", "entities"),
        ("quotes",),
        ("mentions.onnx", "links.onnx", "vocabulary.txt"),
    ),
    Annotator("events.verbs:annotate", ("events",), ("quotes",), brings=("modality",)),
    Annotator("events.modality:annotate", ("modality",), ("events",)),
    Annotator(
        "events.verbs:annotate_participants",
        ("participants",),
        ("events", "entities"),
        ("intransitive.txt",),
        brings=("modality",),
    ),
    Annotator("entities.entity_types:annotate", ("types",), ("participants", "names")),
    Annotator("events.nominals:annotate", ("nominals",), ("quotes",)),
    Annotator(
        "events.triggers:annotate", ("triggers",), ("participants", "quotes", "modality"), _story()
    ),
    Annotator("events.triggers:annotate_vectors", ("vectors",), ("triggers",), _story()),
    Annotator("times.expressions:annotate", ("times",)),
    Annotator(
        "times.clauses:annotate",
        ("event_times",),
        ("events", "modality", "times"),
        sees=("triggers",),
    ),
    Annotator("times.timings:annotate", ("timings",), ("events", "nominals", "times")),
    Annotator(
        "times.links:annotate",
        ("time_links",),
        ("triggers", "modality", "times", "event_times"),
        _story("anchors.npz"),
    ),
    Annotator(
        "events.plot_links:annotate",
        ("plot_links",),
        ("triggers", "modality"),
        _story("pairs.onnx", "spread.npz", "direction.npz"),
    ),
    Annotator(
        "events.contexts:annotate",
        ("contexts",),
        ("triggers", "names", "times"),
        ("intransitive.txt",),
    ),
    Annotator(
        "events.statements:annotate",
        ("statements",),
        ("participants", "modality", "event_times"),
        tuple(f"chronology/{name}.json" for name in ("event", "date", "reason")),
    ),
    _tale("tales.senses:annotate", "senses"),
    _tale("tales.subordination:annotate", "subordination"),
    _tale("tales.cast:annotate", "personae", "participants"),
    Annotator("tales.meanings:annotate", ("meanings",), ("quotes", "events")),
    _tale(
        "tales.valence:annotate", "valences", "participants", "personae", "subordination"
    )._replace(brings=("meanings",)),
    _tale("tales.functions:annotate", "functions", "participants", "personae"),
)
"""Each comes after those whose layers it needs or sees."""

MAKERS = {layer: annotator for annotator in ANNOTATORS for layer in annotator.makes}
DATED: tuple[Layer, ...] = ("times", "event_times", "timings", "time_links", "statements")
"""The layers that depend on a document's date."""
ENCODED: tuple[Layer, ...] = (
    *("triggers", "vectors", "time_links", "plot_links"),
    *("senses", "subordination", "personae", "meanings", "valences", "functions"),
)
"""The layers that are read off the encoder's vectors."""

ATTRIBUTES: dict[Layer, tuple[str, str]] = {
    "types": ("entities", "type"),
    "participants": ("events", "participants"),
    "modality": ("events", "modality"),
    "event_times": ("events", "time"),
    "vectors": ("events", "vector"),
    "contexts": ("events", "context"),
    "subordination": ("events", "subordinated"),
}
"""The layers that are an attribute of each entity or event, and no list of their own."""


def below(layers: Iterable[Layer], present: Collection[Layer] = ()) -> set[Layer]:
    """These layers and all that must be made for them, less those that are present."""
    found = set(layers).difference(present)
    for annotator in reversed(ANNOTATORS):
        if found.intersection(annotator.makes):
            found |= {*annotator.makes, *annotator.needs, *annotator.brings}.difference(present)
    return found and found | set(SYNTAX).difference(present)


def above(layers: Iterable[Layer], fixed: Collection[Layer] = ()) -> set[Layer]:
    """These layers and all that change with them. Those that are `fixed` never change."""
    found = set(layers)
    for annotator in ANNOTATORS:
        if found.intersection((*SYNTAX, *annotator.needs, *annotator.sees)):
            found |= set(annotator.makes).difference(fixed)
    return found


def erase(document: Document, layers: Collection[Layer]) -> None:
    """Take layers out of a document. They must include all that it has `above` them."""
    for layer in reversed(MAKERS):
        if layer not in layers or layer not in document.layers:
            continue
        if layer == "triggers":
            _erase_triggers(document)
        elif layer in ATTRIBUTES:
            holder, attribute = ATTRIBUTES[layer]
            _reset(getattr(document, holder), attribute)
        else:
            setattr(document, layer, [])
        if layer == "participants":
            document.entities = [entity for entity in document.entities if not entity.added]
        elif layer == "functions":
            document.fit, document.candidates = None, []
    document.layers = {x: origin for x, origin in document.layers.items() if x not in layers}


def _erase_triggers(document: Document) -> None:
    _reset(document.events, "fillers")
    _reset(document.events, "factuality")
    if document.layers.get("events") != GOLD:
        document.events = [event for event in document.events if not event.added]
        for attribute in ("minor", "whole", "label"):
            _reset(document.events, attribute)


def _reset(items: Collection[Struct], attribute: str) -> None:
    if items:
        field = next(f for f in structs.fields(next(iter(items))) if f.name == attribute)
        make = field.default_factory
        for item in items:
            setattr(item, attribute, field.default if make is NODEFAULT else make())
