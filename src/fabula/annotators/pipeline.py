"""Which annotator makes which layer, and running those that a document needs."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from fabula.annotators.models import DEFAULT_PARSER, WEIGHTS, parser_folder
from fabula.document import Document, Layer
from fabula.errors import InputError
from fabula.version import __version__

SYNTAX: tuple[Layer, ...] = ("tokens", "sentences", "tags", "lemmas", "dependencies")


class Annotator(NamedTuple):
    """A function of a document and its `Tree` that fills in those of `makes` which are missing."""

    function: str  # named, not imported, so that a run with nothing to do loads no model
    makes: tuple[Layer, ...]
    needs: tuple[Layer, ...] = ()  # besides syntax
    weights: tuple[str, ...] = ()


def _story(*names: str) -> tuple[str, ...]:
    return tuple(f"story/default/{name}" for name in ("tokens.onnx", *names))


_TALES = ("tales.npz",)
_PLOT: tuple[Layer, ...] = ("quotes", "events", "participants", "personae")

ANNOTATORS = (
    Annotator("quotes:annotate", ("quotes",)),
    Annotator(
        "coreference:annotate", ("names", "entities"), ("quotes",), ("mentions.onnx", "links.onnx")
    ),
    Annotator("events:annotate", ("events",), ("quotes",)),
    Annotator(
        "events:annotate_participants",
        ("participants",),
        ("events", "entities"),
        ("intransitive.txt",),
    ),
    Annotator("entity_types:annotate", ("types",), ("participants", "names")),
    Annotator("triggers:annotate", ("triggers",), ("participants", "quotes"), _story()),
    Annotator("modality:annotate", ("modality",), ("triggers",)),
    Annotator("triggers:annotate_vectors", ("vectors",), ("triggers",)),
    Annotator("times:annotate", ("times",)),
    Annotator(
        "time_links:annotate",
        ("time_links",),
        ("triggers", "modality", "times"),
        _story("pairs.onnx", "anchors.txt.xz", "order.txt.xz"),
    ),
    Annotator(
        "plot_links:annotate",
        ("plot_links",),
        ("triggers", "modality"),
        _story(
            "pairs.onnx", "coreference.txt.xz", "links.txt.xz", "spread.txt.xz", "direction.txt.xz"
        ),
    ),
    Annotator("tales.senses:annotate", ("senses",), ("events", "quotes"), _TALES),
    Annotator("tales.subordination:annotate", ("subordination",), ("events", "quotes"), _TALES),
    Annotator("tales.cast:annotate", ("personae",), _PLOT[:-1], _TALES),
    Annotator("tales.valence:annotate", ("valences",), (*_PLOT, "subordination"), _TALES),
    Annotator("tales.functions:annotate", ("functions",), _PLOT, _TALES),
)
"""Each comes after those whose layers it needs."""

SCHEMA_LAYERS: tuple[Layer, ...] = ("sentences", "entities", "types", "events", "participants")
STORY_LAYERS: tuple[Layer, ...] = (
    *SCHEMA_LAYERS,
    *("triggers", "modality", "vectors", "times", "time_links", "plot_links"),
)
TALE_LAYERS: tuple[Layer, ...] = ("sentences", "senses", "personae", "valences", "functions")
ALL_LAYERS = (*SYNTAX, *(layer for annotator in ANNOTATORS for layer in annotator.makes))


@dataclass(frozen=True)
class Pipeline:
    """Gives documents some layers, and those that these rest on. It never overwrites one."""

    layers: tuple[Layer, ...] = SCHEMA_LAYERS
    parser: str = DEFAULT_PARSER

    def __post_init__(self) -> None:
        if unknown := [layer for layer in self.layers if layer not in ALL_LAYERS]:
            raise InputError(
                f"there is no annotator for the layer {unknown[0]!r}; "
                f"choose from {', '.join(ALL_LAYERS)}"
            )

    def missing(self, present: Iterable[Layer]) -> list[Layer]:
        """The layers that would be made for a document that has these."""
        present = set(present)
        needed = set(self.layers) - present
        if not needed:
            return []
        for annotator in reversed(ANNOTATORS):
            if needed.intersection(annotator.makes):
                needed |= {*annotator.makes, *annotator.needs} - present
        return [layer for layer in ALL_LAYERS if layer in needed or layer in {*SYNTAX} - present]

    def origin(self, layer: Layer) -> str:
        """What makes a layer. When this changes, stored documents are annotated again."""
        if layer in SYNTAX:
            return self._parser_origin
        return _origin(next(annotator for annotator in ANNOTATORS if layer in annotator.makes))

    @cached_property
    def _parser_origin(self) -> str:
        folder = parser_folder(self.parser)
        meta = json.loads((folder / "meta.json").read_bytes())
        name = f"{meta['lang']}_{meta['name']} {meta['version']}"
        if self.parser.startswith("en_core_web_") and name.startswith(f"{self.parser} "):
            return name
        # Pipelines that users train all have one name and version, unless they change them.
        return f"{name}, weights {_digest(sorted(folder.glob('*/model')))}"

    def __call__(self, document: Document) -> Document:
        """Annotate a document in place."""
        from fabula.annotators.events import complete
        from fabula.annotators.tree import Tree

        missing = self.missing(document.layers)
        if set(missing).intersection(SYNTAX):
            _parser(self.parser)(document)
        if document.tokens and {*SYNTAX} <= {*missing, *document.layers}:
            tree = Tree(document)
            complete(document, tree)
            for annotator in ANNOTATORS:
                if set(missing).intersection(annotator.makes):
                    _function(annotator)(document, tree)
        document.layers = document.layers | {layer: self.origin(layer) for layer in missing}
        return document


@lru_cache(maxsize=1)
def _parser(name: str) -> Callable[[Document], None]:
    from fabula.annotators.syntax import Parser

    return Parser(parser_folder(name))


@cache
def _function(annotator: Annotator) -> Callable[[Document, Any], None]:
    return resolve_name(f"fabula.annotators.{annotator.function}")


@cache
def _origin(annotator: Annotator) -> str:
    if not annotator.weights:
        return f"fabula {__version__}"
    weights = _digest(WEIGHTS / name for name in annotator.weights)
    return f"fabula {__version__}, weights {weights}"


def _digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:8]
