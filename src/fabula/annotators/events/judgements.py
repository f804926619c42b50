"""A chosen statement read in depth by the event model, after its article's headline and opening."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from fabula.annotators.events import statement_questions as about
from fabula.document import Document, Span, Statement
from fabula.models import event_encoder, heads
from fabula.models.heads import Array, Questions

PARTS = heads.OUTPUTS["part"][1]
PLACES = 5  # each has its own calibration of parts, since the head makes too little of them
WEIGHED = ("verdict", "date", "reason")
"""The outputs that a logistic model also gives, with the layer "statements"."""


class Doubt(NamedTuple):
    """One of `WEIGHED`, and the questions to the event model that bear on it."""

    output: str
    before: float  # the layer's own probability
    asked: list[
        tuple[str, Questions, int]
    ]  # each with its output, and the label that speaks for it


class Excerpt(NamedTuple):
    """All that the model needs of a document to read one sentence. It is quick to make."""

    context: list[list[str]]
    words: list[str]
    first: int  # the first of those, among the document's tokens
    part: Questions
    place: int  # in its article, below `PLACES`
    doubts: list[Doubt]


class Judgement(NamedTuple):
    """The probabilities of a `Statement`, once its sentence has been read in depth."""

    score: float  # that it tells of an event, and can be read on its own
    date_score: float  # that its date is the event's; 0 if it has none
    reasons: list[float]  # that each of its reasons is stated or plainly implied
    parts: dict[str, float]  # of each of `PARTS` in its article's story


def excerpt(document: Document, statement: Statement) -> Excerpt:
    found, main = sentence_excerpt(document, statement), about.about_word(document, statement.head)
    asked = [("verdict", about.about_statement(document, statement), 0)]
    asked += [("factuality", main, 0), ("dating", main, 0)]
    found.doubts.append(Doubt("verdict", statement.score, asked))
    if statement.date:
        asked = [("date", about.about_date(document, statement), 1)]
        asked.append(("dating", main, 1 if statement.basis == "published" else 2))
        found.doubts.append(Doubt("date", statement.date_score, asked))
    for one in statement.reasons:
        ends = sorted(map(document.tokens.at, (one.head, statement.head)))
        forward = (one.head < statement.head) == (one.role == "cause")
        asked = [("reason", about.about_reason(document, statement, one), 1)]
        asked.append(("link", about.about_link(*ends), 1 if forward else 2))
        asked.append(("factuality", about.about_word(document, one.head, one.hedged), 0))
        found.doubts.append(Doubt("reason", one.score, asked))
    return found


def sentence_excerpt(document: Document, span: Span) -> Excerpt:
    """The whole sentences that a span lies in, and the question of its part."""
    ends = (document.sentences[about.sentence(document, x)] for x in (span.start, span.end - 1))
    first, last = ends
    whole = Span(min(first.start, span.start), max(last.end, span.end))
    return Excerpt(
        about.context(document, whole.start),
        about.words(document, whole),
        document.tokens.within(whole.start, whole.end).start,
        about.about_part(document, whole),
        min(about.place_of(document, whole), PLACES - 1),
        [],
    )


def answers(one: Excerpt) -> tuple[Array, list[list[float]]]:
    """The model's scores for each part, and for each doubt the log odds that its questions give."""
    states = event_encoder.read([one.words], one.context)

    def scores(output: str, question: Questions) -> Array:
        return heads.scores(output, states, question._replace(words=question.words - one.first))[0]

    return scores("part", one.part) + heads.shipped()["part.places"][one.place], [
        [float(logit(softmax(scores(output, asked))[label])) for output, asked, label in x.asked]
        for x in one.doubts
    ]


def judge(one: Excerpt) -> Judgement:
    """The model's odds and the layer's are weighed together, since they err differently."""
    parts, others = answers(one)
    found: dict[str, list[float]] = {output: [] for output in WEIGHED}
    for (output, before, _), own in zip(one.doubts, others, strict=True):
        odds = [1, logit(np.clip(before, 1e-3, 1 - 1e-3)), *own]
        found[output].append(round(float(expit(heads.shipped()[f"{output}.stack"] @ odds)), 3))
    shares = dict(zip(PARTS, softmax(parts).round(3).tolist(), strict=True))
    return Judgement(sum(found["verdict"]), sum(found["date"], 0.0), found["reason"], shares)
