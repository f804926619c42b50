"""Running the annotators that a document needs, and telling which stored layers still hold."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pkgutil import resolve_name
from typing import Any

from fabula.annotators.data_files import data_files
from fabula.annotators.layers import (
    ANNOTATORS,
    DATED,
    ENCODED,
    MAKERS,
    REVISIONS,
    SYNTAX,
    Annotator,
    above,
    below,
    erase,
)
from fabula.annotators.user_annotators import Function, Own
from fabula.document import GOLD, Document, Layer
from fabula.errors import InputError, ModelError
from fabula.models import manifest
from fabula.models.fetching import DEFAULT_PARSER, parser_folder, parser_name

__all__ = [
    "ALL_LAYERS",
    "CHRONOLOGY_LAYERS",
    "SCHEMA_LAYERS",
    "SEARCH_LAYERS",
    "STORY_LAYERS",
    "SYNTAX",
    "TALE_LAYERS",
    "Pipeline",
]

Origins = Mapping[Layer, str]

SCHEMA_LAYERS: tuple[Layer, ...] = ("sentences", "entities", "types", "events", "participants")
SEARCH_LAYERS: tuple[Layer, ...] = (*SCHEMA_LAYERS, "modality", "nominals", "timings")
CHRONOLOGY_LAYERS: tuple[Layer, ...] = (*SCHEMA_LAYERS, "times", "statements")
STORY_LAYERS: tuple[Layer, ...] = (
    *SCHEMA_LAYERS,
    *("triggers", "modality", "vectors", "contexts"),
    *("times", "event_times", "time_links", "plot_links"),
)
TALE_LAYERS: tuple[Layer, ...] = ("sentences", "senses", "personae", "valences", "functions")
ALL_LAYERS = (*SYNTAX, *MAKERS)


@dataclass(frozen=True)
class Pipeline:
    """Gives documents some layers, and those that these rest on. It never overwrites a gold one.

    `own` has a user's function for some layers, which are always made, in place of fabula's.
    """

    layers: tuple[Layer, ...] = SCHEMA_LAYERS
    parser: str = DEFAULT_PARSER
    own: Mapping[Layer, Function] = field(default_factory=dict, hash=False)
    searchable: bool = False  # add `SEARCH_LAYERS` where a text is parsed anyway, and only there
    _own: dict[Layer, Own] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if unknown := [layer for layer in self.layers if layer not in ALL_LAYERS]:
            raise InputError(
                f"there is no annotator for the layer {unknown[0]!r}; "
                f"choose from {', '.join(ALL_LAYERS)}"
            )
        if not isinstance(self.own, Mapping):
            raise InputError('annotators must name the layer of each: {"entities": function}')
        object.__setattr__(self, "_own", {x: Own.of(x, f) for x, f in self.own.items()})

    def kept(self, given: Origins) -> dict[Layer, str]:
        """A document's layers, less the predicted ones that a user's function replaces or moves."""
        gold = [layer for layer, origin in given.items() if origin == GOLD]
        if taken := [layer for layer in gold if layer in self.own]:
            raise InputError(
                f"the input has gold {taken[0]}, which {self._own[taken[0]].name} may not replace; "
                "give the plain texts, or leave the function out"
            )
        replaced = above(self.own, gold)
        if "vectors" in self.layers and given.get("vectors") != self.origin("vectors"):
            replaced.add("vectors")  # they mean nothing beside those of other weights
        return {layer: origin for layer, origin in given.items() if layer not in replaced}

    def missing(self, present: Iterable[Layer]) -> list[Layer]:
        """The layers that would be made for a document that has these."""
        kept = set(present).difference(self.own)
        needed = below((*self.layers, *self.own), kept)
        if self.searchable and needed >= {"dependencies", "participants"}:
            needed |= below(SEARCH_LAYERS, kept)
        return [layer for layer in ALL_LAYERS if layer in needed]

    def origin(self, layer: Layer) -> str:
        """What makes a layer. When this changes, stored documents have it made again."""
        if layer in self._own:
            return self._own[layer].origin
        if layer in SYNTAX:
            return f"{self._parser_origin}, fabula {REVISIONS['syntax']}{_weights(None)}"
        annotator = MAKERS[layer]
        return f"fabula {REVISIONS[annotator.makes[-1]]}{_weights(annotator)}"

    def reusable(self, given: Origins, stored: Origins, redated: bool = False) -> set[Layer]:
        """Those layers of a stored copy of a document that need not be made again.

        `given` are those that it has in the input, and the copy too. `redated` says that its title
        or date may differ from the copy's.
        """
        given = self.kept(given)
        made, wanted = stored.keys() - given.keys(), self.missing(given)
        doubtful = {layer for layer, own in self._own.items() if redated or not own.lasting}
        doubtful.update(DATED if redated else ())

        def changed(layers: Iterable[Layer]) -> set[Layer]:
            return {x for x in layers if x in doubtful or stored.get(x) != self.origin(x)}

        if not changed(wanted) and not redated:
            return made
        gone = changed({*wanted, *made.intersection(ALL_LAYERS)})
        if gone.intersection(SYNTAX):
            return set()
        # One run of an annotator writes all its layers.
        gone |= {x for y in gone - self._own.keys() for x in MAKERS[y].makes if x not in given}
        gone = above(gone, given)
        if not gone & made:
            return made
        # Annotators add to the layers that they are given, and that cannot be told apart later.
        if given.keys() - SYNTAX:
            return made.intersection(SYNTAX)
        return made - above({*gone, *self.own})

    def __call__(self, document: Document) -> Document:
        """Annotate a document in place."""
        return self.resume(document, None)

    def resume(
        self, document: Document, stored: Document | None, redated: bool = False
    ) -> Document:
        """Annotate a document, taking the `reusable` layers from its stored copy."""
        from fabula.annotators.events.verbs import complete
        from fabula.annotators.syntax.tree import Tree

        given = self.kept(document.layers)
        reused = self.reusable(given, stored.layers, redated) if stored else set()
        erase(document, document.layers.keys() - given.keys())
        origins = dict(given)
        if stored is not None and reused:
            origins |= {layer: stored.layers[layer] for layer in reused}
            _take_over(document, stored, reused)
        missing = [layer for layer in self.missing(given) if layer not in reused]
        # Annotators look here for the layers that they must leave as they are.
        document.layers = dict(given)
        if set(missing).intersection(SYNTAX):
            _parser(self.parser)(document)
        origins |= {layer: self.origin(layer) for layer in missing if layer in SYNTAX}
        document.layers |= {layer: own.origin for layer, own in self._own.items()}
        tree = Tree(document) if document.tokens and origins.keys() >= {*SYNTAX} else None
        if tree:
            complete(document, tree)
        for annotator in ANNOTATORS:
            layers = [layer for layer in annotator.makes if layer in missing]
            if tree and not self._own.keys() >= {*layers}:
                _function(annotator)(document, tree)
            for layer in layers:
                if tree and layer in self._own:
                    self._own[layer](document, origins)
                    complete(document, tree)
                origins[layer] = self.origin(layer)
        document.layers = given | {x: origins[x] for x in ALL_LAYERS if x in origins}
        return document

    def fetch(self, layers: Collection[Layer]) -> dict[Layer, str]:
        """Fetch the models of these layers, once and not in each worker, and give their origins."""
        from fabula.models import encoder

        origins = {x: self.origin(x) for x in ALL_LAYERS if x in layers and x not in self.own}
        if origins.keys() & ENCODED:
            encoder.folder()
        return origins

    def check_models(self, origins: Origins) -> None:
        """On another machine: raise unless it has the models that gave these origins."""
        from fabula.models import encoder

        try:
            if origins.keys() & SYNTAX:
                parser_folder(self.parser, fetch=False)
            if origins.keys() & ENCODED:
                encoder.folder(fetch=False)
        except ModelError as error:
            raise ModelError(f"lacks a model: {error}") from error
        for layer, origin in origins.items():
            if self.origin(layer) != origin:
                raise ModelError(
                    f"makes {layer} with {self.origin(layer)}, not {origin}; install the same there"
                )

    @cached_property
    def _parser_origin(self) -> str:
        return parser_name(parser_folder(self.parser))


def _take_over(document: Document, stored: Document, reused: set[Layer]) -> None:
    fields = ["tokens", "sentences"]
    if reused.difference(SYNTAX):
        erase(stored, stored.layers.keys() - reused - document.layers.keys())
        fields += [layer for layer in MAKERS if hasattr(stored, layer)] + [
            "frames",
            "fit",
            "candidates",
        ]
    for name in fields:
        setattr(document, name, getattr(stored, name))


@lru_cache(maxsize=1)
def _parser(name: str) -> Callable[[Document], None]:
    from fabula.annotators.syntax.parser import Parser

    return Parser(parser_folder(name))


@cache
def _function(annotator: Annotator) -> Callable[[Document, Any], None]:
    return resolve_name(f"fabula.annotators.{annotator.function}")


@cache
def _weights(annotator: Annotator | None) -> str:
    return f", weights {manifest.digest(data_files(annotator).values())}"
