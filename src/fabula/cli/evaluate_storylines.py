"""`fabula evaluate` for the stages of storylines that look across articles."""

from pathlib import Path

from fabula.cli.evaluate import Gold
from fabula.cli.options import Input, Json, Parser
from fabula.cli.terminal import counted, progress_bars, say, say_json, say_table


def stories(gold: Gold, parser: Parser = Input.parser, json: Json = False) -> None:
    """Sorting a pile into stories, on ECB+'s test topics: B-cubed F1.

    Example: fabula evaluate stories ecbplus
    """
    _evaluate("stories", gold, parser, json)


def event_coreference(gold: Gold, parser: Parser = Input.parser, json: Json = False) -> None:
    """Event coreference within and across articles, on ECB+'s test topics: CoNLL F1.

    Example: fabula evaluate event-coreference ecbplus
    """
    _evaluate("event_coreference", gold, parser, json)


def climax(gold: Gold, parser: Parser = Input.parser, json: Json = False) -> None:
    """Each ranking of events, against the climax flags of ESC.

    Example: fabula evaluate climax esc/annotated_data/v1.0 ecbplus
    """
    _evaluate("climax", gold, parser, json)


def patterns(gold: Gold, parser: Parser = Input.parser, json: Json = False) -> None:
    """Story patterns: how often the story most like one of ECB+ is the other of its topic.

    With ESC too, it also scores whether steps stand on the right side of the climax.

    Example: fabula evaluate patterns esc/annotated_data/v1.0 ecbplus
    """
    _evaluate("patterns", gold, parser, json)


def _evaluate(task: str, gold: list[Path], parser: str, json: bool) -> None:
    import msgspec

    from fabula.api import evaluate_patterns, evaluate_storylines

    tasks = evaluate_patterns if task == "patterns" else evaluate_storylines
    with progress_bars() as progress:
        result = getattr(tasks, task)(gold, parser, progress)
    if json:
        say_json(msgspec.json.format(msgspec.json.encode(result)).decode() + "\n")
        return
    say(f"{counted(result.documents, 'document')}. {result.protocol}")
    say()
    rows = [
        [row.name, row.score, "{:.3f} to {:.3f}".format(*row.interval), *row.parts.values()]
        for row in result.rows
    ]
    say_table([["", result.measure, "95% interval", *result.rows[0].parts], *rows])
