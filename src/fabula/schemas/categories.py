"""Schemas for each category of a corpus, with the documents and passages that support them."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from fabula.corpus import Corpus
from fabula.errors import TooLittleTextError
from fabula.progress import Progress, silent
from fabula.schemas import passages
from fabula.schemas.counts import count
from fabula.schemas.evidence import gather_evidence
from fabula.schemas.induction import grow, standing
from fabula.schemas.passages import Chosen
from fabula.schemas.reading import read_corpus
from fabula.schemas.result import ALL, Category, Schema
from fabula.schemas.settings import Settings
from fabula.schemas.table import Array, Events
from fabula.schemas.work import Run, Task, Workers, reported

ENOUGH = 50  # news articles that give a few schemas
BOOK = 1000  # sentences; a text so long is better counted in parts
WORKER_SHARE = 16 * 2**20  # bytes of shards: about 2,000 news articles

Visit = Callable[[str, list[Schema], Events], None]
Found = tuple[Category, Chosen]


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
    visit: Visit | None = None,
) -> dict[str, Category]:
    """Induce each category's schemas from its own counts.

    `visit` is shown each category's name, schemas and events, so that no caller reads those again.
    """
    workers = Workers.of(corpus, jobs, WORKER_SHARE)
    events = read_corpus(corpus, workers, progress)
    groups = category_rows(corpus.catalog, flat)
    tasks = {n: (partial(_induce, settings), events.select(rows)) for n, rows in groups.items()}
    categories = _quoted("Inducing schemas", tasks, corpus, workers, progress)
    if not any(category.schemas for category in categories.values()):
        raise TooLittleTextError(_nothing_found(categories))
    for name, category in categories.items():
        if visit and category.schemas:
            visit(name, category.schemas, events.select(groups[name]))
    return categories


def apply_categories(
    saved: dict[str, Category], corpus: Corpus, progress: Progress = silent, jobs: int | None = 1
) -> dict[str, Category]:
    """Look for saved schemas in new documents. The schemas keep their order.

    A document in one of the saved categories is searched for that category's schemas, and any
    other document for those of every category.
    """
    workers = Workers.of(corpus, jobs, WORKER_SHARE)
    events = read_corpus(corpus, workers, progress)
    groups = category_rows(corpus.catalog)
    known = {name: rows for name, rows in groups.items() if name in saved and saved[name].schemas}
    elsewhere = np.ones(len(events), bool)
    for name in known.keys() - {ALL}:
        elsewhere[known[name]] = False
    others, tasks = np.flatnonzero(elsewhere), {}
    for name, category in saved.items():
        rows = np.union1d(others, known[name]) if name in known else others
        if category.schemas and len(rows):
            tasks[name] = partial(_apply, category.schemas), events.select(rows)
    return _quoted("Looking for schemas", tasks, corpus, workers, progress)


def _induce(settings: Settings, part: Events, run: Run) -> Found:
    chosen, _ = gather_evidence(grow(count(part, settings, run), settings), part, run)
    schemas = sorted((schema for schema, _ in chosen), key=standing)
    return Category(len(part), schemas, None if schemas else _shortage(part)), chosen


def _apply(saved: list[Schema], part: Events, run: Run) -> Found:
    schemas = [replace(schema) for schema in saved]
    chosen, matches = gather_evidence(schemas, part, run, matching=True)
    return Category(len(part), schemas, matches=matches), chosen


def _quoted(
    label: str,
    tasks: Mapping[str, Task[Found]],
    corpus: Corpus,
    workers: Workers,
    progress: Progress,
) -> dict[str, Category]:
    """The category that each task gives, with its passages and titles filled in."""
    found = dict(reported(label, workers.each(tasks), len(tasks), progress))
    passages.quote([x for _, chosen in found.values() for x in chosen], corpus, workers, progress)
    return {name: found[name][0] for name in tasks}


def _shortage(table: Events) -> str:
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
