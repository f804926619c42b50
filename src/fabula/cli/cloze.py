"""`fabula evaluate cloze`."""

from typing import Annotated

from typer import Option

from fabula.cli.options import Input, Json, Seed, with_input
from fabula.cli.terminal import counted, progress_bars, say, say_json, say_table


@with_input
def cloze(
    source: Input,
    development: Annotated[
        bool, Option("--development", help="Score the part for tuning, not the test part.")
    ] = False,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Five-way narrative cloze: predict the slot left out of a held-out chain.

    It needs no labels, so any texts will do.

    Example: fabula evaluate cloze articles/
    """
    from fabula.annotators.pipeline import SCHEMA_LAYERS
    from fabula.api.cloze import evaluate_cloze
    from fabula.results import to_json

    corpus = source.corpus(None, SCHEMA_LAYERS)
    with progress_bars() as progress:
        result = evaluate_cloze(
            corpus, development=development, seed=seed, progress=progress, jobs=source.jobs
        )
    if json:
        say_json(to_json(result))
        return
    outcome = result.outcome
    say(
        f"{counted(outcome.questions, 'question')} on {outcome.held_out_documents:,} "
        f"{outcome.part} documents, with counts from {outcome.training_documents:,} others."
    )
    say()
    rows = [[r.name, r.accuracy, "{:.3f} to {:.3f}".format(*r.interval)] for r in outcome.rows]
    say_table([["", "accuracy", "95% interval"], *rows])
    say()
    say(f"Chance is 0.200. Seed {seed}. Chains: {'; '.join(result.models['entities'])}.")
