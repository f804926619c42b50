"""The passages that show a schema best, with its events and participants marked."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from fabula.corpus import Corpus, Part
from fabula.progress import Progress, silent
from fabula.schemas.reading import leaves, verb_events
from fabula.schemas.result import SLOTS, Mark, Passage, Schema
from fabula.schemas.table import Array, Events, EventTable
from fabula.schemas.work import Run, reported

COLUMNS = (
    *("text", "sentences", *leaves("entities", "mentions.start", "mentions.end", "mentions.head")),
    *leaves("events", "start", "end", "lemma", "added"),
    *leaves("events", "participants.slot", "participants.entity", "participants.head"),
)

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


Chosen = list[tuple[Schema, list[Excerpt]]]


def choose(schemas: Sequence[Schema], events: Events, shortlists: Sequence[Array]) -> Chosen:
    """For each schema, the best passages in the rows of its shortlist, one from each."""
    readers = defaultdict(list)
    for number, rows in enumerate(shortlists):
        for row in rows.tolist():
            readers[row].append(number)
    roles = [_roles(schema, events.verb_numbers) for schema in schemas]
    best, listed = {}, iter(readers)
    for block in events.select(list(readers)).blocks():
        for place, row in zip(range(len(block)), listed, strict=False):
            for number in readers[row]:
                excerpts = _excerpts(block.ids[place], _fillers(roles[number], block, place))
                best[number, row] = max(excerpts, key=lambda excerpt: excerpt.worth)
    chosen = []
    for number, rows in enumerate(shortlists):
        ranked = sorted((best[number, row] for row in rows.tolist()), key=lambda e: -e.worth)
        linked = [excerpt for excerpt in ranked if len(excerpt.fillers) > 1]
        chosen.append((schemas[number], (linked or ranked)[:EXAMPLES]))
    return chosen


def _roles(schema: Schema, verb_numbers: dict[str, int]) -> dict[int, tuple[str, str, int]]:
    return {
        3 * verb_numbers[verb] + SLOTS.index(slot): (verb, slot, number)
        for number, role in enumerate(schema.roles)
        for verb, slot in role.slots
        if verb in verb_numbers
    }


def _fillers(roles: dict[int, tuple[str, str, int]], table: EventTable, row: int) -> list[Filler]:
    fillers = table.fillers[table.filler_starts[row] : table.filler_starts[row + 1]]
    wanted = (fillers["slot"] == np.array(list(roles))[:, None]).any(axis=0)
    sentence = table.events["sentence"][table.event_starts[row] :]
    return sorted(
        Filler(event, int(sentence[event]), *roles[slot], entity)
        for slot, entity, _, event in fillers[wanted].tolist()
    )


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


def quote(chosen: Chosen, corpus: Corpus, run: Run, progress: Progress = silent) -> None:
    """Read the chosen passages as the schemas' examples, and give their documents' titles."""
    wanted = defaultdict(list)
    for _, excerpts in chosen:
        for excerpt in excerpts:
            wanted[excerpt.document].append(excerpt.fillers)
    ids, titles = (corpus.catalog[name].to_pylist() for name in ("id", "title"))
    parts = corpus.parts(wanted)
    tasks = ((part, {ids[n]: wanted[ids[n]] for n in part.numbers}) for part in parts)
    read = {
        id: iter(found)
        for shard in reported("Quoting passages", run(_read, tasks), len(parts), progress)
        for id, found in shard.items()
    }
    title = dict(zip(ids, titles, strict=True))
    for schema, excerpts in chosen:
        schema.examples = [next(read[excerpt.document]) for excerpt in excerpts]
        for passage in schema.examples:
            passage.title = title[passage.document]
        for present in schema.most_present:
            present.title = title[present.document]


def _read(task: tuple[Part, dict[str, list[list[Filler]]]]) -> dict[str, list[Passage]]:
    part, wanted = task
    batch = part.table(COLUMNS)
    pages = (_Page(batch, row) for row in range(len(batch)))
    return {page.id: [page.passage(fillers) for fillers in wanted[page.id]] for page in pages}


class _Page:
    """One stored document, of which only what is quoted becomes Python objects."""

    def __init__(self, batch: pa.Table, row: int) -> None:
        self.id, self.text = (batch[x][row].as_py() for x in ("id", "text"))
        self.sentences, self.entities = (batch[x][row].values for x in ("sentences", "entities"))
        self.events = verb_events(batch["events"].slice(row, 1))[0]
        self.text_order = np.argsort(self.events.field("start").to_numpy(), kind="stable")

    def passage(self, fillers: list[Filler]) -> Passage:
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
        marks.sort(key=lambda mark: mark.start)
        first, last = marks[0].start, marks[-1].end
        cut = self.text.rfind(" ", start, max(first - MAX_CONTEXT, 0))
        start = min(first, start if cut < 0 else cut + 1)
        cut = self.text.find(" ", last + MAX_CONTEXT, end)
        end = max(last, end if cut < 0 else cut)
        return Passage(self.id, start, end, self.text[start:end], marks=marks)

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
