"""What all prose formats share: dropping Project Gutenberg's licence, and `--split`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from fabula.document import Document
from fabula.errors import InputError
from fabula.formats import headings, limits
from fabula.formats.base import File, Notes, ReadOptions
from fabula.formats.headings import Heading

GUTENBERG_START = re.compile(
    r"\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*{3}"
    r"|\*END\* ?THE SMALL PRINT[^\r\n]*"
)
_STARRED_END = re.compile(r"\*\*\* ?END OF (?:THE|THIS) PROJECT GUTENBERG")
_ANY_END = re.compile(rf"{_STARRED_END.pattern}|[\r\n]End of (?:[Tt]he |this )?Project Gutenberg")
_CREDIT = re.compile(r"\s*(?:Produced by|E-?text prepared by)(?:[^\r\n]+(?:\r\n?|\n)){1,5}")
_CONTENTS = re.compile(r"[\r\n] *(?:(?i:table of )?(?:Contents|CONTENTS))[.:]? *[\r\n]")
_SENTENCE = re.compile(r"\b[a-z]+(?:\s\w\w+)*[.!?]")
_FEW_WORDS = 50  # a title page has fewer


class Block(NamedTuple):
    """A paragraph of a formatted document."""

    text: str
    level: int | None = None  # of a heading, from 1 for the most prominent


def text_of(file: File, options: ReadOptions) -> str:
    """The text of a file. One that is too long for a document is refused before any work on it."""
    limit = inf if options.split else limits.DOCUMENT_CHARACTERS
    if len(file.data) > 4 * limit or len(file.text()) > limit:  # a character has 1 to 4 bytes
        raise InputError(limits.TOO_LONG)
    return file.text()


def from_blocks(
    file: File, blocks: Iterable[Block], options: ReadOptions, notes: Notes, **metadata: str | None
) -> Iterator[Document]:
    """The documents of a formatted file. A heading that opens it is its title by default."""
    paragraphs, found, start = [], [], 0
    for text, level in blocks:
        if text := text.strip():
            if level is not None:
                found.append(Heading(start, start + len(text), " ".join(text.split()), level))
            paragraphs.append(text)
            start += len(text) + 2
    whole = replace(file.document("\n\n".join(paragraphs)), **metadata)
    if not whole.title:
        whole.title = found[0].title if found and found[0].start == 0 else None
    return documents(whole, found, options, notes)


def documents(
    whole: Document, marked: Sequence[Heading] | None, options: ReadOptions, notes: Notes
) -> Iterator[Document]:
    """A text as one document, or in parts. `marked` has the headings that its format marks."""
    start, end = _gutenberg_body(whole.text)
    if stated := re.search(r"Title: *([^\r\n]+)", whole.text[:start]):
        whole.title = stated[1].strip()
    text = whole.text[start:end]
    cuts = _cuts(text, start, marked or (), options.split) if options.split else []
    if not cuts:
        if options.split:
            notes.flaws["files kept whole, since --split found no heading in them"] += 1
        yield whole if text == whole.text else _part(whole, start, end)
        return
    number = 0
    for title, left, right, is_matter in _parts(text, cuts, options.split == "headings"):
        source = f"{whole.source}, {title or 'untitled part'}"
        if is_matter:
            notes.left_out.append((source, "a side part of a book (front or back matter)"))
            continue
        number += 1
        part = _part(whole, start + left, start + right)
        if whole.title:
            part.meta["book"] = whole.title
        yield replace(part, id=f"{whole.id}/{number:03}", title=title or None, source=source)


def _gutenberg_body(text: str) -> tuple[int, int]:
    start = 0
    if header := GUTENBERG_START.search(text):
        start = (_CREDIT.match(text, header.end()) or header).end()
    # With no header, only the starred line counts: an article may speak of the project's end.
    footer = (_ANY_END if header else _STARRED_END).search(text, start)
    return start, footer.start() if footer else len(text)


def _part(whole: Document, start: int, end: int) -> Document:
    """A stretch of a text, with the offset at which it lies there."""
    text = whole.text[start:end]
    offset = end - len(text.lstrip())
    meta = {**whole.meta, "offset": str(offset)}
    return replace(deepcopy(whole), text=text.strip(), meta=meta)  # parts share no layer


def _cuts(text: str, offset: int, marked: Sequence[Heading], split: str) -> list[Heading]:
    if split != "headings":
        return headings.matching(text, split)
    inside = [
        heading._replace(start=heading.start - offset, end=heading.end - offset)
        for heading in marked
        if offset <= heading.start and heading.end <= offset + len(text)
    ]
    return headings.cuts(inside, len(text)) or headings.cuts(
        headings.in_plain_text(text), len(text)
    )


def _parts(
    text: str, cuts: Sequence[Heading], find_matter: bool
) -> Iterator[tuple[str, int, int, bool]]:
    """The title, start and end of each part that has text, and whether it is only matter."""
    # Every part that starts above an early table of contents is front matter.
    contents = _CONTENTS.search(text, 0, max(len(text) // 10, 500))
    front = contents.start() if contents else 0
    ends = [*(cut.start for cut in cuts), len(text)]
    for cut, end in zip([Heading(0, 0, "", 0), *cuts], ends, strict=True):
        body = text[cut.end : end]
        if not body.strip():
            continue
        title_page = len(body.split(maxsplit=_FEW_WORDS)) < _FEW_WORDS and not _SENTENCE.search(
            body
        )
        matter = cut.start < front or title_page or headings.is_matter(cut.title)
        yield cut.title, cut.end, end, find_matter and matter
