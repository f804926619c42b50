"""The scores that the reports quote from the manual. A test holds each to its page."""

from typing import NamedTuple

from fabula.document import GOLD
from fabula.results import Header


class Score(NamedTuple):
    step: str
    measure: str
    score: float
    baseline_score: float
    baseline: str
    page: str = ""  # of docs/
    layer: str | None = None  # that it scores; it says nothing where the user supplied that layer


_CHAINS = [
    Score(
        *("Who is who (coreference)", "CoNLL F1 in OntoGUM"),
        *(0.654, 0.502, "same head word", "annotation", "entities"),
    ),
    Score(
        *("Who did what to whom", "F1 in GUM"),
        *(0.866, 0.783, "a verb’s own dependents", "annotation", "dependencies"),
    ),
]
SCHEMAS = [
    *_CHAINS,
    Score(
        *("Guessing a left-out event, one of five", "accuracy of narrative cloze, in news"),
        *(0.556, 0.426, "plain mutual information", "schemas"),
    ),
]
HOMOGENEITY = _CHAINS
STORYLINES = [
    Score(
        *("Sorting articles into stories", "B-cubed F1 in ECB+’s test topics, which are easy"),
        *(0.983, 0.945, "shared words", "storylines"),
    ),
    Score(
        *("Finding events", "F1 in ECB+"),
        *(0.775, 0.636, "every verb", "story-layers", "events"),
    ),
    Score(
        *("Merging the mentions of an event", "CoNLL F1 in ECB+"),
        *(0.622, 0.584, "same word", "storylines", "instances"),
    ),
    Score(
        *("The day of an event", "accuracy in ESC, given gold events"),
        *(0.702, 0.481, "the article’s date", "story-layers", "time_links"),
    ),
    Score(
        *("What led to what", "F1 of plot links in ESC, given gold events"),
        *(0.418, 0.190, "every pair", "story-layers", "plot_links"),
    ),
    Score(
        *("The climax", "share of 21 stories in ESC"),
        *(16.0 / 21, 14.5 / 21, "the first event", "storylines"),
    ),
]


def bearing_on(result: Header, scores: list[Score]) -> list[Score]:
    """Those scores that are not of layers which came with the input or from the user's code."""
    given = {
        layer
        for layer, origins in result.models.items()
        if all(origin == GOLD or origin.startswith("own: ") for origin in origins)
    }
    return [score for score in scores if score.layer not in given]
