"""The lessons of each corpus. Their conventions differ, so each has outputs of its own."""

import ast
import csv
import re
from itertools import combinations

import numpy as np
from lxml import etree

from fabula.annotators.entities.mentions import head_of
from fabula.annotators.events import plot_links, questions, statement_questions
from fabula.annotators.pipeline import SYNTAX, Pipeline
from fabula.annotators.syntax.tree import Tree
from fabula.document import Document, Event
from fabula.formats.annotated import ecbplus, gvc, matres, meci, newsdiscourse, tdg
from fabula.formats.annotated.spacing import joined
from fabula.models.heads import OUTPUTS
from training.chronology.texts import read
from training.event_model.lessons import Lesson
from training.event_model.texts import SCORED, is_held_out, is_unseen

_TDG = ("BEFORE", "AFTER", "OVERLAP", "INCLUDED")


class Lessons(dict):
    """By id, so that a text with the labels of several corpora is read once."""

    def __init__(self, parsed=()):
        self._parsed = {document.id: document for document in parsed}

    def of(self, id, raw, repeats=1.0, held_out=None):
        if id not in self:
            document = self._parsed.get(id) or Pipeline(SYNTAX)(
                Document(id=id, text=raw.text, title=raw.title, date=raw.date)
            )
            assert document.text == raw.text, id
            self[id] = Lesson(document, Tree(document), held_out or is_held_out(id), repeats)
        return self[id]


def add_ecb(lessons, corpora):
    for key in read(corpora / "ecbplus"):
        if ecbplus.topic(key.id) not in SCORED:
            lesson = lessons.of(f"ecbplus/{key.id}", Document(id="", text=ecbplus.without_url(key)))
            lesson.mark_triggers("trigger", key)
            events = [event for event in key.events if plot_links.in_plot(event)]
            ids = [event.instance or n for n, event in enumerate(events)]
            ask_pairs(lesson, "ecb same", lesson.heads(events), _are_same(ids))
            lesson.mark_instances(f"ecbplus/{ecbplus.topic(key.id)}", key.events)


def add_gvc(lessons, corpora):
    """Shootings that look alike are read together, so that they must be told apart."""
    for number, key in enumerate(gvc.read(corpora / "gvc" / "dev.jsonl")):
        lessons.of(f"gvc/{key.id}", key).mark_instances(f"gvc/{number // 20}", key.events)


def _are_same(ids):
    return lambda a, b: ids[a] == ids[b]


def add_timeml(lessons, corpora):
    orders = matres.pairs(corpora / "timeml")
    for key in read(corpora / "timeml" / "te3-train"):
        if not matres.is_held_out(key.id):
            lesson = lessons.of(f"timeml/{key.id}", key, repeats=2)
            lesson.mark_triggers("timeml trigger", key)
            heads = lesson.heads(key.events)
            if key.id in orders:
                first, second, labels = matres.numbered(key, orders[key.id])
                asked = questions.about_events(lesson.tree, heads[first], heads[second])
                lesson.ask("order", asked, labels)


def add_wikinews(lessons, corpora):
    for part in ("train", "dev"):
        for key in tdg.read(corpora / "tdg-wikinews" / f"{part}.txt"):
            if not is_unseen(key.id):
                _add_graph(lessons.of(f"wikinews/{key.id}", key, held_out=part == "dev"), key)


def _add_graph(lesson, key):
    tree, tokens, events = lesson.tree, lesson.document.tokens, lesson.heads(key.events)
    times = {
        n: head_of(tree, tokens.within(time.start, time.end))
        for n, time in enumerate(key.times)
        if not time.creation
    }
    orders, anchors = [], []
    for link in key.time_links:
        event, parent = events[link.source.index], link.target.index
        if link.target.layer == "events":
            other, label = events[parent], _TDG.index(link.relation)
            orders.append(
                (event, other, label) if event < other else (other, event, label ^ (label < 2))
            )
            continue
        lesson.tag("tense")[event] = 3 if parent else _TDG.index(link.relation)
        for number, time in times.items():
            if questions.in_reach(tree, event, time):
                anchors.append((event, time, number == parent))
    for output, about, rows in (
        ("wikinews order", questions.about_events, orders),
        ("holds", questions.about_times, anchors),
    ):
        first, second, labels = np.array(rows, np.int64).reshape(-1, 3).T
        lesson.ask(output, about(tree, first, second), labels)


def add_newsdiscourse(lessons, corpora):
    for part in ("train", "validation"):
        for key, parts in newsdiscourse.read(corpora / "newsdiscourse" / part):
            lesson = lessons.of(f"newsdiscourse/{key.id}", key, held_out=part == "validation")
            for span, name in parts:
                if lesson.document.tokens.within(span.start, span.end):
                    asked = statement_questions.about_part(lesson.document, span)
                    lesson.ask("part", asked, OUTPUTS["part"][1].index(name))


def add_meci(lessons, corpora):
    for key in meci.read(corpora / "meci" / "train"):
        lesson = lessons.of(f"meci/{key.id}", key, repeats=2)
        lesson.mark_triggers("meci trigger", key)
        causes = {(link.cause, link.effect) for link in key.plot_links}
        ask_causes(lesson, "meci cause", lesson.heads(key.events), causes)


def add_causal_timebank(lessons, corpora):
    """Only the sentences that state a cause, since the rest are read as TimeML's."""
    for path in sorted((corpora / "causal-timebank").glob("*.xml")):
        root = etree.parse(path).getroot()
        words = {token.get("id"): token for token in root.iter("token")}
        word = {e.get("id"): words[e[0].get("id")] for e in root.iter("EVENT") if len(e)}
        links = {tuple(end.get("id") for end in link) for link in root.iter("CLINK")}
        kept = {word[end].get("sentence") for link in links for end in link if end in word}
        if matres.is_held_out(path.stem) or is_held_out(f"timeml/{path.stem}") or not kept:
            continue
        tokens = [token for token in words.values() if token.get("sentence") in kept]
        text, (spans,) = joined([[token.text or "-" for token in tokens]])
        where = dict(zip(tokens, spans, strict=True))
        ids = sorted((id for id in word if word[id] in where), key=lambda id: where[word[id]].start)
        events = [Event(where[word[id]].start, where[word[id]].end) for id in ids]
        causes = {tuple(map(ids.index, link)) for link in links if set(link) <= set(ids)}
        lesson = lessons.of(f"causal-timebank/{path.stem}", Document(id="", text=text))
        ask_causes(lesson, "timebank cause", lesson.heads(events), causes, reach=0)


def add_causal_news(lessons, corpora):
    """The head of a cause and that of its effect. Where there is none, no two verbs are linked."""
    path = corpora / "causal-news" / "train_subtask2_grouped.csv"
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        marked = [x.split() for x in ast.literal_eval(row["causal_text_w_pairs"])]
        words = row["text"].split()
        text, (spans,) = joined([words])
        lesson = lessons.of(f"causal-news/{row['index']}", Document(id="", text=text), 0.5)
        tree, ends = lesson.tree, []
        lesson.tag("role")[:] = 0
        for one in (one for one in marked if len(one) == len(words)):
            for role in range(2):
                first, last = (
                    next(n for n, word in enumerate(one) if re.search(f"<{mark}ARG{role}>", word))
                    for mark in ("", "/")
                )
                own = lesson.document.tokens.within(spans[first].start, spans[last].end)
                lesson.tag("role")[own] = 1 + role
                verbs = (t for t in own if tree.is_verb(t) and tree.head[t] not in own)
                ends.append(next(verbs, head_of(tree, own)))
        pairs = [
            (min(x), max(x), 1 + (x[0] > x[1])) for x in zip(ends[::2], ends[1::2], strict=True)
        ]
        verbs = [t for t in range(len(tree.words)) if tree.is_verb(t) and tree.children[t]]
        pairs += [] if marked else [(a, b, 0) for a, b in combinations(verbs[:4], 2)]
        first, second, labels = np.array(pairs, np.int64).reshape(-1, 3).T
        lesson.ask("news cause", questions.about_events(tree, first, second), labels)


def ask_causes(lesson, output, heads, causes, reach=99):
    def label(a, b):
        return 1 if (a, b) in causes else 2 * ((b, a) in causes)

    ask_pairs(lesson, output, heads, label, reach)


def ask_pairs(lesson, output, heads, label, reach=99):
    sentence, (first, second) = np.array(lesson.tree.sentence), plot_links.candidates(len(heads))
    near = sentence[heads[second]] - sentence[heads[first]] <= reach
    first, second = first[near], second[near]
    asked = questions.about_events(lesson.tree, heads[first], heads[second])
    lesson.ask(output, asked, [*map(label, first, second)])


ADDERS = (
    *(add_ecb, add_gvc, add_timeml, add_wikinews, add_newsdiscourse),
    *(add_meci, add_causal_timebank, add_causal_news),
)
