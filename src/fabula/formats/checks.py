"""Whether a text can be analysed at all."""

import re
from collections.abc import Iterable, Iterator

from fabula.document import Document
from fabula.formats import limits
from fabula.formats.base import Notes
from fabula.formats.language import plainly_not_english

EMPTY = "the text is empty"
_VISIBLE = re.compile(r"[^\s\x00\u200b\ufeff]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def fault(text: str) -> str | None:
    """Why a text has to be left out, if it has."""
    if not _VISIBLE.search(text):
        return EMPTY
    if len(text) > limits.DOCUMENT_CHARACTERS:
        return limits.TOO_LONG
    opening = text[:2000].rstrip("\0")
    if len(_CONTROL.findall(opening)) > 2 + len(opening) // 20:
        return "it is binary data, not text; check the file, or save it as UTF-8"
    if plainly_not_english(text):
        return "the text is not in English, the only language that fabula reads; translate it"
    return None


def usable(documents: Iterable[Document], notes: Notes) -> Iterator[Document]:
    """The documents without a fault. The others are noted."""
    for document in documents:
        if cause := fault(document.text):
            notes.left_out.append((document.source or document.id, cause))
        else:
            yield document
