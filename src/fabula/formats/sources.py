"""Reading whatever the user passes."""

import csv
import io
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fabula.document import Document
from fabula.errors import InputError
from fabula.formats.base import File, Notes, ReadOptions


def read(source: Any, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """The documents of a path or a list of paths."""
    paths = [Path(p) for p in ([source] if isinstance(source, str | os.PathLike) else source)]
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist; check the path")
    return (document for path in sorted(paths) for document in _read(path, options, notes))


def _read(root: Path, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
        below = path.relative_to(root if root.is_dir() else root.parent)
        suffix = path.suffix.lower()
        if suffix not in (".txt", ".csv", ".jsonl") or path.stem.lower() == "readme":
            continue
        id = below.with_suffix("").as_posix()
        file = File(str(path), id, path.read_bytes(), below.parts[:-1][:1])
        try:
            text = file.text()
        except InputError as error:
            notes.left_out.append((file.name, str(error)))
            continue
        if suffix == ".txt":
            yield file.document(text)
            continue
        lines = io.StringIO(text, newline="")
        rows = csv.DictReader(lines) if suffix == ".csv" else map(json.loads, lines)
        for number, row in enumerate(rows, 1):
            if row.get(options.text_column or "text"):
                cell = row[options.text_column or "text"]
                yield file.document(cell, str(row.get("id") or f"{id}/{number}"))
