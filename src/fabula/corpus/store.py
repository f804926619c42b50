"""A stored corpus: `corpus.json`, `catalog.parquet` and `shards/`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
import pyarrow as pa
from msgspec import Struct

from fabula.corpus import shards
from fabula.document import Document, Layer
from fabula.errors import InputError, StoreError

FORMAT_VERSION = 1
MANIFEST, CATALOG, SHARDS = "corpus.json", "catalog.parquet", "shards"


class Manifest(Struct):
    """Marks a folder as ours. It is written first and never changes."""

    fabula_corpus: int  # the version of the format


class Summary(Struct):
    """What the run that wrote a corpus met in its input."""

    annotated: int = 0  # documents that were new or had changed
    repeats: int = 0  # further copies of a text, counted once
    left_out: list[tuple[str, str]] = []  # (file or row, cause)
    flaws: dict[str, int] = {}  # kind of flaw in an annotated file -> how often
    layers: dict[Layer, list[str]] = {}  # the origins of each layer that some document has
    complete: list[Layer] = []  # the layers that every document has


def is_corpus(path: str | os.PathLike[str]) -> bool:
    return os.path.isfile(Path(path, MANIFEST)) and Path(path, SHARDS).is_dir()  # noqa: PTH113


def check_manifest(folder: Path) -> None:
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise StoreError(
            f"{folder} is not a fabula corpus; name one that `fabula annotate` wrote, or a new "
            "folder to write one"
        ) from error
    if manifest.fabula_corpus > FORMAT_VERSION:
        raise StoreError(
            f"{folder} has format {manifest.fabula_corpus} and this fabula reads up to "
            f"{FORMAT_VERSION}; upgrade fabula"
        )


class Corpus:
    """Annotated documents on disk. Iterating gives them as `Document`s, in order of id."""

    def __init__(self, path: Path, table: pa.Table) -> None:
        self.path = path
        self.summary = msgspec.json.decode(table.schema.metadata[b"summary"], type=Summary)
        self.catalog = table.select(shards.METADATA).replace_schema_metadata()
        """The metadata of each document, in order of id."""
        places = zip(table["shard"].to_pylist(), table["key"].to_pylist(), strict=True)
        self._places: list[tuple[str, str]] = list(places)
        self._ids: list[str] = table["id"].to_pylist()

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Corpus":
        """Open a corpus, or the one that lies beside a result."""
        folder = Path(path).expanduser()
        if not is_corpus(folder) and is_corpus(folder / "corpus"):
            folder /= "corpus"
        check_manifest(folder)
        if not (folder / CATALOG).exists():
            raise StoreError(f"{folder} is unfinished; run the command that began it again")
        return cls(folder.absolute(), shards.read_table(folder / CATALOG))

    @property
    def layers(self) -> dict[Layer, list[str]]:
        """Where each layer came from: "gold", or the annotator that made it."""
        return self.summary.layers

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[Document]:
        return self.documents()

    def __getitem__(self, id: str) -> Document:
        return next(self.documents([id]))

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} documents in {self.path}>"

    def batches(self, columns: Sequence[str]) -> Iterator[pa.Table]:
        """`id` and these fields of the documents, a shard at a time, in no particular order."""
        for numbers, table in self._read(range(len(self)), columns):
            yield table.add_column(0, "id", self.catalog["id"].take(numbers))

    def documents(self, ids: Iterable[str] | None = None) -> Iterator[Document]:
        """All documents, or those with these ids, in order of id."""
        numbers = list(range(len(self))) if ids is None else self._numbers(ids)
        for start in range(0, len(numbers), _AT_ONCE):
            some = numbers[start : start + _AT_ONCE]
            found = {
                number: table.slice(place, 1)
                for held, table in self._read(some, shards.CONTENT)
                for place, number in enumerate(held)
            }
            for number, metadata in zip(some, shards.rows(self.catalog.take(some)), strict=True):
                yield msgspec.convert(metadata | shards.rows(found[number])[0], Document)

    def _numbers(self, ids: Iterable[str]) -> list[int]:
        numbers = {id: number for number, id in enumerate(self._ids)}
        try:
            return sorted({numbers[id] for id in ([ids] if isinstance(ids, str) else ids)})
        except KeyError as error:
            raise InputError(f"{self.path} has no document with the id {error}") from None

    def _read(
        self, numbers: Iterable[int], columns: Sequence[str]
    ) -> Iterator[tuple[list[int], pa.Table]]:
        """From each shard that holds some of these documents, their numbers and rows."""
        held: dict[str, list[int]] = {}
        for number in numbers:
            held.setdefault(self._places[number][0], []).append(number)
        for shard, some in held.items():
            table = shards.read_table(self.path / SHARDS / shard, ["key", *columns])
            row = {key: place for place, key in enumerate(table["key"].to_pylist())}
            yield some, table.drop_columns("key").take([row[self._places[n][1]] for n in some])


_AT_ONCE = 1000  # documents held as Arrow rows while they are handed out in order
