"""The scores that the reports quote from the manual. A test holds each to its page."""

from typing import NamedTuple

from fabula.document import GOLD
from fabula.results import Header


class Score(NamedTuple):
    step: str
    measure: str
    score: float
    baseline: tuple[float, str]  # its score and its name
    page: str = ""  # of docs/
    layer: str | None = None  # that it scores; it says nothing where the user supplied that layer


_CHAINS = [
    Score(
        "Who is who (coreference)",
        "CoNLL F1 in OntoGUM",
        score=0.654,
        baseline=(0.502, "same head word"),
        page="annotation",
        layer="entities",
    ),
    Score(
        "Who did what to whom",
        "F1 in GUM",
        score=0.866,
        baseline=(0.783, "a verb’s own dependents"),
        page="annotation",
        layer="dependencies",
    ),
]
SCHEMAS = [
    *_CHAINS,
    Score(
        "Guessing a left-out event, one of five",
        "accuracy of narrative cloze, in news",
        score=0.552,
        baseline=(0.421, "plain mutual information"),
        page="schemas",
    ),
    Score(
        "Which of two events usually starts first",
        "accuracy in MATRES, on the 57% of verb pairs that it orders",
        score=0.828,
        baseline=(0.434, "the order of the text"),
        page="order",
        layer="time_links",
    ),
]
HOMOGENEITY = _CHAINS
STORYLINES = [
    Score(
        "Sorting articles into stories",
        "B-cubed F1 in ECB+’s test topics, which are easy",
        score=0.983,
        baseline=(0.945, "shared words"),
        page="storylines",
    ),
    Score(
        "Finding events",
        "F1 in ECB+",
        score=0.775,
        baseline=(0.636, "every verb"),
        page="story-layers",
        layer="events",
    ),
    Score(
        "Merging the mentions of an event",
        "CoNLL F1 in ECB+",
        score=0.621,
        baseline=(0.584, "same word"),
        page="storylines",
        layer="instances",
    ),
    Score(
        "The day of an event",
        "accuracy in ESC, given gold events",
        score=0.701,
        baseline=(0.481, "the article’s date"),
        page="story-layers",
        layer="time_links",
    ),
    Score(
        "What led to what",
        "F1 of plot links in ESC, given gold events",
        score=0.418,
        baseline=(0.190, "every pair"),
        page="story-layers",
        layer="plot_links",
    ),
    Score(
        "The climax",
        "share of 21 stories in ESC",
        score=16.0 / 21,
        baseline=(15.0 / 21, "the first event"),
        page="storylines",
    ),
    Score(
        "The story most like another",
        "share of ECB+’s stories for which it is their twin",
        score=0.818,
        baseline=(0.591, "shared event words"),
        page="story-patterns",
    ),
    Score(
        "A step’s side of a pattern’s climax",
        "accuracy in ESC, on 34 steps",
        score=0.941,
        baseline=(0.765, "always after"),
        page="story-patterns",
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
