"""The arguments that every command with an input shares."""

import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from fabula.cli.terminal import counted, progress_bars, warn

if TYPE_CHECKING:
    from fabula.corpus import Corpus
    from fabula.document import Layer

_NAMED = 20  # files named for each cause; a result lists them all

Output = Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder to save in.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON, and nothing else.")]
Seed = Annotated[int, Option(metavar="N", min=0, help="The seed of all random choices.")]
Jobs = Annotated[
    int | None, Option(metavar="N", min=1, help="Workers to use.  [default: one for each core]")
]
Parser = Annotated[str, Option(metavar="NAME", help="A spaCy pipeline, by name or folder.")]


def _column(holds: str) -> Any:
    return Option(metavar="NAME", help=f"The column that holds {holds}.")


@dataclass
class Input:
    """What to read and how to annotate it. The names are those of `fabula.annotate`."""

    paths: Annotated[
        list[Path],
        Argument(metavar="INPUT...", help="Files, folders and archives, or a stored corpus."),
    ]
    format: Annotated[str | None, Option(metavar="NAME", help="Read all files as this.")] = None
    text_column: Annotated[str | None, _column("the texts")] = None
    id_column: Annotated[str | None, _column("ids")] = None
    title_column: Annotated[str | None, _column("titles")] = None
    category_column: Annotated[str | None, _column("categories")] = None
    date_column: Annotated[str | None, _column("dates")] = None
    entities_column: Annotated[str | None, _column("who or what each text is about")] = None
    date_order: Annotated[
        str | None, Option(metavar="day-first|month-first", help="How to read 03/04/2021.")
    ] = None
    split: Annotated[
        str | None,
        Option(metavar="headings|PATTERN", help="Cut long files into their tales or chapters."),
    ] = None
    parser: Parser = "en_core_web_sm"
    jobs: Jobs = None

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "paths"}

    def corpus(self, output: Path | None, layers: Sequence["Layer"]) -> "Corpus":
        """Annotate for an analysis that saves in `output`, and say what was left out."""
        from fabula.api.annotate import corpus_for

        with progress_bars() as progress:
            corpus = corpus_for(self.paths, output, layers, progress=progress, **self.options())
        warn_of_input(corpus)
        return corpus


def with_input(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the arguments of `Input`, which it receives as its first parameter."""
    shared = inspect.signature(Input).parameters
    own = list(inspect.signature(command).parameters.values())[1:]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        command(Input(**{name: values.pop(name) for name in shared}), **values)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


def describe(corpus: "Corpus") -> str:
    """The opening of a summary: "2,127 documents (98 repeats counted once)"."""
    repeats = corpus.summary.repeats
    aside = f" ({counted(repeats, 'repeat')} counted once)" if repeats else ""
    return counted(len(corpus), "document") + aside


def warn_of_input(corpus: "Corpus") -> None:
    by_cause: dict[str, list[str]] = {}
    for name, cause in corpus.summary.left_out:
        by_cause.setdefault(cause, []).append(name)
    for cause, names in by_cause.items():
        shown = _NAMED if len(names) <= _NAMED else 3
        more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
        warn(f"Left out {'; '.join(names[:shown])}{more}: {cause}")
    if flaws := corpus.summary.flaws:
        warn(f"Flaws tolerated in the input: {'; '.join(f'{k} ({n:,})' for k, n in flaws.items())}")
