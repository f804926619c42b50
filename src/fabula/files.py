"""Writing files so that neither a crash nor a loss of power leaves half of one."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from fabula.errors import StoreError

_DRAFT = re.compile(r"\.[0-9a-f]{32}\.draft")


@contextmanager
def replacing(folder: Path, names: Sequence[str]) -> Iterator[dict[str, Path]]:
    """A draft to write for each file. Once all are on the disk they replace the files, in order."""
    drafts = {name: folder / f".{uuid.uuid4().hex}.draft" for name in names}
    with writing(folder):
        try:
            replaced = [name for name in names if (folder / name).exists()]
            for name in replaced:  # a private file stays private, also while it is written
                drafts[name].touch(0o600)
            yield drafts
            for draft in drafts.values():
                sync(draft)
            for name in replaced:
                shutil.copymode(folder / name, drafts[name])
            for name, draft in drafts.items():
                draft.replace(folder / name)
            sync(folder)
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)


def write_file(path: Path, data: bytes) -> None:
    with replacing(path.parent, [path.name]) as drafts:
        drafts[path.name].write_bytes(data)


def remove_drafts(folder: Path) -> None:
    """Those of a run that was killed. Only the run that holds the folder may do this."""
    for path in folder.iterdir():
        if _DRAFT.fullmatch(path.name):
            path.unlink()


def sync(path: Path) -> None:
    """Wait until a file, or the names in a folder, are on the disk."""
    folder = path.is_dir()
    with suppress(OSError) if folder else nullcontext():  # not every system can, for a folder
        descriptor = os.open(path, os.O_RDONLY if folder else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise StoreError(
            f"cannot write in {folder} ({cause}); put that right or choose another folder, and "
            "run again"
        ) from error
