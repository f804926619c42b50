"""A corpus and its layers as DataFrames."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from fabula.api import grouping
from fabula.corpus import Corpus
from fabula.document import Document, Layer, Span
from fabula.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Row = tuple[Any, ...]


class _Table(NamedTuple):
    layer: Layer
    columns: tuple[str, ...]
    rows: Callable[[Document], Iterator[Row]]


def documents(corpus: Corpus) -> "pd.DataFrame":
    """Each document's metadata and text, under the names by which fabula reads them back."""
    import pandas as pd

    catalog = corpus.catalog
    table = catalog.select(["id", "title", "categories", "date", "source"]).to_pydict()
    for name in grouping.meta_columns(catalog):
        # A date that could not be read is still what the user wrote in that column.
        free = name not in (*table, "text") or name == "date"
        table[name if free else f"meta.{name}"] = grouping.cells(catalog, name)
    texts: dict[str, str] = {}
    for batch in corpus.batches(["text"]):
        texts.update(zip(batch["id"].to_pylist(), batch["text"].to_pylist(), strict=True))
    return pd.DataFrame(table | {"text": [texts[id] for id in table["id"]]})


def layer(corpus: Corpus, name: str) -> "pd.DataFrame":
    import pandas as pd

    table = LAYERS[name]
    if table.layer not in corpus.layers:
        raise InputError(
            f"the corpus has no {table.layer}; add them with "
            f'fabula.annotate(corpus, corpus.path, layers=["{table.layer}"])'
        )
    rows = [(document.id, *row) for document in corpus for row in table.rows(document)]
    return pd.DataFrame(rows, columns=["document", *table.columns])


def _placer(document: Document) -> Callable[[Span], Row]:
    """A span's sentence number, offsets and text."""
    starts = [sentence.start for sentence in document.sentences]

    def place(span: Span) -> Row:
        sentence = max(bisect_right(starts, span.start) - 1, 0)
        return sentence, span.start, span.end, document.text[span.start : span.end]

    return place


def _word(document: Document, offset: int | None) -> str | None:
    if offset is None or not document.tokens:
        return None
    token = document.tokens.at(offset)
    return document.text[document.tokens.start[token] : document.tokens.end[token]]


def _events(document: Document) -> Iterator[Row]:
    place = _placer(document)
    for number, event in enumerate(document.events):
        facts = event.lemma, not event.added, event.negated, event.spoken, event.modality
        yield number, *place(event), *facts


def _participants(document: Document) -> Iterator[Row]:
    for number, event in enumerate(document.events):
        for one in event.participants:
            filler = one.entity, document.entities[one.entity].type, _word(document, one.head)
            yield number, event.lemma, one.slot, one.preposition, *filler


def _mentions(document: Document) -> Iterator[Row]:
    place = _placer(document)
    for number, entity in enumerate(document.entities):
        for mention in entity.mentions:
            yield number, *place(mention), _word(document, mention.head), entity.type


def _times(document: Document) -> Iterator[Row]:
    place = _placer(document)
    for time in document.times:
        if time.start is not None and time.end is not None:
            yield *place(Span(time.start, time.end)), time.value, time.label


_PLACE = ("sentence", "start", "end", "text")
LAYERS = {
    "events": _Table(
        "events", ("event", *_PLACE, "lemma", "verbal", "negated", "spoken", "modality"), _events
    ),
    "participants": _Table(
        "participants",
        ("event", "lemma", "slot", "preposition", "entity", "type", "head"),
        _participants,
    ),
    "mentions": _Table("entities", ("entity", *_PLACE, "head", "type"), _mentions),
    "times": _Table("times", (*_PLACE, "value", "label"), _times),
}
