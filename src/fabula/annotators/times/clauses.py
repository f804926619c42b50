"""The tense of a clause, and the event that a time expression is said of."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from fabula.annotators.entities.mentions import head_of, head_token
from fabula.annotators.syntax.tree import Tree
from fabula.annotators.times.context import Tense
from fabula.annotators.times.words import CLOCK, WEEKDAY, YEAR, pattern
from fabula.document import Document, Event, Period, period
from fabula.lexicon.lists import word_set
from fabula.lexicon.verbs import SPEECH_VERBS
from fabula.lexicon.wordnet import wordnet

_words = partial(word_set, "times/clauses")
_FUTURE, _PLANS, _DEADLINES = _words("future"), _words("plans"), _words("deadlines")
_DATING, _PARTS, _MODIFIERS = _words("dating"), _words("parts"), _words("modifiers")
ASIDES = _words("asides")
_SUBJECTS = ("subj", "subjpass")
_CLOCK, _YEAR = (re.compile(pattern(x), re.IGNORECASE) for x in (CLOCK, YEAR))
_WEEKDAY = re.compile(rf"(?!.*last).*{WEEKDAY}")


class _Date(NamedTuple):
    days: Period
    time: int  # index into the document's times
    token: int  # its first


def annotate(document: Document, tree: Tree) -> None:
    """Give each event the date that its own clause states. Where that is in doubt, it has none."""
    written, dates = day_written(document), stated_dates(document, tree)
    for event in document.events:
        date = dates.get(head_token(document, tree, event))
        fits = date and is_possible(event, date.days, written)
        event.time = date.time if date and fits else None


def stated_dates(document: Document, tree: Tree) -> dict[int, _Date]:
    """For each verb or noun that has one, by its token."""
    written = day_written(document)
    own: dict[int, list[_Date]] = {}
    for number, time in enumerate(document.times):
        span = document.tokens.within(time.start or 0, time.end or 0)
        days = period(time.value)
        if span and days and not time.creation and (word := holder(tree, span, days)) is not None:
            own.setdefault(word, [])
            if _is_sure(tree, span, word, days, written):
                own[word].append(_Date(days, number, span[0]))
    dates = {word: found for word, times in own.items() if times and (found := _closest(times))}
    for word, date in list(dates.items()):
        for other in _contemporaries(tree, word, date):
            if other not in own:
                dates.setdefault(other, date)
    return dates


def day_written(document: Document) -> Period | None:
    created = (time.value for time in document.times if time.creation)
    return period(next(created, document.date))


def is_possible(event: Event, days: Period, written: Period | None) -> bool:
    """What has happened is never dated after its article."""
    return not (event.happened and written and days.first > written.last)


def _is_sure(tree: Tree, span: range, word: int, days: Period, written: Period | None) -> bool:
    """Whether the value of a time can be trusted as a date for a word."""
    words = " ".join(tree.lower[span.start : span.stop])
    clock = _CLOCK.search(words)
    if clock and (clock[0] == words or (_YEAR.search(words) and tree.lower[span[0] - 1] != "on")):
        return False  # a bare hour, whose day is a guess, or the stamp on a post
    if any(map(str.isdigit, words)):
        return True
    if tree.tag[word] in ("VBZ", "VBP"):
        return False  # "today" is then "nowadays", and a weekday may lie on either side
    # A page that is updated overnight calls tomorrow by its name, and does not mean a week ago.
    return not (written and written.first - days.last == 6 and _WEEKDAY.match(words))


def _closest(times: list[_Date]) -> _Date | None:
    """Of "on Friday in May" the day. Two dates that differ leave an event with neither."""
    best = min(times, key=lambda time: time.days.days)
    return best if all(best.days.meets(time.days) for time in times) else None


def holder(tree: Tree, span: range, days: Period) -> int | None:
    """The verb or noun whose event lies within a time, if its clause says so."""
    head = head_of(tree, span)
    if tree.relation[head] in ("poss", "compound", "amod", "nummod") and tree.head[head] > span[-1]:
        return tree.head[head]  # "last week's attack"
    first = span[0]
    while (
        tree.head[head] < head
        and tree.marker(head) == "of"
        and tree.lemma[tree.head[head]].lower() in _PARTS
    ):
        head = tree.head[head]
        first = min([head, *(c for c in tree.children[head] if tree.relation[c] != "case")])
    before = first - 1
    while before >= 0 and tree.lower[before] in _MODIFIERS:
        before -= 1
    opener = tree.lower[before] if before >= 0 and tree.tag[before] in ("IN", "TO") else None
    allowed = {None, *_DATING, *(("from", "between") if "/" in days.value else ())}
    if opener in ("that", "when", "because", "while", "if"):
        opener = None
    if opener not in allowed or tree.marker(head) not in allowed:
        return None
    if (verb := _saying_verb(tree, span)) is not None:
        return verb
    if days.days > 1 and tree.head[head] < before and tree.words[before - 1] == ",":
        return None  # "four times the crowd of the first game, in 1967"
    if tree.relation[head] not in ("obl", "unmarked", "advmod", "nmod"):
        return None
    return _governor(tree, head, days)


def _saying_verb(tree: Tree, span: range) -> int | None:
    """The verb that a day follows in "police said on Monday he would be freed"."""
    verb = span[0] - 1 - (tree.lower[span[0] - 1] == "on")
    if verb < 0 or tree.tag[verb] != "VBD" or tree.lemma[verb] not in SPEECH_VERBS:
        return None
    following = tree.tag[span.stop : span.stop + 1]
    day = any(word.endswith("day") for word in tree.lower[span.start : span.stop])
    return verb if day and following != ["POS"] else None


def _governor(tree: Tree, time: int, days: Period) -> int | None:
    """Parsers hang a date on the nearest noun, and on a verb past a noun that it is meant for."""
    word = tree.head[time]
    while not tree.is_verb(word) and not _names_event(tree, word):
        if word > time or tree.head[word] == word:
            return None
        if tree.relation[word] not in ("obj", "obl", "nmod", "agent", "iobj"):
            return None
        if tree.marker(word) in ASIDES or (tree.marker(word) == "of" and days.days > 1):
            return None
        word = tree.head[word]
    if not tree.is_verb(word):
        return word
    if tree.lemma[word] in _PLANS and tree.child(word, "auxpass") is not None:
        return None  # "rallies were planned on Saturday"
    if tree.relation[word] == "acl" and tree.lemma[word] in ("call", "name", "know"):
        return None
    between = range(word + 1, time)
    if any(_is_aside(tree, token) for token in between):
        return None
    act = acting_verb(tree, word) if days.days == 1 and word < time else None
    return word if act is None else act


def _is_aside(tree: Tree, token: int) -> bool:
    """Whether a word between a verb and a date tells of another event, which the date may be of."""
    if tree.is_verb(token):
        return tree.relation[token] not in ("amod", "compound", "case", "prep")
    marked = tree.marker(token) in (*ASIDES, "of", "with", "about", "into", "to", "from", "against")
    return marked and _names_event(tree, token)


def _names_event(tree: Tree, token: int) -> bool:
    return tree.tag[token] in ("NN", "NNS") and tree.lemma[token].lower() in wordnet().event_nouns


def acting_verb(tree: Tree, infinitive: int) -> int | None:
    """The past verb whose day follows its infinitive: "voted to lift the order on Saturday"."""
    head = tree.head[infinitive]
    if tree.relation[infinitive] not in ("xcomp", "advcl") or "to" not in tree.helpers(infinitive):
        return None
    return head if tree.lemma[head] in _words("acts") and tense(tree, head) == "past" else None


def _contemporaries(tree: Tree, verb: int, date: _Date) -> Iterator[int]:
    """The other words that a verb's date is said of.

    "On Friday he was held and charged", "it struck on Friday, killing six", "six died on Friday
    when it struck", "a blast wrecked it on Friday".
    """
    if not tree.is_verb(verb):
        return
    if _is_when_clause(tree, verb) and verb > tree.head[verb]:
        yield tree.head[verb]
    for child in tree.children[verb]:
        relation = tree.relation[child]
        bare = tree.child(child, *_SUBJECTS, "aux", "auxpass", "mark", "advmod") is None
        if relation == "conj":
            shared = bare and date.token < verb and not _has_own_time(tree, child)
        elif relation == "advcl":
            result = bare and tree.tag[child] == "VBG" and child > verb
            shared = (result or _is_when_clause(tree, child)) and not _has_own_time(tree, child)
        elif relation == "xcomp":
            shared = tree.lemma[verb] in ("begin", "start", "manage")
        else:
            occurs = tree.lemma[verb] in word_set("events/modality", "happenings")
            new = tree.lower[tree.child(child, "det") or verb] in ("a", "an")
            shared = relation in _SUBJECTS and (occurs or new)
        if shared:
            yield child


def _is_when_clause(tree: Tree, verb: int) -> bool:
    if tree.relation[verb] != "advcl" or {"had", "been"} & {*tree.helpers(verb)}:
        return False
    when = any(tree.lower[child] == "when" for child in tree.children[verb])
    return when and tense(tree, verb) == tense(tree, tree.head[verb]) == "past"


def _has_own_time(tree: Tree, verb: int) -> bool:
    """Even one that has no value or is only a bound: "until May", "years later"."""
    return any(
        tree.relation[child] == "unmarked"
        or tree.marker(child) in ("until", "since", "after", "before", "by")
        or tree.lower[child] in ("later", "earlier", "then", "afterwards", "eventually")
        for child in tree.children[verb]
    )


def tense(tree: Tree, token: int, own: range = range(0)) -> Tense:
    """The tense of the clause that holds a token. With no verb at all, it is the present."""
    below = token
    while True:
        helpers = set(tree.helpers(token))
        plans = token != below and tree.lemma[token].lower() in _PLANS
        if plans and (tree.is_verb(below) or tree.marker(below) in ("for", "until", "to")):
            return "future"
        if (helpers & _FUTURE and "have" not in helpers) or (plans and tree.lower[token] == "due"):
            return "future"
        if helpers & {"was", "were", "had", "did", "has", "have", "been"}:
            return "past"
        if "to" in helpers and tree.lemma[tree.head[token]] == "be":
            return "future"
        if token not in own and "to" not in helpers:
            if helpers or tree.tag[token] in ("VBZ", "VBP"):
                return "present"
            if tree.tag[token] in ("VBD", "VBN"):
                return "past"
        if tree.head[token] == token:
            return "present"
        below, token = token, tree.head[token]


def pointing(tree: Tree, span: range) -> Tense:
    """A past verb puts its own time in the past, but not a deadline or a plan that it tells of."""
    if (saying := _saying_verb(tree, span)) is not None:
        return tense(tree, saying)
    found, head = tense(tree, span[-1], span), head_of(tree, span)
    above = tree.head[head]
    verb = next((t for t in (above, tree.head[above]) if tree.is_verb(t)), above)
    if tree.marker(head) in ("on", None) and acting_verb(tree, verb) is not None:
        return "past"
    deadline = (
        tree.marker(head) in ("by", "to", "for", "through") and tree.child(above, "obl") == head
    )
    planned = "to" in tree.helpers(above) or not _DEADLINES.isdisjoint(
        (tree.lower[above], tree.lower[span[0] - 1])
    )
    return "present" if found == "past" and (deadline or planned) else found
