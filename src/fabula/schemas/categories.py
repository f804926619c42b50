"""Schemas for each category of a corpus, with the documents and passages that support them."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from fabula.corpus import Corpus
from fabula.errors import TooLittleTextError
from fabula.progress import Progress, silent
from fabula.schemas import passages
from fabula.schemas.induction import induce
from fabula.schemas.presence import linked_events, presence
from fabula.schemas.result import ALL, Category, Match, Presence, Schema
from fabula.schemas.settings import Settings
from fabula.schemas.table import COLUMNS, Array, EventTable, read_events

ENOUGH = 50  # news articles that give a few schemas
BOOK = 1000  # sentences; a text so long is better counted in parts
MOST_PRESENT = 10  # documents listed for a schema
MATCHES = 3  # schemas listed for a new document
BLOCK = 2**24  # the most cells of a schema-by-document matrix held at once

Chosen = list[tuple[Schema, list[passages.Excerpt]]]


def category_rows(catalog: pa.Table, flat: bool = False) -> dict[str, Array]:
    """The rows of each category's documents, by name. A document may be in several."""
    rows = defaultdict(list)
    for row, names in enumerate(catalog["categories"].to_pylist()):
        for name in [ALL] if flat or not names else set(names):
            rows[name].append(row)
    return {name: np.array(rows[name]) for name in sorted(rows)}


def induce_categories(
    corpus: Corpus,
    settings: Settings,
    flat: bool = False,
    progress: Progress = silent,
    jobs: int | None = 1,
    visit: Callable[[str, list[Schema], EventTable], None] | None = None,
) -> dict[str, Category]:
    """Induce each category's schemas from its own counts."""
    table = read_events(corpus.batches(COLUMNS))
    groups = category_rows(corpus.catalog, flat)
    categories: dict[str, Category] = {}
    chosen: Chosen = []
    for name, rows in groups.items():
        progress("Inducing schemas", len(categories), len(groups))
        part = table.select(rows)
        schemas = induce(part, settings)
        categories[name] = Category(len(rows), schemas, None if schemas else _shortage(part))
        chosen += _gather_evidence(schemas, part, corpus.catalog["title"].take(rows))
        if visit:
            visit(name, schemas, part)
    if not chosen:
        raise TooLittleTextError(_nothing_found(categories))
    passages.quote(chosen, corpus)
    progress("Inducing schemas", len(groups), len(groups))
    return categories


def apply_categories(saved: dict[str, Category], corpus: Corpus) -> dict[str, Category]:
    """Look for saved schemas in new documents. The schemas keep their order.

    A document in one of the saved categories is searched for that category's schemas, and any
    other document for those of every category.
    """
    table = read_events(corpus.batches(COLUMNS))
    groups = category_rows(corpus.catalog)
    known = {name: rows for name, rows in groups.items() if name in saved and saved[name].schemas}
    elsewhere = np.ones(len(table), bool)
    for name in known.keys() - {ALL}:
        elsewhere[known[name]] = False
    categories: dict[str, Category] = {}
    chosen: Chosen = []
    for name, category in saved.items():
        searched = elsewhere.copy()
        searched[known.get(name, [])] = True
        rows = np.flatnonzero(searched)
        if category.schemas and len(rows):
            part = table.select(rows)
            schemas = [replace(schema) for schema in category.schemas]
            chosen += _gather_evidence(schemas, part, corpus.catalog["title"].take(rows))
            categories[name] = Category(len(rows), schemas, matches=_matches(schemas, part))
    passages.quote(chosen, corpus)
    return categories


def _gather_evidence(schemas: list[Schema], table: EventTable, titles: pa.ChunkedArray) -> Chosen:
    """Set the support and most present documents of each schema, and choose its passages."""
    chosen: Chosen = []
    step = max(BLOCK // len(table), 1)
    for start in range(0, len(schemas), step):
        block = schemas[start : start + step]
        presences = presence([schema.events for schema in block], table)
        links = linked_events(block, table)
        for schema, present, linked in zip(block, presences, links, strict=True):
            schema.support = int(np.count_nonzero(linked))
            schema.most_present = [
                Presence(table.ids[row], _rounded(present[row]), titles[row].as_py())
                for row in passages.leading(present, MOST_PRESENT)
            ]
            # Documents with more events linked come first, and presence decides among those.
            promise = np.where(linked > 0, linked + present / (1 + present), 0)
            chosen.append((schema, passages.choose(schema, table, promise)))
    return chosen


def _matches(schemas: list[Schema], table: EventTable) -> list[Match]:
    matches = []
    step = max(BLOCK // len(schemas), 1)
    for start in range(0, len(table), step):
        part = table.select(np.arange(start, min(start + step, len(table))))
        presences = presence([schema.events for schema in schemas], part).T
        links = linked_events(schemas, part).T
        for id, present, linked in zip(part.ids, presences, links, strict=True):
            matches += [
                Match(id, schema, _rounded(present[schema]), int(linked[schema]))
                for schema in passages.leading(present, MATCHES)
            ]
    return matches


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")


def _shortage(table: EventTable) -> str:
    if len(table) >= ENOUGH:
        cure = "it takes more texts, or longer ones, that tell of the same kind of events"
    elif table.sentences.max() >= BOOK:
        cure = "cut long texts into their chapters or tales with --split"
    else:
        cure = f"it takes about {ENOUGH} of the length of a news article"
    return f"no schema recurs in {len(table)} document{'s' * (len(table) != 1)}; {cure}"


def _nothing_found(categories: dict[str, Category]) -> str:
    largest = max(categories.values(), key=lambda category: category.documents, default=None)
    note = largest.note if largest else "there are no documents"
    if len(categories) < 2:
        return f"too little text: {note}"
    return f"too little text in every category: in the largest, {note}; or pool them with --flat"
