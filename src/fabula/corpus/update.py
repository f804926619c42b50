"""Bringing a stored corpus into line with its input, annotating only what it does not hold."""

import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import pyarrow as pa

from fabula.annotators.pipeline import Pipeline
from fabula.corpus import parallel, shards
from fabula.corpus.intake import Entry, take_in
from fabula.corpus.store import (
    CATALOG,
    FORMAT_VERSION,
    MANIFEST,
    SHARDS,
    Corpus,
    Manifest,
    Summary,
    check_manifest,
)
from fabula.document import Document, Layer
from fabula.errors import StoreError
from fabula.formats import Notes
from fabula.progress import Progress, silent

_SHARD = re.compile(r"[0-9a-f]{24}\.parquet")
_SHARD_CHARACTERS = 60_000, 2_000_000  # the least and the most
_WORKER_CHARACTERS = 150_000  # less than this is done sooner than a worker starts
_LOCK = ".lock"


class _Row(NamedTuple):
    shard: str
    layers: dict[Layer, str]


def write_corpus(
    documents: Iterable[Document],
    path: str | os.PathLike[str],
    pipeline: Pipeline = Pipeline(()),  # noqa: B008
    notes: Notes | None = None,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Corpus:
    """Make the folder hold these documents and no others, with the pipeline's layers.

    The catalog is replaced last, in one step. A run that is cut short leaves the corpus as it was,
    and the next one uses the shards that it finished.
    """
    folder, notes = Path(path).expanduser().absolute(), notes or Notes()
    workers = parallel.workers(jobs)
    with _claimed(folder), shards.writing(folder):
        with tempfile.TemporaryDirectory(prefix=".input-", dir=folder) as scratch:
            spool = Path(scratch, "documents")
            with spool.open("wb") as file:
                entries, repeats = take_in(_counted(documents, progress), file)
            repeats += notes.repeats
            stored = _stored(folder / SHARDS, entries, pipeline)
            new = [entry for entry in entries if entry.key not in stored]
            stored |= _annotate(new, spool, folder / SHARDS, pipeline, workers, progress)
        summary = Summary(
            len(new), repeats, list(notes.left_out), dict(sorted(notes.flaws.items()))
        )
        _commit(folder, entries, stored, summary)
    return Corpus.open(folder)


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """Make sure that the folder is ours, and that no other run is writing in it."""
    from filelock import FileLock, Timeout

    with shards.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if any(not child.name.startswith(".") for child in folder.iterdir()):
            check_manifest(folder)
        try:
            lock = FileLock(folder / _LOCK, timeout=0).acquire()
        except Timeout:
            raise StoreError(f"another run is writing in {folder}; wait until it ends") from None
    with lock:
        with shards.writing(folder):
            shards.write_file(folder / MANIFEST, msgspec.json.encode(Manifest(FORMAT_VERSION)))
            (folder / SHARDS).mkdir(exist_ok=True)
            for leftover in folder.glob(".input-*/documents"):  # of a run that was killed
                shutil.rmtree(leftover.parent)
        yield


def _counted(documents: Iterable[Document], progress: Progress) -> Iterator[Document]:
    count = 0
    for count, document in enumerate(documents, 1):
        progress("Reading", count, None)
        yield document
    progress("Reading", count, count)


def _stored(folder: Path, entries: list[Entry], pipeline: Pipeline) -> dict[str, _Row]:
    """The documents that sound shards hold with the layers that this pipeline would give them."""
    wanted = {entry.key: entry for entry in entries}
    stored = {}
    for path in sorted(folder.iterdir()):
        if _SHARD.fullmatch(path.name) and shards.shard_name(path.read_bytes()) == path.name:
            for row in shards.rows(shards.read_table(path, ["key", "layers"])):
                if (entry := wanted.get(row["key"])) and all(
                    row["layers"].get(layer) == pipeline.origin(layer)
                    for layer in pipeline.missing(entry.given)
                ):
                    stored[entry.key] = _Row(path.name, row["layers"])
    return stored


def _annotate(
    entries: list[Entry],
    spool: Path,
    folder: Path,
    pipeline: Pipeline,
    workers: int,
    progress: Progress,
) -> dict[str, _Row]:
    if not entries:
        return {}
    if any(pipeline.missing(entry.given) for entry in entries):
        pipeline.origin("tokens")  # fetches the parser here, once, and not in each worker
    characters = sum(entry.characters for entry in entries)
    size = min(max(characters // 200, _SHARD_CHARACTERS[0]), _SHARD_CHARACTERS[1])
    batches: defaultdict[int, list[tuple[str, int, int]]] = defaultdict(list)
    before = 0
    for entry in entries:
        batches[before // size].append((entry.key, *entry.place))
        before += entry.characters
    done: dict[str, _Row] = {}
    progress("Annotating", 0, len(entries))
    work = partial(_annotate_batch, spool, folder, pipeline)
    workers = max(min(workers, characters // _WORKER_CHARACTERS), 1)
    for rows in parallel.run(work, list(batches.values()), workers):
        done |= rows
        progress("Annotating", len(done), len(entries))
    return done


def _annotate_batch(
    spool: Path, folder: Path, pipeline: Pipeline, batch: list[tuple[str, int, int]]
) -> dict[str, _Row]:
    documents = {}
    with spool.open("rb") as file:
        for key, offset, length in batch:
            file.seek(offset)
            documents[key] = pipeline(msgspec.msgpack.decode(file.read(length), type=Document))
    name = shards.write_shard(list(documents), list(documents.values()), folder)
    return {key: _Row(name, document.layers) for key, document in documents.items()}


def _commit(folder: Path, entries: list[Entry], stored: dict[str, _Row], summary: Summary) -> None:
    origins: defaultdict[Layer, set[str]] = defaultdict(set)
    for row in stored.values():
        for layer, origin in row.layers.items():
            origins[layer].add(origin)
    summary.layers = {layer: sorted(origins[layer]) for layer in sorted(origins)}
    summary.complete = [x for x in summary.layers if all(x in r.layers for r in stored.values())]

    places = _compacted(folder / SHARDS, {key: row.shard for key, row in stored.items()})
    records = [entry.metadata | {"key": entry.key, "shard": places[entry.key]} for entry in entries]
    schema = shards.schema(shards.METADATA, "key", "shard")
    schema = schema.with_metadata({"summary": msgspec.json.encode(summary)})
    shards.write_file(folder / CATALOG, shards.encode(pa.Table.from_pylist(records, schema)))
    live = set(places.values())
    for path in (folder / SHARDS).iterdir():
        if path.name not in live and (_SHARD.fullmatch(path.name) or path.suffix == ".draft"):
            path.unlink()


def _compacted(folder: Path, places: dict[str, str]) -> dict[str, str]:
    """Copy shards without their dead rows: a text that left the input must not linger."""
    renamed = {}
    for name in set(places.values()):
        keys = shards.read_table(folder / name, ["key"])["key"].to_pylist()
        alive = [places.get(key) == name for key in keys]
        renamed[name] = name
        if not all(alive):
            data = shards.encode(shards.read_table(folder / name).filter(alive))
            renamed[name] = shards.shard_name(data)
            shards.write_file(folder / renamed[name], data)
    return {key: renamed[name] for key, name in places.items()}
