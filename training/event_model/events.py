"""The lessons of the model-labelled passages: factuality, causes, coreference, times and order."""

from itertools import combinations

import numpy as np

from fabula.annotators.entities.mentions import head_of
from fabula.annotators.events import modality, questions, statement_questions
from fabula.document import period
from training.event_model.corpora import ask_causes, ask_pairs
from training.event_model.sheets import PUBLISHED

KINDS = "ANUHG"  # a sheet's letter for each label of factuality
_ORDERS = "<>=?"


def add_events(lessons, documents, labels):
    for document in (one for one in documents if one.id in labels):
        lesson, own = lessons.of(document.id, document), labels[document.id]
        at, tree = document.tokens.at, lesson.tree
        kinds = dict(zip(map(at, own["events"]), own["kinds"], strict=True))
        lesson.tag("labelled trigger")[[*kinds]] = [kind != "X" for kind in kinds.values()]
        heads = [token for token, kind in kinds.items() if kind != "X"]
        for token in heads:
            lesson.ask("factuality", about_event(tree, token), KINDS.index(kinds[token]))
        _add_pairs(lesson, heads, own)
        _add_times(lesson, [token for token in heads if kinds[token] in "AU"], own)
        orders = [(at(a), at(b), _ORDERS.index(x)) for a, b, x in own["orders"] if a < b]
        first, second, answers = np.array(orders, np.int64).reshape(-1, 3).T
        lesson.ask("labelled order", questions.about_events(tree, first, second), answers)


def about_event(tree, token):
    rules = modality.modality(tree, token), modality.is_denied(tree, token)
    return questions.about_event(token, tree.tag[token], *rules)


def _add_pairs(lesson, heads, own):
    numbers = {lesson.document.tokens.start[token]: n for n, token in enumerate(heads)}
    causes = {tuple(map(numbers.get, pair)) for pair in own["causes"]}
    ask_causes(lesson, "cause", np.array(heads, np.int64), causes)
    for a, b in combinations(range(len(heads)), 2):
        if lesson.tree.sentence[heads[a]] == lesson.tree.sentence[heads[b]]:
            way = 1 if (a, b) in causes else 2 * ((b, a) in causes)
            lesson.ask("link", statement_questions.about_link(heads[a], heads[b]), way)
    firsts = {numbers.get(offset): chain[0] for chain in own["same"] for offset in chain}
    ids = [firsts.get(n, offset) for offset, n in numbers.items()]
    ask_pairs(lesson, "same", np.array(heads, np.int64), lambda a, b: ids[a] == ids[b])
    for token, id in zip(heads, ids, strict=True) if lesson.story is None else ():
        lesson.mark_instance(token, str(id))


def days(document, own):
    """For each event's offset, the time that holds it. None is the day of publication."""
    times = {time.start: time for time in document.times if not time.creation}
    return {event: None if start == PUBLISHED else times[start] for event, start in own["times"]}


def _add_times(lesson, facts, own):
    document, tree, tokens = lesson.document, lesson.tree, lesson.document.tokens
    written = next((period(time.value) for time in document.times if time.creation), None)
    times = [time for time in document.times if time.start in own["asked"] and not time.creation]
    words = [head_of(tree, tokens.within(time.start, time.end)) for time in times]
    given, rows = days(document, own), []
    for token in facts:
        dated, right = tokens.start[token] in given, given.get(tokens.start[token])
        held = dated and (period(right.value) if right else written)
        fresh = dated and (right is None or (held is not None and held == written))
        if written:
            lesson.ask("dating", about_event(tree, token), 1 if fresh else 2 * dated)
        rows += [
            (token, word, time is right or (bool(held) and period(time.value) == held))
            for time, word in zip(times, words, strict=True)
            if questions.in_reach(tree, token, word)
        ]
    first, second, answers = np.array(rows, np.int64).reshape(-1, 3).T
    lesson.ask("within", questions.about_times(tree, first, second), answers)
