"""The page that leads to the demo's four reports."""

from markupsafe import Markup

from fabula.report.frame import asset, fragment

GENERATOR = "fabula demo"
QUESTIONS = {
    "schemas": "Which patterns of events and roles recur here?",
    "homogeneity": "Which categories are written to a formula?",
    "storyline": "What happened in this story, when, why, and what was the climax?",
    "morphology": "Which plot functions are these tales built from, and who plays which part?",
}


def render() -> str:
    style = Markup(asset("frame.css"))
    return fragment("demo", generator=GENERATOR, questions=QUESTIONS, style=style)
