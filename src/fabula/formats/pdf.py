"""PDF: the text of the pages, without running heads and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

from fabula.document import Document
from fabula.errors import InputError
from fabula.formats import books, headings
from fabula.formats.base import File, Notes, ReadOptions, parsing
from fabula.formats.books import Block

_PAGE_NUMBER = re.compile(r"\W*(page )?\d{1,3}( ?(of|/) ?\d+)?\W*", re.IGNORECASE)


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
    """Drop the first and last lines that are page numbers, or that recur on many pages."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "", line).strip()

    edges = Counter(s for page in pages for s in {shape(line) for line in page[:1] + page[-1:]})

    def is_margin(line: str) -> bool:
        if _PAGE_NUMBER.fullmatch(line):
            return True
        # A sentence or a chapter's heading may well open many pages.
        if line.endswith((".", "!", "?", '"', "”")) or headings.is_chapter(line):
            return False
        return edges[shape(line)] >= max(3, len(pages) / 3)

    return [
        [line for i, line in enumerate(page) if 0 < i < len(page) - 1 or not is_margin(line)]
        for page in pages
    ]


def _paragraphs(lines: list[str]) -> Iterator[Block]:
    """A PDF has no paragraphs. One ends where a line stops short and the next starts afresh."""
    full = sorted(map(len, lines))[len(lines) * 3 // 4]
    paragraph = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        paragraph.append(line)
        share = 0.85 if line.endswith((".", "!", "?", '"', "”", "’")) else 0.6
        if not following or (len(line) < share * full and not following[0].islower()):
            yield Block(" ".join(paragraph))
            paragraph = []
