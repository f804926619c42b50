"""The sentences that could stand in a chronology, each with its date and its stated causes."""

from collections.abc import Iterator
from typing import NamedTuple

from fabula.annotators.events import main_clauses, modality, reasons
from fabula.annotators.events.main_clauses import MainClause
from fabula.annotators.events.nominals import noun_modality
from fabula.annotators.events.statement_features import date_features, event_features
from fabula.annotators.syntax.tree import Tree
from fabula.annotators.times.proposals import Calendar, Dating
from fabula.annotators.times.words import number
from fabula.document import Document, Event, Figure, Reason, Span, Statement
from fabula.lexicon.word_kinds import names_event
from fabula.models.logistic import Logistic, shipped

_LEAST = 0.2  # a statement or a reason that is less probable is not stored
_DATED = 0.7  # nor is such a date
_GOOD_ENOUGH = 0.85  # for a date to go before those that are proposed after it


class Candidate(NamedTuple):
    clause: MainClause
    datings: list[Dating]  # the most direct first
    events: dict[int, Event]  # of its document, by token


def annotate(document: Document, tree: Tree) -> None:
    document.statements = []
    is_event, *others = map(shipped, ("event", "date", "reason"))
    for candidate in candidates(document, tree):
        score = is_event(event_features(tree, candidate.clause, candidate.datings))
        if score >= _LEAST:
            document.statements.append(_statement(document, tree, candidate, score, *others))


def candidates(document: Document, tree: Tree) -> Iterator[Candidate]:
    events = {
        document.tokens.at(event.start): event for event in document.events if not event.added
    }
    calendar = Calendar(document, tree)
    for clause in main_clauses.find(document, tree, events):
        verbs = events.get(clause.head), events.get(clause.root)
        yield Candidate(clause, calendar.proposals(clause.words, *verbs), events)


def _statement(
    document: Document,
    tree: Tree,
    candidate: Candidate,
    score: float,
    is_dated: Logistic,
    is_reason: Logistic,
) -> Statement:
    tokens, (clause, datings, events) = document.tokens, candidate
    where, head = (
        (tokens.start[clause.words[0]], tokens.end[clause.words[-1]]),
        tokens.start[clause.head],
    )
    found = Statement(*where, head=head, place=clause.place, score=round(score, 3))
    found.ongoing = clause.tense == "present"
    scored = [(is_dated(date_features(tree, clause, one)), one) for one in datings]
    chance, best = max(scored, key=lambda pair: min(pair[0], _GOOD_ENOUGH), default=(0, None))
    if best and chance >= _DATED:
        found.date, found.basis, found.date_score = best.days.value, best.basis, round(chance, 3)
    for one in reasons.candidates(tree, clause, events):
        if (chance := is_reason(reasons.features(tree, clause, one))) >= _LEAST:
            found.reasons.append(reason(document, tree, one, events, round(chance, 3)))
    found.nouns = [
        Span(tokens.start[token], tokens.end[token])
        for token in clause.words
        if tree.tag[token] in ("NN", "NNS") and names_event(tree.lemma[token].lower())
        if not modality.is_denied(tree, token) and noun_modality(tree, token) == "ACTUAL"
    ]
    found.figures = list(_figures(document, tree, clause.words))
    return found


def reason(
    document: Document,
    tree: Tree,
    one: reasons.Candidate,
    events: dict[int, Event],
    score: float = 0,
) -> Reason:
    tokens, event = document.tokens, events.get(one.head)
    where = tokens.start[one.words[0]], tokens.end[one.words[-1]], tokens.start[one.head]
    hedged = (event.modality if event else noun_modality(tree, one.head)) != "ACTUAL"
    return Reason(*where, one.role, hedged, score)


def _figures(document: Document, tree: Tree, words: range) -> Iterator[Figure]:
    for token in (token for token in words if tree.tag[token] == "CD"):
        start, counted = document.tokens.start[token], tree.head[token]
        timed = any(t.end and (t.start or 0) <= start < t.end for t in document.times)
        counts = tree.relation[token] in ("nummod", "compound") and not timed
        if counts and (value := number(tree.lower[token].replace(",", ""))):
            yield Figure(value, tree.lemma[counted].lower())
