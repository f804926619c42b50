"""What the event model's heads are asked about a statement. None of it needs a parse."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from fabula.annotators.events.questions import about_event
from fabula.document import Document, Reason, Span, Statement, period
from fabula.document.headline import headline
from fabula.models.heads import Questions, code

_HEADLINE, _SHORTEST = 14, 10  # the most words of a headline, and the fewest of an opening sentence


def words(document: Document, span: Span) -> list[str]:
    tokens, text = document.tokens, document.text
    return [text[tokens.start[n] : tokens.end[n]] for n in tokens.within(span.start, span.end)]


def context(document: Document, start: int) -> list[list[str]]:
    """The headline and the opening sentence, as far as they come before an offset."""
    number, sentences = headline(document), document.sentences
    title = (document.title or "").split()
    if number is not None and not title and sentences[number].end <= start:
        title = words(document, sentences[number])
    earlier = (
        words(document, x) for n, x in enumerate(sentences[:6]) if x.end <= start and n != number
    )
    opening = (x for x in earlier if len(x) >= _SHORTEST and x[-1] in ('."”'))
    return [title[:_HEADLINE], next(opening, [])]


def about_statement(document: Document, statement: Statement) -> Questions:
    own, head = _tokens(document, statement), document.tokens.at(statement.head)
    names = [f"place {min(statement.place, 3)} {statement.place.bit_length()}"]
    return _one((head, own[0], own[0], own[-1]), names)


def about_part(document: Document, span: Span) -> Questions:
    own, number = _tokens(document, span), sentence(document, span.start)
    place = place_of(document, span)
    names = [f"place {min(place, 4)} {place.bit_length()}", f"number {number.bit_length()}"]
    return _one((own[0], own[-1], own[0], own[-1]), names)


def place_of(document: Document, span: Span) -> int:
    """The sentences before it. Captions and credits are short, and would push the opening down."""
    before = document.sentences[: min(sentence(document, span.start), 40)]
    return sum(one.end - one.start > 80 for one in before)


def about_date(document: Document, statement: Statement) -> Questions:
    """Of the date that a statement has, and the nearest words before its end that name it."""
    own, head = _tokens(document, statement), document.tokens.at(statement.head)
    days, how = period(statement.date), statement.basis
    written = next((period(time.value) for time in document.times if time.creation), None)
    told = [
        (time.end, period(time.value) == days)
        for time in document.times
        if time.end and time.end <= statement.end and not time.creation
        if time.label in ("DATE", "TIME")
    ]
    end = max((end for end, same in told if same), default=None)
    inside = end is not None and end > statement.start
    gap = end and min(sentence(document, statement.start) - sentence(document, end - 1), 5)
    age = days and written and max(written.first - days.first, 0).bit_length()
    names = [
        f"{how} {inside}",
        f"{how} gap {gap}",
        f"{how} age {age and min(age, 9)}",
        f"{how} days {days and min(days.days.bit_length() // 2, 4)}",
        f"{how} place {min(statement.place.bit_length(), 4)}",
        f"{how} times {min(sum(end > statement.start for end, _ in told), 3)}",
        f"{how} latest {told[-1][1] if told else None} first {told[0][1] if told else None}",
    ]
    time = document.tokens.at(end - 1) if end and inside else head
    return _one((head, time, own[0], own[-1]), names)


def about_reason(document: Document, statement: Statement, reason: Reason) -> Questions:
    own, tokens = _tokens(document, reason), document.tokens
    before = document.text[tokens.start[own[0] - 1] : tokens.end[own[0] - 1]].lower()
    names = [
        f"{reason.role} {reason.head < statement.head}",
        f"{reason.role} after {before if reason.start > statement.start else ''}",
        f"words {min(len(own).bit_length(), 5)}",
    ]
    return _one((tokens.at(statement.head), tokens.at(reason.head), own[0], own[-1]), names)


def about_word(document: Document, offset: int, hedged: bool = False) -> Questions:
    """Of the word for an event. Only a verb has an event of its own in the layers."""
    events, token = document.events, document.tokens.at(offset)
    place = bisect_left(events, offset, key=lambda event: event.start)
    own = (x for x in events[place : place + 1] if x.start == offset and not x.added)
    rules = next(
        ((x.modality, x.negated) for x in own), ("UNCERTAIN" if hedged else "ACTUAL", False)
    )
    return about_event(token, document.tokens.tag[token], *rules)


def about_link(first: int, second: int) -> Questions:
    """Of two words of one sentence, the earlier first."""
    return _one((first, second, first, second), [f"apart {(second - first).bit_length()}"])


def _tokens(document: Document, span: Span) -> range:
    return document.tokens.within(span.start, span.end)


def sentence(document: Document, offset: int) -> int:
    return max(bisect_right(document.sentences, offset, key=lambda one: one.start) - 1, 0)


def _one(tokens: tuple[int, int, int, int], names: Sequence[str]) -> Questions:
    return Questions(np.array([tokens]), np.array([[code(name) for name in names]]))
