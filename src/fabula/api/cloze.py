"""The narrative cloze test on any texts. It needs no gold labels."""

from typing import Any

from fabula.annotators.pipeline import SCHEMA_LAYERS
from fabula.api.annotate import corpus_for, provenance
from fabula.results import Header
from fabula.schemas import cloze
from fabula.schemas.table import COLUMNS, read_events


class Cloze(Header, kw_only=True):
    analysis: str = "evaluate cloze"
    seed: int
    outcome: cloze.Outcome


def evaluate_cloze(
    source: Any, *, development: bool = False, seed: int = 0, **options: Any
) -> Cloze:
    """Score smoothed PMI and its baselines on a held-out tenth of the documents, all pooled.

    Args:
        source: Anything that `fabula.annotate` takes; `options` are passed on to it.
        development: Use the tenth that is set aside for choosing settings, not the test part.
        seed: Decides the parts and the wrong choices.
    """
    corpus = corpus_for(source, None, SCHEMA_LAYERS, **options)
    table = read_events(corpus.batches(COLUMNS))
    outcome = cloze.evaluate(table, "development" if development else "test", seed)
    return Cloze(seed=seed, outcome=outcome, **provenance(corpus))
