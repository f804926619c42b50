"""The formats that can be read, and how each is recognised."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Literal

from fabula.document import Document
from fabula.formats.base import File, Notes, ReadOptions


@dataclass(frozen=True)
class Format:
    """A file format. Its module is imported only when a file needs it."""

    name: str
    module: str
    kind: Literal["prose", "table", "annotated"]
    suffixes: tuple[str, ...]

    def read(self, file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
        return iter(import_module(f"fabula.formats.{self.module}").read(file, options, notes))


_ALL = [
    Format("txt", "plain", "prose", (".txt", ".text", "")),
    Format("csv", "delimited", "table", (".csv", ".tsv")),
    Format("jsonl", "records", "table", (".jsonl", ".ndjson", ".json")),
]
BY_NAME = {format.name: format for format in _ALL}
BY_SUFFIX = {suffix: format for format in _ALL for suffix in format.suffixes}
FORMATS = tuple(BY_NAME)
