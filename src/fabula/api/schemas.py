"""Narrative schemas from any source, and saved schemas looked for in new texts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from fabula.annotators.pipeline import SCHEMA_LAYERS
from fabula.api.annotate import Location, corpus_for, provenance
from fabula.api.results import Analysis
from fabula.errors import StoreError
from fabula.progress import Progress, silent
from fabula.report import schemas as report
from fabula.results import RESULT, Table
from fabula.schemas.categories import apply_categories, induce_categories
from fabula.schemas.result import Category, SchemaSet
from fabula.schemas.settings import DEFAULTS, PAPER, Settings

PREVIEW = 60  # schemas in a notebook's view

_COLUMNS = {
    "schemas": ("support", "minor", "roles"),
    "slots": ("verb", "slot", "role", "types"),
    "documents": ("document", "presence"),
    "passages": ("document", "start", "end", "text"),
}


class Schemas(Analysis[SchemaSet]):
    """The schemas of each category, best first."""

    command = "schemas"
    table_names = tuple(_COLUMNS)

    @property
    def categories(self) -> dict[str, Category]:
        return self.data.categories

    def apply(
        self,
        source: Any,
        output: Location | None = None,
        *,
        progress: Progress = silent,
        **options: Any,
    ) -> "Schemas":
        """Look for these schemas in other texts. The arguments are those of `induce_schemas`.

        The schemas keep their order, and take their support and passages from the new texts.
        `to_frame("documents")` lists the three most present in each. A text in one of the saved
        categories is searched for that category's schemas, and any other text for all.
        """
        if output is not None:
            self.check_folder(output, applied=True)
        corpus = corpus_for(source, output, SCHEMA_LAYERS, progress=progress, **options)
        found = apply_categories(self.categories, corpus)
        data = replace(
            self.data, applied=True, categories=found, **provenance(corpus, SCHEMA_LAYERS)
        )
        return Schemas(data)._saved(output)

    def save(self, folder: Location) -> Path:
        self.check_folder(folder, self.data.applied)
        return super().save(folder)

    @classmethod
    def check_folder(cls, folder: Location, applied: bool = False) -> None:
        """What is found by applying schemas must not replace induced ones, either."""
        super().check_folder(folder)
        taken = applied and Path(folder, RESULT).expanduser().exists()
        if taken and not cls.load(folder).data.applied:
            raise StoreError(f"the schemas in {folder} would be lost; save in another folder")

    def to_html(self) -> str:
        return report.page(self.data)

    def __repr__(self) -> str:
        schemas = sum(len(category.schemas) for category in self.categories.values())
        return f"<{schemas:,} schemas in {self.data.documents:,} documents>"

    def _preview(self) -> str:
        return report.page(self.data, PREVIEW)

    @classmethod
    def _kind(cls) -> type[SchemaSet]:
        return SchemaSet

    def _saved(self, output: Location | None) -> "Schemas":
        if output is not None:
            self.save(output)
        return self

    def _table(self, name: str) -> Table:
        rows = [
            (title, number + 1, ", ".join(category.schemas[number].events), *rest)
            for title, category in self.categories.items()
            for number, *rest in _rows(name, category)
        ]
        return Table(("category", "schema", "events", *_COLUMNS[name]), rows)


def induce_schemas(
    source: Any,
    output: Location | None = None,
    *,
    flat: bool = False,
    paper: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> Schemas:
    """Find the patterns of events and roles that recur in a collection of texts.

    The method is that of Chambers and Jurafsky (2009), as Simonson and Davis apply it.

    Args:
        source: Anything that `fabula.annotate` takes, or the corpus that it returns.
        output: A folder to save the result in, and to keep the annotated corpus for the next run.
        flat: Ignore categories. Otherwise each has its own counts and schemas.
        paper: Start from the settings of Simonson and Davis, not from fabula's.
        progress: Called with (task, done, total) as the work goes on.
        **options: Any field of `Settings`, such as `events=8` or `germinator="linear"`, and any
            option of `fabula.annotate`, such as `text_column`.

    Raises:
        TooLittleTextError: No category has a schema.
    """
    changes = {name: options.pop(name) for name in Settings.__struct_fields__ if name in options}
    settings = (PAPER if paper else DEFAULTS).but(**changes)
    if output is not None:
        Schemas.check_folder(output)
    corpus = corpus_for(source, output, SCHEMA_LAYERS, progress=progress, **options)
    categories = induce_categories(corpus, settings, flat, progress)
    data = SchemaSet(
        settings=settings, flat=flat, categories=categories, **provenance(corpus, SCHEMA_LAYERS)
    )
    return Schemas(data)._saved(output)


def _rows(table: str, category: Category) -> Iterator[tuple[Any, ...]]:
    """The rows of a table for one category. Each starts with the index of its schema."""
    if table == "documents" and category.matches:
        yield from ((m.schema, m.document, m.presence) for m in category.matches)
        return
    for n, schema in enumerate(category.schemas):
        if table == "schemas":
            yield n, schema.support, schema.minor, "; ".join(map(str, schema.roles))
        elif table == "slots":
            for number, role in enumerate(schema.roles, 1):
                yield from ((n, *slot, number, ", ".join(role.types)) for slot in role.slots)
            yield from ((n, *slot, None, None) for slot in schema.lone_slots)
        elif table == "documents":
            yield from ((n, item.document, item.presence) for item in schema.most_present)
        else:
            yield from ((n, p.document, p.start, p.end, p.text) for p in schema.examples)
