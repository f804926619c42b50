"""Every task of `fabula evaluate` as one function, with its tables as DataFrames."""

import inspect
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import msgspec

from fabula.api.options import Source
from fabula.corpus import running
from fabula.errors import InputError, choose
from fabula.progress import Progress, silent
from fabula.results import to_json

if TYPE_CHECKING:
    import pandas as pd

TASKS = {
    "coreference": "evaluate:coreference",
    "speakers": "evaluate:speakers",
    "participants": "evaluate:participants",
    "cloze": "cloze:evaluate_cloze",
    "nastea": "homogeneity:evaluate_nastea",
    "stories": "evaluate_storylines:stories",
    "event-coreference": "evaluate_storylines:event_coreference",
    "climax": "evaluate_storylines:climax",
    "events": "evaluate_layers:events",
    "modality": "evaluate_layers:modality",
    "times": "evaluate_layers:times",
    "days": "evaluate_layers:days",
    "order": "evaluate_layers:order",
    "plot-links": "evaluate_layers:plot_links",
    "patterns": "evaluate_patterns:patterns",
    "schema-order": "evaluate_order:evaluate_order",
    "functions": "evaluate_tales:functions",
    "agreement": "evaluate_tales:agreement",
    "tales": "evaluate_tales:tales",
    "plots": "evaluate_tales:plot_types",
}
"""The function of each task, in `fabula.api`. Its result has `rows`, `sections` or `tests`."""

_FOLDERS = dict.fromkeys(("events", "modality", "times", "days", "order", "plot-links"), 1)
_FOLDERS["agreement"] = 2  # these tasks take just so many, and the others a list


@dataclass(frozen=True, repr=False)
class Scores:
    """The outcome of an evaluation. `data` is what the command prints with `--json`."""

    task: str
    data: dict[str, Any]

    @property
    def table_names(self) -> tuple[str, ...]:
        return tuple(self._sections())

    def to_frame(self, table: str | None = None) -> "pd.DataFrame":
        """One of `table_names`; by default the first. `low` and `high` bound a 95% interval."""
        import pandas as pd

        table = self.table_names[0] if table is None else table
        choose("table", table, self.table_names)
        return pd.DataFrame([dict(_cells(row)) for row in self._sections()[table]["rows"]])

    def __repr__(self) -> str:
        return f"<Scores of {self.task}: {', '.join(self.table_names)}>"

    def _repr_html_(self) -> str:
        parts = []
        for name, section in self._sections().items():
            title = escape(self.task if name == "scores" else name)
            parts.append(f"<p><b>{title}</b> {escape(section.get('protocol', ''))}</p>")
            frame = self.to_frame(name)
            parts.append(frame.to_html(index=False, na_rep="", float_format="{:.3f}".format))
        return "".join(parts)

    def _sections(self) -> dict[str, Any]:
        if self.task == "nastea":
            return _nastea(self.data)
        if tests := self.data.get("tests"):
            return {name: self.data | {"rows": rows} for name, rows in tests.items()}
        return self.data.get("sections") or {"scores": self.data.get("outcome", self.data)}


def evaluate(task: str, *gold: Source, progress: Progress = silent, **options: Any) -> Scores:
    """Score one stage of fabula beside its baselines, as `fabula evaluate TASK GOLD...` does.

    Args:
        task: Such as "coreference", "cloze", "nastea", "climax" or "functions".
        gold: The annotated files or folders. "cloze", "nastea" and "plots" take any source.
        progress: Called with (task, done, total) as the work goes on.
        options: Those of the task's command, such as `paper=True` for "nastea", or
            `annotators={"entities": my_coreference}` for "coreference", "cloze" and "nastea".
    """
    return Scores(task, msgspec.json.decode(to_json(score(task, gold, progress, options))))


def score(task: str, gold: Sequence[Source], progress: Progress, options: dict[str, Any]) -> Any:
    """The result of a task's function, which is given the gold in the shape that it takes."""
    choose("task", task, TASKS)
    count = _FOLDERS.get(task)
    if not gold or len(gold) != (count or len(gold)):
        wanted = "two annotations" if count == 2 else "one folder" if count else "files or folders"
        raise InputError(f"{task} scores {wanted}; got {len(gold)}")
    function = resolve_name(f"fabula.api.{TASKS[task]}")
    parameters = inspect.signature(function).parameters
    if parameters.keys() & {"progress", "options"}:
        options["progress"] = progress
    if "source" not in parameters and not isinstance(gold[0], str | os.PathLike):
        raise InputError(f"{task} reads its gold from files; give each path, or a corpus's .path")
    arguments: Sequence[Any] = [list(gold)]
    if count or ("source" in parameters and len(gold) == 1):
        arguments = gold
    elif "texts" in parameters:  # the gold, and then any texts that give evidence
        arguments = gold[0], gold[1:]
    with running(None, options.pop("scheduler", None)):
        return function(*arguments, **options)


def _cells(row: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in row.items():
        if name in ("interval", "95% interval"):
            yield from zip(("low", "high"), value or (None, None), strict=True)
        elif isinstance(value, dict):
            yield from value.items()
        else:
            yield name, value


def _nastea(data: Mapping[str, Any]) -> dict[str, Any]:
    scores, leads = [], []
    flat = {"(flat)": data["flat"]} if data["flat"] else {}
    for category, found in (data["categories"] | flat).items():
        for method in ("top", "roles_only", "random_verbs"):
            name = "schemas" if method == "top" else method.replace("_", " ")
            for top, row in enumerate(found[method], 1):
                scores.append({"category": category, "method": name, "top": top, **row})
        for name, row in found["baselines"].items():
            scores.append({"category": category, "method": name, "top": None, **row})
        leads += [{"category": category, **lead} for lead in found["leads"]]
    return {
        "scores": {"protocol": f"Gold names: {data['gold']}.", "rows": scores},
        "leads": {"protocol": "The lead in F1 over random sets of verbs.", "rows": leads},
    }
