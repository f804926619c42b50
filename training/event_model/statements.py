"""The lessons of the chronology's model-labelled sentences."""

from typing import NamedTuple

from msgspec.structs import replace

from fabula.annotators.events import reasons, statement_questions, statements
from fabula.annotators.events.statement_features import date_features, event_features
from fabula.document import Statement
from fabula.models.heads import OUTPUTS, Questions
from training.chronology.statements import is_right


class Item(NamedTuple):
    """A labelled question, and what the logistic model of that question is told."""

    output: str
    statement: Statement  # with the date or the reason that is in question
    question: Questions
    label: int
    features: dict[str, float]
    is_event: bool


def items(document, tree, labels):
    tokens, verdicts = document.tokens, {head: rest for head, *rest in labels}

    def offsets(words):
        return tokens.start[words[0]], tokens.end[words[-1]]

    for clause, datings, events in statements.candidates(document, tree):
        if (head := tokens.start[clause.head]) not in verdicts:
            continue
        verdict, dates, told = verdicts[head]
        one = Statement(*offsets(clause.words), head=head, place=clause.place)
        asked, label = (
            statement_questions.about_statement(document, one),
            OUTPUTS["verdict"][1].index(verdict),
        )
        own = [("verdict", one, asked, label, event_features(tree, clause, datings))]
        for dating in datings if verdict != "E" else ():
            dated = replace(one, date=dating.days.value, basis=dating.basis)
            right = any(is_right(dating, answer) for answer in dates.split("|"))
            asked = statement_questions.about_date(document, dated)
            own.append(("date", dated, asked, right, date_features(tree, clause, dating)))
        for found in reasons.candidates(tree, clause, events):
            if (right := dict(told).get(tokens.start[found.head])) is not None:
                reason = statements.reason(document, tree, found, events)
                asked = statement_questions.about_reason(document, one, reason)
                told_of = replace(one, reasons=[reason])
                own.append(("reason", told_of, asked, right, reasons.features(tree, clause, found)))
        yield from (Item(*row, verdict != "E") for row in own)


def add_statements(lessons, documents, labels):
    for document in (one for one in documents if one.id in labels):
        lesson = lessons.of(document.id, document)
        for item in items(document, lesson.tree, labels[document.id]):
            lesson.ask(item.output, item.question, item.label)
