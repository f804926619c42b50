"""Reading whatever a user passes: paths, texts, documents or a DataFrame."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from fabula.document import Document
from fabula.errors import InputError
from fabula.formats import archives, dates, tables
from fabula.formats.base import File, Notes, ReadOptions
from fabula.formats.dispatch import read_paths
from fabula.formats.registry import FORMATS, SUFFIXES, split_suffix
from fabula.formats.walk import printable

_SENTENCE_END = re.compile(r"""[^./\\\s][.!?…]+["'”’)\]]*$""")


def read(source: Any, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """Stream the documents of a source, and record in `notes` what was left out.

    `source` is a path, a text or a Document, a list of one of these kinds, a pandas Series of
    texts or a DataFrame. A string is a text only if it reads as one (see `is_text`), so a
    mistyped path is an error. The call itself raises `InputError` for a missing path, a named
    table with no text column, or a source with nothing to read.
    """
    _check(options)
    known = len(notes.left_out)
    documents = _documents(source, options, notes)
    first = list(islice(documents, 1))
    if not first:
        raise InputError(_nothing_read(notes.left_out[known:]))
    return chain(first, documents)


def is_text(string: str) -> bool:
    """Whether a string is a text rather than a path.

    A text names no existing file, and has a line break, or has several words and ends as a
    sentence does, or has five words and neither a slash nor a known extension.
    """
    if os.path.exists(string):  # noqa: PTH110 (Path.exists raises on a long string)
        return False
    string = string.strip()
    words = len(string.split(maxsplit=40))
    if "\n" in string or words > 40 or (words > 1 and _SENTENCE_END.search(string)):
        return True
    return words >= 5 and not _looks_like_path(string)


def _looks_like_path(string: str) -> bool:
    suffix = split_suffix(archives.COMPRESSED.sub("", string))[1]
    known = (suffix and suffix in SUFFIXES) or archives.ARCHIVE.search(string)
    return bool(known) or "/" in string or "\\" in string


def _check(options: ReadOptions) -> None:
    for option, value, allowed in (
        ("--format", options.format, FORMATS),
        ("--date-order", options.date_order, dates.ORDERS),
    ):
        if value is not None and value not in allowed:
            raise InputError(f"{option} must be one of {', '.join(allowed)}, not {value!r}")
    try:
        re.compile(options.split or "")
    except re.error as error:
        raise InputError(
            f"--split must be 'headings' or a regular expression, not {options.split!r} ({error})"
        ) from None


def _documents(source: Any, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    pandas = sys.modules.get("pandas")  # if it is not loaded, the source is no frame
    if pandas and isinstance(source, pandas.DataFrame):
        return _frame(source, options, notes)
    if pandas and isinstance(source, pandas.Series):
        return _texts(zip(source.index, source.where(source.notna(), ""), strict=True), notes)
    if isinstance(source, str | os.PathLike | Document):
        source = [source]
    if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
        raise _wrong_kind(source)
    rest = iter(source)
    first = list(islice(rest, 1))
    if first and isinstance(first[0], Document):
        return map(_only_document, chain(first, rest))
    items = [*first, *rest]
    if any(isinstance(item, str) and is_text(item) for item in items):
        return _texts(enumerate(map(_only_text, items)), notes)
    return read_paths([_existing(item) for item in items], options, notes)


def _wrong_kind(item: object) -> InputError:
    return InputError(
        f"cannot read a {type(item).__name__} here; "
        "pass paths, texts or Documents (one kind at a time), or a DataFrame"
    )


def _only_document(item: object) -> Document:
    if not isinstance(item, Document):
        raise _wrong_kind(item)
    return item


def _only_text(item: object) -> str | float | None:
    if isinstance(item, str) and _looks_like_path(item) and len(item.split(maxsplit=1)) == 1:
        if os.path.exists(item):  # noqa: PTH110
            raise InputError(f"{item} is a path among texts; pass either paths or texts")
    elif not isinstance(item, str | float | None):  # None and NaN are missing texts
        raise _wrong_kind(item)
    return item


def _existing(item: object) -> Path:
    if not isinstance(item, str | os.PathLike):
        raise _wrong_kind(item)
    if item and os.path.exists(path := os.path.expanduser(item)):  # noqa: PTH110, PTH111
        return Path(path)
    name = printable(os.fspath(item))
    if isinstance(item, str) and not _looks_like_path(item):
        raise InputError(
            f"{name!r} does not exist; check the path, or, if it is a text, pass a whole sentence"
        )
    raise InputError(f"{name} does not exist; check the path")


def _texts(texts: Iterable[tuple[Any, Any]], notes: Notes) -> Iterator[Document]:
    rows = [tables.Row(f"item {label}", {"text": text}, str(label)) for label, text in texts]
    table = tables.Table(["text"], lambda: iter(rows))
    return tables.documents(File("the texts", "", b""), table, ReadOptions(), notes)


def _frame(frame: Any, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    header = tables.distinct_names(frame.columns)
    values = frame.astype(object).where(frame.notna(), None)

    def rows() -> Iterator[tables.Row]:
        for label, *cells in values.itertuples(name=None):
            id = "/".join(map(str, label)) if isinstance(label, tuple) else str(label)
            yield tables.Row(f"row {id}", dict(zip(header, cells, strict=True)), id)

    file = File("the DataFrame", "", b"")
    try:
        yield from tables.documents(file, tables.Table(header, rows), options, notes)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None


def _nothing_read(left_out: list[tuple[str, str]]) -> str:
    if not left_out:
        return "the input holds no documents; pass texts, or files or folders that hold some"
    # A file that failed says more than a README that was skipped.
    failed = [item for item in left_out if not item[1].startswith("a side")] or left_out
    commonest = Counter(cause for _, cause in failed).most_common(1)[0][0]
    name = next(name for name, cause in failed if cause == commonest)
    if len(left_out) == 1:
        return f"{name}: {commonest}"
    return f"nothing could be read ({len(left_out):,} left out), such as {name}: {commonest}"
