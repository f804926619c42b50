"""The events of many documents as flat arrays: all that induction and presence read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fabula.schemas.reprints import fingerprints
from fabula.schemas.result import SLOTS

Array = NDArray[Any]

COLUMNS = ("text", "sentences", "entities", "events")  # what `read_events` needs of each batch
FALLBACK_TYPE = "THING"

# The wording of an event is the fingerprint of its sentence.
EVENT = np.dtype([("verb", np.int32), ("sentence", np.int32), ("wording", np.uint32)])
# A slot is numbered 3 * verb + its place in SLOTS. Entity and event count within the document.
FILLER = np.dtype([(name, np.int32) for name in ("slot", "entity", "type", "event")])


@dataclass(frozen=True)
class EventTable:
    """Documents in order of id, with their events and the entities that fill their slots.

    Document `d` owns `events[event_starts[d]:event_starts[d + 1]]`, in text order, and likewise a
    run of `fillers`, sorted by entity and then by event. Both vocabularies are sorted, so nothing
    computed from a table depends on the order in which its documents were read.
    """

    ids: Array
    verbs: list[str]
    types: list[str]
    sentences: Array  # how many each document has
    events: Array  # EVENT records
    event_starts: Array
    fillers: Array  # FILLER records
    filler_starts: Array

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def verb_numbers(self) -> dict[str, int]:
        return {verb: number for number, verb in enumerate(self.verbs)}

    def select(self, rows: Sequence[int] | Array) -> "EventTable":
        """The documents at these positions."""
        rows = np.asarray(rows, dtype=np.int64)
        events, event_starts = _runs(self.events, self.event_starts, rows)
        fillers, filler_starts = _runs(self.fillers, self.filler_starts, rows)
        return replace(
            self,
            ids=self.ids[rows],
            sentences=self.sentences[rows],
            events=events,
            event_starts=event_starts,
            fillers=fillers,
            filler_starts=filler_starts,
        )

    def head(self, sentences: int | Array) -> "EventTable":
        """Each document cut after so many sentences: one number for all, or one for each."""
        limit = np.minimum(self.sentences, sentences)
        event_rows, filler_rows = owners(self.event_starts), owners(self.filler_starts)
        events = self.events["sentence"] < limit[event_rows]
        fillers = events[self.event_starts[filler_rows] + self.fillers["event"]]
        return replace(
            self,
            sentences=limit,
            events=self.events[events],
            event_starts=starts_of(np.bincount(event_rows[events], minlength=len(self))),
            fillers=self.fillers[fillers],
            filler_starts=starts_of(np.bincount(filler_rows[fillers], minlength=len(self))),
        )


def starts_of(lengths: Array) -> Array:
    """Where each of consecutive runs starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners(starts: Array) -> Array:
    """For each item, the number of the run that holds it."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def _runs(items: Array, starts: Array, rows: Array) -> tuple[Array, Array]:
    lengths = starts[rows + 1] - starts[rows]
    new_starts = starts_of(lengths)
    index = np.repeat(starts[rows] - new_starts[:-1], lengths)
    index += np.arange(len(index))
    return items.take(index), new_starts


def read_events(batches: Iterable[pa.Table]) -> EventTable:
    """Gather `corpus.batches(COLUMNS)`, a shard at a time, with no Python object per event."""
    verbs: dict[str, int] = {}
    types: dict[str, int] = {}
    none = np.empty(0, np.int64)
    shards = [(np.empty(0, object), none, np.empty(0, EVENT), none, np.empty(0, FILLER), none)]
    shards += [_read_shard(batch, verbs, types) for batch in batches]
    ids, sentences, events, event_counts, fillers, filler_counts = map(
        np.concatenate, zip(*shards, strict=True)
    )
    del shards
    verb_rank, type_rank = _ranks(verbs), _ranks(types)
    events["verb"] = verb_rank[events["verb"]]
    fillers["slot"] = 3 * verb_rank[fillers["slot"] // 3] + fillers["slot"] % 3
    fillers["type"] = type_rank[fillers["type"]]
    table = EventTable(
        ids,
        sorted(verbs),
        sorted(types),
        sentences,
        events,
        starts_of(event_counts),
        fillers,
        starts_of(filler_counts),
    )
    return table.select(np.argsort(ids))


def _read_shard(
    batch: pa.Table, verbs: dict[str, int], types: dict[str, int]
) -> tuple[Array, Array, Array, Array, Array, Array]:
    sentences, sentence_starts = flatten(batch["sentences"])
    entities, entity_starts = flatten(batch["entities"])
    mentions, event_starts = verb_events(batch["events"])

    # Offsets made unique across the shard let one sort and one search serve every document.
    row = owners(event_starts)
    offset = (row.astype(np.int64) << 32) + _numbers(mentions.field("start"))
    order = np.argsort(offset, kind="stable")
    mentions = mentions.take(order)
    bounds = (owners(sentence_starts).astype(np.int64) << 32) + _numbers(sentences.field("start"))
    sentence = np.searchsorted(bounds, offset[order], side="right") - 1 - sentence_starts[row]
    events = np.empty(len(mentions), EVENT)
    events["verb"] = _encode(mentions.field("lemma"), verbs)
    events["sentence"] = np.maximum(sentence, 0)
    wording = np.append(_wording(batch["text"], sentences, sentence_starts), 0)
    events["wording"] = wording[np.where(sentence < 0, -1, sentence_starts[row] + sentence)]

    participants, participant_starts = flatten(mentions.field("participants"))
    event = owners(participant_starts)
    row = row[event]
    entity = _numbers(participants.field("entity"))
    shard_entity = entity_starts[row] + entity
    slot = pc.index_in(participants.field("slot").cast(pa.string()), pa.array(SLOTS))
    entity_type = entities.field("type").take(shard_entity).cast(pa.string())
    fillers = np.empty(len(participants), FILLER)
    fillers["slot"] = 3 * events["verb"][event] + _numbers(slot)
    fillers["entity"] = entity
    fillers["type"] = _encode(entity_type.fill_null(FALLBACK_TYPE), types)
    fillers["event"] = event - event_starts[row]
    return (
        np.array(batch["id"].to_pylist(), dtype=object),
        np.maximum(np.diff(sentence_starts), 1),
        events,
        np.diff(event_starts),
        fillers.take(np.argsort(shard_entity, kind="stable")),
        np.bincount(row, minlength=len(batch)),
    )


def _wording(texts: pa.ChunkedArray, sentences: pa.StructArray, starts: Array) -> Array:
    offsets = starts_of(_numbers(pc.utf8_length(texts).combine_chunks()))[owners(starts)]
    bounds = (offsets + _numbers(sentences.field(name)) for name in ("start", "end"))
    return fingerprints("".join(texts.to_pylist()), *bounds)


def verb_events(lists: pa.Array | pa.ChunkedArray) -> tuple[pa.StructArray, Array]:
    """`flatten` for events, without those that were added for storylines."""
    events, starts = flatten(lists)
    kept = ~_numbers(events.field("added"))
    return events.filter(kept), starts_of(kept)[starts]


def flatten(lists: pa.Array | pa.ChunkedArray) -> tuple[pa.StructArray, Array]:
    """The items of a column of lists, and where each list starts among them."""
    if isinstance(lists, pa.ChunkedArray):
        lists = lists.combine_chunks()
    return lists.flatten(), starts_of(_numbers(pc.list_value_length(lists).fill_null(0)))


def _numbers(column: pa.Array) -> Array:
    return column.to_numpy(zero_copy_only=False)


def _encode(words: pa.Array, vocabulary: dict[str, int]) -> Array:
    """The number of each word, adding new words to the vocabulary."""
    encoded = words.dictionary_encode()
    known = [vocabulary.setdefault(w, len(vocabulary)) for w in encoded.dictionary.to_pylist()]
    return np.array(known, dtype=np.int32)[_numbers(encoded.indices)]


def _ranks(vocabulary: dict[str, int]) -> Array:
    """The alphabetical place of each word, in order of the words' numbers."""
    return np.argsort(np.argsort(np.array(list(vocabulary), dtype=object))).astype(np.int32)
