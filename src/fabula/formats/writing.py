"""Exporting documents, so that a failure leaves nothing half written."""

import filecmp
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fabula.document import Document
from fabula.errors import InputError, StoreError
from fabula.formats.registry import BY_NAME

_WRITERS = {"jsonl": "fabula", "conllu": "conllu", "cat": "cat", "timeml": "timeml"}

EXPORT_FORMATS = tuple(_WRITERS)
"""The names that `--to` takes."""


def write(
    documents: Iterable[Document], to: str, path: str | os.PathLike[str], overwrite: bool = False
) -> None:
    """Write documents as one file (jsonl, conllu) or as a folder of files (cat, timeml).

    A file that differs may be gold, or a corrected export, so only `overwrite` replaces it. Other
    files in an existing folder are left alone. Nothing changes until all has been written.
    """
    if to not in _WRITERS:
        raise InputError(f"--to must be one of {', '.join(_WRITERS)}, not {to!r}")
    format, target = BY_NAME[_WRITERS[to]], Path(path)
    if to in ("jsonl", "conllu"):
        if target.is_dir():
            raise StoreError(f"{target} is a folder; give the name of a file")
        with replacing(target) as draft:
            format.module.write(documents, draft)
            _check_replaceable(target, draft, overwrite)
        return
    if target.exists() and not target.is_dir():
        raise StoreError(f"{target} is a file, but {to} needs a folder; choose another path")
    with _drafting(target) as draft:
        format.module.write(documents, draft)
        if not target.exists():
            draft.mkdir(exist_ok=True)
            draft.replace(target.resolve())
            return
        moves = {f: target / f.relative_to(draft) for f in sorted(draft.rglob("*")) if f.is_file()}
        for file, place in moves.items():
            _check_replaceable(place, file, overwrite)
        for file, place in moves.items():
            place.parent.mkdir(parents=True, exist_ok=True)
            file.replace(place)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write to, which takes the target's place once the block has succeeded."""
    if target.is_fifo() or target.is_char_device():  # such as standard output
        yield target
        return
    with _drafting(target) as draft:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)  # a private file stays private
        draft.replace(target.resolve())


@contextmanager
def _drafting(target: Path) -> Iterator[Path]:
    """An unused path on the target's own disk, where a rename is one step."""
    try:
        real = target.resolve()
        folder = real if real.is_dir() else real.parent
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fabula-", dir=folder) as scratch:
            yield Path(scratch, real.name)
    except OSError as error:
        raise StoreError(
            f"cannot write {target} ({error.strerror}); choose another path"
        ) from error


def _check_replaceable(path: Path, draft: Path, overwrite: bool) -> None:
    in_use = path.is_file() and path.stat().st_size
    if in_use and not overwrite and not filecmp.cmp(path, draft, shallow=False):
        raise StoreError(f"{path} exists and differs; choose another path, or pass --overwrite")
