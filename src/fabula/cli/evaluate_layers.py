"""`fabula evaluate` for the story layers."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from fabula.cli.options import Input, Json, Parser
from fabula.cli.terminal import counted, progress_bars, say, say_struct, say_table, warn

Gold = Annotated[Path, Argument(metavar="GOLD", help="The folder of the annotated corpus.")]

_TASKS = {
    "events": ("Event triggers, nouns too, on the test topics of ECB+.", "ecbplus"),
    "modality": ("Events that are not stated as facts, against TimeBank's links.", "timeml"),
    "times": ("Time expressions and their TIMEX3 values, on held-out TimeML.", "timeml"),
    "days": ("The day on which an event happened, on ESC.", "esc"),
    "order": ("Which of two events starts first, on held-out MATRES pairs.", "timeml"),
    "plot-links": ("Plot links and their direction, on ESC in folds by topic.", "esc"),
}


def register(scoring: Typer) -> None:
    for task, (summary, corpus) in _TASKS.items():
        text = f"{summary}\n\nExample: fabula evaluate {task} {corpus}"
        scoring.command(task, help=text)(_command(task))


def _command(task: str) -> Callable[..., None]:
    def command(gold: Gold, parser: Parser = Input.parser, json: Json = False) -> None:
        from fabula.api import evaluate_layers

        with progress_bars() as progress:
            result = getattr(evaluate_layers, task.replace("-", "_"))(gold, parser, progress)
        for name, cause in result.left_out:
            if not cause.startswith("a side "):
                warn(f"Left out {name}: {cause}")
        if json:
            say_struct(result)
            return
        header = ["", "measure", "score", "95% interval", "precision", "recall", "gold items"]
        rows = [
            [r.name, r.measure, r.value, _range(*r.interval), r.precision, r.recall, r.gold]
            for r in result.rows
        ]
        say(f"{counted(result.documents, 'document')}. {result.protocol}")
        say()
        say_table([header, *rows])
        say()
        say("Parser: {}. Annotator: {}.".format(*result.models.values()))

    return command


def _range(low: float, high: float) -> str:
    return f"{low:.3f} to {high:.3f}"
