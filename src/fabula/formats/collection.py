"""Files that hold many documents, of which one may be broken."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from fabula.document import Document
from fabula.errors import InputError
from fabula.formats.base import File, Notes

Piece = TypeVar("Piece")


def read_each(
    file: File,
    pieces: Iterable[tuple[int, Piece]],
    read: Callable[[int, Piece], Document],
    notes: Notes,
) -> Iterator[Document]:
    """The document of each piece, which comes with its line number. A bad one is left out."""
    bad = []
    count = 0
    for line, piece in pieces:
        count += 1
        try:
            yield read(line, piece)
        except InputError as error:
            bad.append((line, str(error)))
    if not count:
        raise InputError("it has no documents; check the file and its format")
    if len(bad) == count:
        line, cause = bad[0]
        raise InputError(cause if " line " in f" {cause}" else f"line {line}: {cause}")
    notes.left_out += [(f"{file.name}, line {line}", cause) for line, cause in bad]
