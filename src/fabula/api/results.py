"""What every result can do: become a table, be saved and loaded, and show itself in a notebook."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self

from fabula import results
from fabula.api.options import Location
from fabula.corpus import running
from fabula.errors import choose
from fabula.report.frame import notebook_view
from fabula.results import Result, Table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Analysis(ABC, Generic[Result]):
    """The outcome of an analysis. `data` is the content of its result.json."""

    data: Result

    command: ClassVar[str]
    table_names: ClassVar[tuple[str, ...]]  # the first is the main one
    _kind: ClassVar[type[Any]]  # of `data`

    @abstractmethod
    def _table(self, name: str) -> Table: ...

    @abstractmethod
    def to_html(self) -> str:
        """The report: one page that works offline."""

    def to_json(self) -> str:
        """The content of result.json."""
        return results.to_json(self.data)

    def to_frame(self, table: str | None = None) -> "pd.DataFrame":
        """One of `table_names` as a DataFrame; by default the first."""
        import pandas as pd

        table = self.table_names[0] if table is None else table
        choose("table", table, self.table_names)
        columns, rows = self._table(table)
        return pd.DataFrame(list(rows), columns=list(columns))

    def save(self, folder: Location) -> Path:
        """Write result.json, report.html and a CSV file for each table, and return the folder."""
        tables = {f"{name}.csv": self._table(name) for name in self.table_names}
        with running(folder):
            return results.save(self.data, folder, self.to_html(), tables)

    @classmethod
    def load(cls, path: Location) -> Self:
        """Read a saved result, from its folder or its result.json."""
        return cls(results.load(path, cls._kind, cls.command))

    @classmethod
    def check_folder(cls, folder: Location) -> None:
        """Raise now, before long work, if `save` would refuse to overwrite what is there."""
        results.check_folder(folder, cls.command, [f"{name}.csv" for name in cls.table_names])

    def _saved(self, output: Location | None) -> Self:
        if output is not None:
            self.save(output)
        return self

    def _repr_html_(self) -> str:
        return notebook_view(self._preview())

    def _preview(self) -> str:
        """The page that a notebook shows, and stores in its file."""
        return self.to_html()
