"""Plain text: one file is one document, exactly as it was written."""

from collections.abc import Iterator

from fabula.document import Document
from fabula.formats.base import File, Notes, ReadOptions


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    yield file.document(file.text())
