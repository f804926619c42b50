"""PDF: the text of the pages, without running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import dropwhile

from fabula.document import Document
from fabula.errors import InputError
from fabula.formats import books, headings
from fabula.formats.base import File, Notes, ReadOptions, parsing
from fabula.formats.books import Block

_PAGE_NUMBER = re.compile(r"\W*(page )?\d{1,3}( ?(of|/) ?\d+)?\W*", re.IGNORECASE)
_STOPS = (".", "!", "?", '"', "”", "’")
_EDGE = 8  # lines; each cell of a running head comes out as one


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    pages = _without_margins(_pages(file.data))
    if not any(pages):
        raise InputError("it is a scanned PDF with no text in it; run OCR on it first")
    if blank := pages.count([]):
        notes.flaws["PDF pages with no text (blank, or scanned without OCR)"] += blank
    lines = [line for page in pages for line in page]
    return books.from_blocks(file, _paragraphs(lines), options, notes)


def _pages(data: bytes) -> list[list[str]]:
    import pypdfium2

    with parsing("PDF"):
        try:
            pdf = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if "password" in str(error):
                raise InputError("it is protected by a password; save it without one") from None
            raise
        with closing(pdf):
            texts = []
            for page in pdf:
                with closing(page):
                    texts.append(page.get_textpage().get_text_range())
    # PDFium joins a word that was hyphenated at a line end, and leaves a mark in the joint.
    joined = (re.sub("[\x02\ufffe\xad]", "", text) for text in texts)
    return [[line.strip() for line in text.splitlines() if line.strip()] for text in joined]


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Drop the lines at the top and foot that are page numbers, or that recur on many pages."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "", line).strip()

    edges = Counter(s for page in pages for s in set(map(shape, page[:_EDGE] + page[-_EDGE:])))

    def is_margin(numbered: tuple[int, str]) -> bool:
        depth, line = numbered
        if depth == 0 and _PAGE_NUMBER.fullmatch(line):
            return True
        has_number = shape(line) != line
        # A sentence or a chapter's heading may well open many pages.
        running = depth > 0 and len(line) > 30 and not has_number
        if running or line.endswith(_STOPS) or headings.is_chapter(line):
            return False
        return edges[shape(line)] >= max(2 if has_number else 3, len(pages) / 3)

    def below_margin(lines: list[str]) -> list[str]:
        return [line for _, line in dropwhile(is_margin, enumerate(lines))]

    return [below_margin(below_margin(page)[::-1])[::-1] for page in pages]


def _paragraphs(lines: list[str]) -> Iterator[Block]:
    """A PDF has no paragraphs. One ends where a line stops short and the next starts afresh."""
    full = sorted(map(len, lines))[len(lines) * 3 // 4]
    paragraph = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        paragraph.append(line)
        share = 0.85 if line.endswith(_STOPS) else 0.6
        short = len(line) < share * full and not following[:1].islower()
        above_heading = following.isupper() or headings.is_chapter(following)
        if not following or short or (above_heading and line.endswith(_STOPS)):
            yield Block(" ".join(paragraph))
            paragraph = []
