"""What every reader is given: a file, the user's options, and a place to note what went wrong."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from math import inf

from fabula.document import Document
from fabula.errors import InputError


@dataclass(frozen=True)
class File:
    """The content of one file, on disk or inside an archive."""

    name: str  # as messages show it
    id: str  # its path below the input, without the extension
    data: bytes
    categories: tuple[str, ...] = ()  # from the subfolder that holds it

    def document(self, text: str, id: str | None = None) -> Document:
        """A document of this file, with no layers yet."""
        return Document(
            id=id or self.id, text=text, categories=list(self.categories), source=self.name
        )

    def text(self) -> str:
        """The content as text, with its line ends as they are."""
        if self._decoded is None:
            raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
        return self._decoded

    def head(self) -> str:
        """The opening of the text, to recognise a format by. Nothing if the file is no text."""
        return (self._decoded or "")[:8192].replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def _decoded(self) -> str | None:
        from charset_normalizer import from_bytes

        # With no sample to judge, any valid UTF-8 is UTF-8. The library's statistics garble a "™".
        match = from_bytes(
            self.data,
            cp_isolation=["utf_8", "utf_16", "cp1252"],
            steps=1,
            chunk_size=1,
            threshold=inf,
            preemptive_behaviour=False,
        ).best()
        return None if match is None else str(match)


class NoTextError(InputError):
    """A table with no text: an error if the user named it, a side file if a folder holds it."""


class OptionError(InputError):
    """An option is wrong or needed. It stops the run, since going on would give a wrong result."""


@dataclass(frozen=True)
class ReadOptions:
    """How to read the input. None means "work it out from the file"."""

    format: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    title_column: str | None = None
    category_column: str | None = None
    date_column: str | None = None
    entities_column: str | None = None  # gold salient entities, for NASTEA
    date_order: str | None = None  # "day-first" or "month-first"
    split: str | None = None  # "headings", or a regular expression that matches a heading

    def given(self) -> list[str]:
        """The names of the options that are set."""
        return [name for name, value in vars(self).items() if value]


@dataclass
class Notes:
    """What reading left out or tolerated."""

    left_out: list[tuple[str, str]] = field(default_factory=list)  # (file or row, cause)
    flaws: Counter[str] = field(default_factory=Counter)  # kind of flaw -> how often
    repeats: int = 0  # copies that a stored corpus among the inputs had already dropped


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Around a call of another library's parser, which may raise anything on a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        detail = " ".join(str(error).split())[:120] or type(error).__name__
        raise InputError(
            f"it cannot be opened as {kind} ({detail}); save or download it again"
        ) from error
