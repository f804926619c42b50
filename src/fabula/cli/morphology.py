"""`fabula morphology`, and the tasks of `fabula evaluate` that score it."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from fabula.cli.evaluate import Gold
from fabula.cli.options import (
    Input,
    Jobs,
    Json,
    Output,
    Parser,
    Scheduler,
    Seed,
    describe,
    with_input,
)
from fabula.cli.terminal import counted, progress_bars, say, say_json, say_struct, say_table, warn

if TYPE_CHECKING:
    from fabula.api.evaluate_tales import Scores
    from fabula.morphology.result import Findings

_FUNCTIONS, _TALES, _SYMBOLS = 12, 8, 24  # in the summary
_BOOK = 100_000  # characters; a text as long as this is hardly one tale

Method = Annotated[
    Literal["scenes", "paper", "bayes"],
    Option(help="What drives the merging: fabula's rule, the paper's, or a Bayesian search."),
]


@with_input
def morphology(
    source: Input,
    output: Output,
    method: Method = "scenes",
    cast: Annotated[
        Path | None, Option(metavar="CSV", help="Corrections, in the columns tale, name and roles.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="No effect: nothing here is random.")] = 0,
    json: Json = False,
) -> None:
    """Learn the plot functions of a set of tales, and read each in Propp's terms.

    Writes report.html, result.json and CSV tables. To correct a cast, edit a copy of personae.csv
    and run again with --cast.

    Example: fabula morphology grimm.txt -o out
    """
    from fabula.annotators.pipeline import TALE_LAYERS
    from fabula.api.morphology import check_request, default_split, learn_morphology

    check_request(output, method, cast)
    source = replace(source, split=source.split or default_split(source.paths))
    corpus = source.corpus(output, TALE_LAYERS)
    with progress_bars() as progress:
        result = learn_morphology(corpus, output, method=method, cast=cast, progress=progress)
    for tale in result.tales:
        if len(tale.text) > _BOOK:
            warn(f"{tale.id} was read as one tale; if it is a collection, add --split headings.")
    if not result.functions:
        warn("No function recurs in these tales, so none was learned; add more, ten or so.")
    if json:
        say_json(result.to_json())
        return
    say(f"{describe(corpus)}.")
    summarise(result.data)
    say(f"Report: {output / 'report.html'}")


def summarise(found: "Findings") -> None:
    """The commonest learned functions in their order, and the first tales."""
    if found.functions:
        common = sorted(found.functions, key=lambda function: -function.tales)[:_FUNCTIONS]
        say()
        say(f"{counted(len(found.functions), 'function')} learned (tales, Propp's nearest, name):")
        for function in found.functions:
            if function in common:
                say(f"  {function.tales:>5,}  {function.propp or '-':<5}  {function.name}")
    say()
    for tale in found.tales[:_TALES]:
        leads = [
            f"{role}: {names[0]}"
            for role in ("hero", "villain")
            if (names := [persona.name for persona in tale.personae if role in persona.roles])
        ]
        say(f"{tale.title or tale.id}" + (f" ({'; '.join(leads)})" if leads else ""))
        symbols = tale.string.split()
        string = " ".join(symbols[:_SYMBOLS]) + " ..." * (len(symbols) > _SYMBOLS)
        say(f"  {string or 'no function found' if tale.fits else 'fits Propp poorly'}")
    if len(found.tales) > _TALES:
        say(f"and {len(found.tales) - _TALES:,} more.")
    say()
    if found.accuracy:
        say("The labels are automatic and often wrong; the report says how often.")


def functions(
    gold: Gold,
    method: Method = "scenes",
    subsets: Annotated[
        int, Option(metavar="N", min=0, help="Subsets of each size for the curve; 0 for no curve.")
    ] = 30,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Learned functions against annotated ones: Rand indices, F1, and the curve over subsets.

    Example: fabula evaluate functions propplearner
    """
    from fabula.api import evaluate_tales

    _show(evaluate_tales.functions(gold, method, subsets, seed), json)


def tales(
    gold: Gold,
    parser: Parser = Input.parser,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Senses, what happens, personae, valence and Propp's functions, from raw text.

    Example: fabula evaluate tales propplearner
    """
    from fabula.api import evaluate_tales
    from fabula.corpus import running

    with running(None, scheduler), progress_bars() as progress:
        scores = evaluate_tales.tales(gold, parser=parser, jobs=jobs, progress=progress)
    _show(scores, json)


def agreement(
    one: Annotated[Path, Argument(help="An annotated file or folder.")],
    other: Annotated[Path, Argument(help="Another annotation of the same texts.")],
    json: Json = False,
) -> None:
    """Agreement between two annotations of the same texts, layer by layer.

    Example: fabula evaluate agreement first/tale.sty second/tale.sty
    """
    from fabula.api import evaluate_tales

    _show(evaluate_tales.agreement(one, other), json)


@with_input
def plots(source: Input, json: Json = False) -> None:
    """Whether plot similarity finds tales of the same type, which is their category.

    Example: fabula evaluate plots aft/aat.csv --category-column atu_id
    """
    from fabula.api import evaluate_tales

    with progress_bars() as progress:
        scores = evaluate_tales.plot_types(source.paths, progress=progress, **source.options())
    _show(scores, json)


def _show(scores: "Scores", json: bool) -> None:
    import textwrap

    for name, cause in scores.left_out:
        warn(f"Left out {name}: {cause}")
    if json:
        say_struct(scores)
        return
    say(f"{counted(scores.documents, 'tale')}.")
    for section in scores.sections.values():
        for line in ("", *textwrap.wrap(section.protocol, 100), ""):
            say(line)
        say_table(
            [list(section.rows[0]), *(list(map(_cell, row.values())) for row in section.rows)]
        )


def _cell(value: object) -> object:
    if isinstance(value, tuple):
        return "{:.3f} to {:.3f}".format(*value)
    return "" if value is None else value
