"""Documents as rows of Parquet, with a column for each field of the document model."""

import hashlib
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import inspect

from fabula.document import Document
from fabula.errors import StoreError

METADATA = ("id", "title", "categories", "date", "source", "meta", "salient")
"""The fields that the catalog holds, so that renaming or regrouping documents rewrites no shard."""
CONTENT = tuple(name for name in Document.__struct_fields__ if name not in METADATA)


def _arrow(kind: inspect.Type) -> pa.DataType:
    if isinstance(kind, inspect.StructType):
        return pa.struct([(field.name, _arrow(field.type)) for field in kind.fields])
    if isinstance(kind, inspect.ListType):
        return pa.list_(_arrow(kind.item_type))
    if isinstance(kind, inspect.DictType):
        return pa.map_(pa.string(), _arrow(kind.value_type))
    if isinstance(kind, inspect.UnionType):  # with None, which any Arrow value may be
        return _arrow(kind.types[0])
    plain = {inspect.IntType: pa.int32, inspect.FloatType: pa.float64, inspect.BoolType: pa.bool_}
    return plain.get(type(kind), pa.string)()


@cache
def _types() -> dict[str, pa.DataType]:
    return {field.name: field.type for field in _arrow(inspect.type_info(Document))}


def schema(fields: Sequence[str], *strings: str) -> pa.Schema:
    """The columns for some fields of a document, after some columns of plain strings."""
    return pa.schema([*((s, pa.string()) for s in strings), *((f, _types()[f]) for f in fields)])


def write_shard(keys: list[str], documents: list[Document], folder: Path) -> str:
    """Store documents under their keys, and return the file's name, which is its checksum."""
    columns = {name: [getattr(d, name) for d in documents] for name in CONTENT}
    table = pa.table({"key": keys, **msgspec.to_builtins(columns)}, schema(CONTENT, "key"))
    data = encode(table)
    write_file(folder / shard_name(data), data)
    return shard_name(data)


def shard_name(data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()[:24]}.parquet"


def encode(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(
        table, sink, compression="zstd", write_page_checksum=True, write_statistics=False
    )
    return sink.getvalue().to_pybytes()


def read_table(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    try:
        with path.open("rb") as file:
            parquet = pq.ParquetFile(file, page_checksum_verification=True)
            return parquet.read(columns, use_threads=False)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise StoreError(
            f"{path} is missing or damaged; annotate the texts again into the same folder"
        ) from error


def rows(table: pa.Table) -> list[dict[str, Any]]:
    records = table.to_pylist()  # twice as fast as with `maps_as_pydicts`
    for name in (field.name for field in table.schema if pa.types.is_map(field.type)):
        for record in records:
            record[name] = dict(record[name])
    return records


def write_file(path: Path, data: bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    with writing(path.parent):
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(
            f"cannot write in {folder} ({error.strerror}); put that right or choose another "
            "folder, and run again"
        ) from error
