"""`fabula evaluate schema-order`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from fabula.cli.options import Jobs, Json, Scheduler, Seed
from fabula.cli.terminal import counted, progress_bars, say, say_json, say_table


def schema_order(
    gold: Annotated[Path, Argument(metavar="GOLD", help="The folder with TimeML and MATRES.")],
    texts: Annotated[
        list[Path] | None,
        Argument(metavar="[TEXTS...]", help="More texts or stored corpora to take evidence from."),
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """The usual order of two verbs, against held-out MATRES and TimeBank-Dense pairs.

    Example: fabula evaluate schema-order timeml reuters/ bbc/
    """
    import msgspec

    from fabula.api.evaluate_order import evaluate_order
    from fabula.corpus import running

    with running(None, scheduler), progress_bars() as progress:
        result = evaluate_order(gold, texts or [], seed=seed, jobs=jobs, progress=progress)
    if json:
        say_json(msgspec.json.format(msgspec.json.encode(result)).decode() + "\n")
        return
    held_out = counted(result.documents, "held-out document")
    say(f"{held_out}, and {result.further:,} more as evidence.")
    say(result.protocol)
    for name, figures in result.tests.items():
        say()
        say(f"{name}: {counted(figures[0].pairs, 'pair')}")
        rows = [[f.name, f.accuracy, _range(*f.interval), f.ordered, f.coverage] for f in figures]
        say_table([["", "accuracy", "95% interval", "ordered", "coverage"], *rows])


def _range(low: float, high: float) -> str:
    return f"{low:.3f} to {high:.3f}"
