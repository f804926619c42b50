"""From the Parquet columns of a corpus to its events."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fabula.corpus import Corpus, Part
from fabula.document.entities import FALLBACK_TYPE
from fabula.progress import Progress, silent
from fabula.schemas.reprints import fingerprints
from fabula.schemas.result import SLOTS
from fabula.schemas.spool import Spool, spool
from fabula.schemas.table import EVENT, FILLER, Array, EventTable, owners, starts_of
from fabula.schemas.work import Workers, reported


def leaves(column: str, *fields: str) -> tuple[str, ...]:
    """Parquet's names for some fields of a list's items. Reading no more is much faster."""
    return tuple(f"{column}.{field}".replace(".", ".list.element.") for field in fields)


COLUMNS = (
    *("text", "sentences", *leaves("entities", "type")),
    *leaves("events", "start", "lemma", "added", "participants.slot", "participants.entity"),
)


def read_corpus(corpus: Corpus, workers: Workers, progress: Progress = silent) -> Spool:
    """The events of all documents, in order of id. Workers read the shards."""
    parts = corpus.parts()
    return spool(reported("Reading events", workers(_read_part, parts), len(parts), progress))


def read_events(batches: Iterable[pa.Table]) -> EventTable:
    """`corpus.batches(COLUMNS)` as one table in memory, in order of id."""
    return spool(map(_read_shard, batches)).load()


def _read_part(part: Part) -> EventTable:
    return _read_shard(part.table(COLUMNS))


def _read_shard(batch: pa.Table) -> EventTable:
    """With no Python object for an event. The vocabularies are the shard's own, and unsorted."""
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
    verbs, events["verb"] = _encode(mentions.field("lemma"))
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
    types, fillers["type"] = _encode(entity_type.fill_null(FALLBACK_TYPE))
    fillers["event"] = event - event_starts[row]
    return EventTable(
        np.array(batch["id"].to_pylist(), dtype=object),
        verbs,
        types,
        np.maximum(np.diff(sentence_starts), 1),
        event_starts,
        starts_of(np.bincount(row, minlength=len(batch))),
        events,
        fillers.take(np.argsort(shard_entity, kind="stable")),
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


def _encode(words: pa.Array) -> tuple[list[str], Array]:
    encoded = words.dictionary_encode()
    return encoded.dictionary.to_pylist(), _numbers(encoded.indices)
