"""The corpus as users see it: regrouped, as tables, and in a notebook."""

from collections import Counter
from collections.abc import Iterable
from copy import copy
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Literal, Self

import pyarrow as pa
import pyarrow.compute as pc

from fabula import corpus as store
from fabula.api import frames, grouping
from fabula.document import Document
from fabula.errors import choose

if TYPE_CHECKING:
    import pandas as pd

TableName = Literal["documents", "events", "participants", "mentions", "times"]
_SHOWN = 12  # categories in a notebook's view


class Corpus(store.Corpus):
    """Annotated documents on disk. Iterating gives them as `Document`s, in order of id."""

    table_names = ("documents", *frames.LAYERS)
    grouped_by: tuple[str, ...] = ()
    """What `by` took the categories from. Nothing if they are the input's own."""
    # A view also keeps the corpus that it shows alive, and with it a temporary folder.
    _stored: "Corpus | None" = None

    def by(self, *names: str) -> Self:
        """The same documents with other categories. Nothing is annotated or written.

        Args:
            names: A column of the metadata; a period of the date ("century", "decade",
                "25-years", "year", "quarter", "month", "week", "day"); or a period of another
                column ("born:decade"). Several cross, and none gives back the input's own
                categories. Documents with no value are in a category such as "unknown decade".
        """
        stored = self if self._stored is None else self._stored
        wanted = grouping.names(names[0] if len(names) == 1 else names)
        if not wanted:
            return stored  # type: ignore[return-value]
        view, catalog = copy(self), stored.catalog
        field = catalog.field("categories")
        column = pa.array(grouping.categories(catalog, wanted), field.type)
        view.catalog = catalog.set_column(catalog.schema.get_field_index(field.name), field, column)
        view.grouped_by, view._stored = tuple(wanted), stored
        return view

    def subset(self, ids: Iterable[str | int]) -> Self:
        """The documents with these ids, grouped as they are here. Nothing is copied."""
        wanted = list(map(self._stored_id, [ids] if isinstance(ids, str) else ids))
        subset = super().subset(wanted)
        if self._stored is not None:
            subset.grouped_by, subset._stored = self.grouped_by, self._stored.subset(wanted)
        return subset

    @property
    def categories(self) -> dict[str, int]:
        """The number of documents in each category, by name."""
        counts = Counter(name for own in self.catalog["categories"].to_pylist() for name in own)
        return dict(sorted(counts.items()))

    def to_frame(self, table: TableName = "documents") -> "pd.DataFrame":
        """A row for each document, or for each of the events, participants, mentions or times.

        Offsets count characters of the document's text. `document` is a document's `id`, and the
        numbers `event`, `entity` and `sentence` count from 0 within it.
        """
        choose("table", table, self.table_names)
        return frames.documents(self) if table == "documents" else frames.layer(self, table)

    def __getitem__(self, id: str | int) -> Document:
        """The document with an id, or with a copy of that id. A frame's row has its index."""
        return super().__getitem__(self._stored_id(id))

    def __contains__(self, id: object) -> bool:
        return self.catalog["id"].index(self._stored_id(id)).as_py() >= 0

    def _stored_id(self, id: object) -> str:
        return self._originals.get(str(id), str(id))

    @cached_property
    def _originals(self) -> dict[str, str]:
        """For each copy of a repeated text, the id under which the text is stored."""
        copies = self.catalog["copies"].combine_chunks()
        stored = self.catalog["id"].take(copies.value_parent_indices())
        ids = copies.flatten().field("id")
        repeated = pc.invert(pc.is_in(ids, self.catalog["id"]))
        return dict(zip(*(c.filter(repeated).to_pylist() for c in (ids, stored)), strict=True))

    def _repr_html_(self) -> str:
        counts = self.categories
        largest = sorted(sorted(counts, key=lambda name: -counts[name])[:_SHOWN])
        categories = [f"{name} ({counts[name]:,})" for name in largest]
        if len(counts) > _SHOWN:
            categories.append(f"and {len(counts) - _SHOWN:,} more")
        dates = sorted(filter(None, self.catalog["date"].to_pylist()))
        others = grouping.meta_columns(self.catalog)
        origins: dict[str, list[str]] = {}
        for layer, made in self.layers.items():
            origins.setdefault("; ".join(made), []).append(layer)
        facts = {
            "Categories": ", ".join(categories),
            "Dates": f"{dates[0]} to {dates[-1]}, in {len(dates):,} documents" if dates else "",
            "Other columns": ", ".join(name for name in others if name != "date"),
            "Left out": "; ".join(dict.fromkeys(cause for _, cause in self.summary.left_out)),
            "Repeats": f"{self.summary.repeats:,}, counted once" if self.summary.repeats else "",
            "Flaws": "; ".join(f"{kind} ({n:,})" for kind, n in self.summary.flaws.items()),
            **{", ".join(layers): origin for origin, layers in origins.items()},
        }
        rows = "".join(
            f'<tr><th>{escape(name)}</th><td style="text-align:left">{escape(value)}</td></tr>'
            for name, value in facts.items()
            if value
        )
        return f"<p><b>Corpus of {len(self):,} documents</b></p><table>{rows}</table>"
