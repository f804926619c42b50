"""`fabula evaluate` for the annotators."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from fabula.cli.options import Input, Jobs, Json, Parser
from fabula.cli.terminal import counted, progress_bars, say, say_json, say_table, warn

Gold = Annotated[list[Path], Argument(metavar="GOLD...", help="Annotated files or folders.")]


def coreference(
    gold: Gold, parser: Parser = Input.parser, jobs: Jobs = None, json: Json = False
) -> None:
    """Coreference from raw text: CoNLL F1.

    Given the whole LitBank folder, it scores the people of the 20 texts that training never saw.

    Example: fabula evaluate coreference ontogum/dev
    """
    _evaluate("coreference", gold, parser, jobs, json)


def speakers(
    gold: Gold, parser: Parser = Input.parser, jobs: Jobs = None, json: Json = False
) -> None:
    """Quotes and their speakers, on LitBank's held-out texts.

    Example: fabula evaluate speakers litbank
    """
    _evaluate("speakers", gold, parser, jobs, json)


def participants(
    gold: Gold, parser: Parser = Input.parser, jobs: Jobs = None, json: Json = False
) -> None:
    """Who did what to whom, against gold dependency trees.

    Example: fabula evaluate participants gum/dev
    """
    _evaluate("participants", gold, parser, jobs, json)


def _evaluate(task: str, gold: list[Path], parser: str, jobs: int | None, json: bool) -> None:
    import msgspec

    from fabula.api import evaluate

    with progress_bars() as progress:
        result = getattr(evaluate, task)(gold, parser, jobs=jobs, progress=progress)
    for name, cause in result.left_out:
        warn(f"Left out {name}: {cause}")
    if json:
        say_json(msgspec.json.format(msgspec.json.encode(result)).decode() + "\n")
        return
    say(f"{counted(result.documents, 'document')}. {result.protocol}")
    say()
    header = ["", "CoNLL F1" if task == "coreference" else "F1", "95% interval"]
    rows = [
        [r.name, r.f1, "{:.3f} to {:.3f}".format(*r.interval), *r.parts.values()]
        for r in result.rows
    ]
    say_table([[*header, *result.rows[0].parts], *rows])
    say()
    say(f"Parser: {result.models['dependencies'][0]}. Annotator: {result.models['entities'][0]}.")
