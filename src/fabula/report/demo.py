"""The page that leads to the demo's four reports, with what each of them found."""

from collections.abc import Callable, Iterable
from typing import Any

from fabula.report import findings
from fabula.report.frame import fragment, style
from fabula.results import Header

GENERATOR = "fabula demo"

_ANALYSES: dict[str, tuple[str, Callable[[Any], findings.Finding]]] = {
    "schemas": ("Which patterns of events and roles recur here?", findings.of_schemas),
    "homogeneity": ("Which categories are written to a formula?", findings.of_homogeneity),
    "storyline": (
        "What happened in this story, when, why, and what was the climax?",
        findings.of_storylines,
    ),
    "morphology": (
        "Which plot functions are these tales built from, and who plays which part?",
        findings.of_morphology,
    ),
}


def render(results: Iterable[Header]) -> str:
    """Each result's report lies in a folder that is named after its command."""
    answers = []
    for result in results:
        question, answer = _ANALYSES[result.analysis]
        answers.append((result.analysis, question, answer(result)))
    return str(fragment("demo", generator=GENERATOR, answers=answers, style=style("demo")))
