"""The first pass over the input: which documents there are, and which of them repeat others."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO, Any

import msgspec

from fabula.corpus.shards import CONTENT, METADATA
from fabula.document import Document, Layer
from fabula.errors import InputError


@dataclass(slots=True)
class Entry:
    """A distinct document, less its content, which waits in a file so that memory stays flat."""

    key: str  # a digest of all that annotation reads
    metadata: dict[str, Any]
    given: dict[Layer, str]
    characters: int
    place: tuple[int, int]  # offset and length in that file


def take_in(documents: Iterable[Document], spool: IO[bytes]) -> tuple[list[Entry], int]:
    """The distinct documents in order of id, and the number of repeats.

    Texts that differ only in white space are one. It has the categories of all its copies, and
    the rest from the copy with the most layers or else the first id, whatever the input's order.
    """
    entries: dict[str, Entry] = {}
    owners: dict[str, tuple[str, str | None]] = {}
    count = 0
    for count, document in enumerate(documents, 1):  # noqa: B007
        entry = _entry(document, spool)
        text = _digest("".join(document.text.split()))
        other_text, other_source = owners.setdefault(document.id, (text, document.source))
        if other_text != text:
            places = " and ".join(dict.fromkeys(filter(None, (other_source, document.source))))
            raise InputError(
                f"two different texts have the id {document.id!r}{places and f' ({places})'}; "
                "give each its own, or name another column with --id-column"
            )
        if copy := entries.get(text):
            categories = sorted({*copy.metadata["categories"], *document.categories})
            entry = min(entry, copy, key=lambda e: (-len(e.given), e.metadata["id"], e.key))
            entry.metadata["categories"] = categories
        entries[text] = entry
    spool.flush()
    return sorted(entries.values(), key=lambda entry: entry.metadata["id"]), count - len(entries)


def _entry(document: Document, spool: IO[bytes]) -> Entry:
    try:
        data = msgspec.msgpack.encode(document)
    except UnicodeEncodeError as error:
        raise InputError(
            f"the document {document.id!a} holds half a character ({error.object[error.start]!a}); "
            "remove that from its text or metadata"
        ) from error
    place = spool.tell(), spool.write(data)
    key = _digest([getattr(document, name) for name in (*CONTENT, "title", "date")])
    metadata = {name: getattr(document, name) for name in METADATA}
    return Entry(key, metadata, document.layers, len(document.text), place)


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(value, order="deterministic")).hexdigest()[:32]
