"""`fabula evaluate` for the annotators."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Typer

from fabula.cli.options import Annotators, Input, Jobs, Json, Parser, Scheduler, own_annotators
from fabula.cli.terminal import counted, progress_bars, say, say_struct, say_table, warn

if TYPE_CHECKING:
    from fabula.api.evaluate import Evaluation

Gold = Annotated[list[Path], Argument(metavar="GOLD...", help="Annotated files or folders.")]


_TASKS = {
    "coreference": (
        "Coreference from raw text: CoNLL F1.\n\nGiven the whole LitBank folder, it scores the "
        "people of the 20 texts that training never saw. --annotator scores your own.",
        "ontogum/dev",
    ),
    "speakers": ("Quotes and their speakers, on LitBank's held-out texts.", "litbank"),
    "participants": ("Who did what to whom, against gold dependency trees.", "gum/dev"),
}


def register(scoring: Typer) -> None:
    for task, (summary, corpus) in _TASKS.items():
        text = f"{summary}\n\nExample: fabula evaluate {task} {corpus}"
        scoring.command(task, help=text)(_command(task))


def _command(task: str) -> Callable[..., None]:
    def command(
        gold: Gold,
        json: Json = False,
        parser: Parser = Input.parser,
        annotators: Annotators = None,
        jobs: Jobs = None,
        scheduler: Scheduler = None,
    ) -> None:
        from fabula.api import evaluate

        own = own_annotators(annotators)
        with progress_bars() as progress:
            result = getattr(evaluate, task)(
                gold, progress, parser=parser, annotators=own, jobs=jobs, scheduler=scheduler
            )
        _show(result, json)

    return command


def _show(result: "Evaluation", json: bool) -> None:
    for name, cause in result.left_out:
        warn(f"Left out {name}: {cause}")
    if json:
        say_struct(result)
        return
    say(f"{counted(result.documents, 'document')}. {result.protocol}")
    say()
    header = ["", "CoNLL F1" if result.task == "coreference" else "F1", "95% interval"]
    rows = [
        [r.name, r.f1, "{:.3f} to {:.3f}".format(*r.interval), *r.parts.values()]
        for r in result.rows
    ]
    say_table([[*header, *result.rows[0].parts], *rows])
    say()
    say(f"Parser: {result.models['dependencies'][0]}. Annotator: {result.models['entities'][0]}.")
