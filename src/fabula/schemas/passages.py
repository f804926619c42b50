"""The passages that show a schema best, with its events and participants marked."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from fabula.corpus import Corpus
from fabula.schemas.result import SLOTS, Mark, Passage, Schema
from fabula.schemas.table import Array, EventTable, verb_events

COLUMNS = ("text", "sentences", "entities", "events")

EXAMPLES = 3
SHORTLIST = 8  # documents searched for each schema
MAX_SENTENCES = 6
SENTENCE_COST = 0.4  # a further sentence is worth this part of a linked event
MAX_FILLERS = 40  # in one passage; bounds the search in a text with no sentence breaks
MAX_CONTEXT = 300  # characters before the first mark and after the last
MAX_MENTION = 40  # of a longer phrase only the head word is marked

WORD = re.compile(r"\w+(?:[-.&]\w+)*|\S")


class Filler(NamedTuple):
    """An entity of a document in a slot that belongs to a role."""

    event: int
    sentence: int
    verb: str
    slot: str
    role: int
    entity: int


class Excerpt(NamedTuple):
    """A passage that is chosen but not yet read."""

    document: str
    fillers: list[Filler]
    worth: float


def choose(schema: Schema, table: EventTable, promise: Array) -> list[Excerpt]:
    """The best passages of the most promising documents, one from each."""
    roles = {
        3 * table.verb_numbers[verb] + SLOTS.index(slot): (verb, slot, number)
        for number, role in enumerate(schema.roles)
        for verb, slot in role.slots
        if verb in table.verb_numbers
    }
    wanted = np.zeros(3 * len(table.verbs), bool)
    wanted[list(roles)] = True
    excerpts = []
    for row in leading(promise, SHORTLIST):
        fillers = table.fillers[table.filler_starts[row] : table.filler_starts[row + 1]]
        sentence = table.events["sentence"][table.event_starts[row] :]
        found = sorted(
            Filler(event, int(sentence[event]), *roles[slot], entity)
            for slot, entity, _, event in fillers[wanted[fillers["slot"]]].tolist()
        )
        excerpts.append(max(_excerpts(table.ids[row], found), key=lambda e: e.worth))
    excerpts.sort(key=lambda excerpt: -excerpt.worth)
    linked = [excerpt for excerpt in excerpts if len(excerpt.fillers) > 1]
    return (linked or excerpts)[:EXAMPLES]


def leading(values: Array, size: int) -> list[int]:
    """The places of the largest positive values, largest first; ties go to the earlier."""
    floor = np.partition(values, -size)[-size] if len(values) > size else 0
    places = np.flatnonzero((values > 0) & (values >= floor))
    return places[np.argsort(-values[places], kind="stable")[:size]].tolist()


def _excerpts(document: str, fillers: list[Filler]) -> Iterator[Excerpt]:
    """Each run of fillers that is short enough, worth the events that share a participant in it.

    In a passage one entity plays each role, so that one symbol never marks two people.
    """
    for start, first in enumerate(fillers):
        run = fillers[start : start + MAX_FILLERS]
        run = [f for f in run if f.sentence < first.sentence + MAX_SENTENCES]
        verbs: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
        cast: dict[int, int] = {}
        yield Excerpt(document, [first], 0)
        for size, filler in enumerate(run, 1):
            chain = verbs[filler.role, filler.entity]
            chain.add(filler.verb)
            if len(chain) > 1 and len(chain) >= len(verbs[filler.role, cast.get(filler.role, -1)]):
                cast[filler.role] = filler.entity
                shared = [f for f in run[:size] if cast.get(f.role) == f.entity]
                linked = len({f.verb for f in shared})
                extra = len({(f.verb, f.role) for f in shared}) / 10  # prefer two roles to one
                length = filler.sentence - shared[0].sentence
                yield Excerpt(document, shared, linked + extra - SENTENCE_COST * length)


def quote(chosen: Iterable[tuple[Schema, list[Excerpt]]], corpus: Corpus) -> None:
    """Read the chosen passages from the corpus, and make them the schemas' examples."""
    wanted = defaultdict(list)
    for schema, excerpts in chosen:
        schema.examples = [Passage(excerpt.document, 0, 0, "") for excerpt in excerpts]
        for passage, excerpt in zip(schema.examples, excerpts, strict=True):
            wanted[excerpt.document].append((passage, excerpt.fillers))
    titles = dict(zip(*corpus.catalog.select(["id", "title"]).to_pydict().values(), strict=True))
    for batch in corpus.batches(COLUMNS):
        for row, id in enumerate(batch["id"].to_pylist()):
            if id in wanted:
                page = _Page(batch, row)
                for passage, fillers in wanted[id]:
                    page.fill(passage, fillers)
                    passage.title = titles[id]


class _Page:
    """One stored document, of which only what is quoted becomes Python objects."""

    def __init__(self, batch: pa.Table, row: int) -> None:
        self.text = batch["text"][row].as_py()
        self.sentences, self.entities = (batch[x][row].values for x in ("sentences", "entities"))
        self.events = verb_events(batch["events"].slice(row, 1))[0]
        self.text_order = np.argsort(self.events.field("start").to_numpy(), kind="stable")

    def fill(self, passage: Passage, fillers: list[Filler]) -> None:
        events = {n: self.events[self.text_order[n]].as_py() for n in {f.event for f in fillers}}
        marks: list[Mark] = []
        for number in sorted(events):
            event = events[number]
            _mark(marks, [(event["start"], event["end"])], event["lemma"], None)
        for filler in fillers:
            for participant in events[filler.event]["participants"]:
                if (participant["slot"], participant["entity"]) == (filler.slot, filler.entity):
                    _mark(marks, self._phrases(participant), filler.verb, filler.role)

        start, end = 0, len(self.text)
        if len(self.sentences):
            start = self.sentences[fillers[0].sentence]["start"].as_py()
            end = self.sentences[fillers[-1].sentence]["end"].as_py()
        passage.marks = sorted(marks, key=lambda mark: mark.start)
        first, last = passage.marks[0].start, passage.marks[-1].end
        cut = self.text.rfind(" ", start, max(first - MAX_CONTEXT, 0))
        passage.start = min(first, start if cut < 0 else cut + 1)
        cut = self.text.find(" ", last + MAX_CONTEXT, end)
        passage.end = max(last, end if cut < 0 else cut)
        passage.text = self.text[passage.start : passage.end]

    def _phrases(self, participant: dict[str, Any]) -> list[tuple[int, int]]:
        """What could be marked for a participant: its mention, or else its head word."""
        head = participant["head"]
        if head is None:
            return []
        mentions = self.entities[participant["entity"]]["mentions"].values
        columns = (mentions.field(name).to_pylist() for name in ("start", "end", "head"))
        spans = [
            (start, end)
            for start, end, own_head in zip(*columns, strict=True)
            if own_head == head and end - start <= MAX_MENTION
        ]
        word = WORD.match(self.text, head)
        return [*spans, word.span()] if word else spans


def _mark(marks: list[Mark], spans: list[tuple[int, int]], verb: str, role: int | None) -> None:
    """Mark the first of these spans that overlaps no mark yet."""
    for start, end in spans:
        if all(end <= mark.start or mark.end <= start for mark in marks):
            marks.append(Mark(start, end, verb, role))
            return
