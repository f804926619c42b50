"""The columns of the CoNLL-2012 shared task, as in OntoNotes and LitBank."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from fabula.document import GOLD, Document, Entity, Mention, Name
from fabula.errors import InputError
from fabula.formats.base import File, Notes, ReadOptions
from fabula.formats.tokenized import (
    PENN_ESCAPES,
    detokenize,
    in_text_order,
    lay_out,
    name_class,
    split_lines,
)

WORD, TAG, NAME = 3, 4, 10  # columns; coreference is the last
_BEGIN = re.compile(r"#\s*begin document\s*\(?(.*?)\)?(?:;\s*part\s+(\d{1,9}))?\s*$")
_BRACKET = re.compile(r"(\(?)([^()|]+)(\)?)")
_BLANK = ("_", "-", "")

Sentences = list[list[list[str]]]


def recognises(file: File) -> bool:
    return re.match(r"\s*#\s*begin document", file.head()) is not None


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """One document for each part, since no chain reaches from one part into the next."""
    parts = list(_parts(file.text(), notes))
    if not parts:
        raise InputError('it has no words after a "#begin document" line, so it is not CoNLL-2012')
    counts = Counter(name for name, _, _ in parts)
    for name, part, sentences in parts:
        id = name or file.id
        document = file.document("", f"{id}-part{part}" if part or counts[name] > 1 else id)
        words = [[PENN_ESCAPES.get(row[WORD], row[WORD]) for row in rows] for rows in sentences]
        lay_out(document, words, detokenize(words))
        rows = [row for rows in sentences for row in rows]
        if all(len(row) > TAG + 1 and row[TAG] not in _BLANK for row in rows):
            document.tokens.tag = [row[TAG] for row in rows]
            document.layers["tags"] = GOLD
        if all(len(row) > NAME + 1 and row[NAME] not in _BLANK for row in rows):
            _add_names(document, [row[NAME] for row in rows], notes)
        _add_entities(document, [row[-1] if len(row) > WORD + 1 else "" for row in rows], notes)
        yield document


def _parts(text: str, notes: Notes) -> Iterator[tuple[str, int, Sentences]]:
    name, part = None, 0
    sentences: Sentences = [[]]
    for number, line in enumerate([*split_lines(text), "#begin document"], 1):
        begin = _BEGIN.match(line) if line.startswith("#") else None
        if begin or re.match(r"#\s*end document", line):
            if name is not None and sentences[0]:
                if begin:
                    notes.flaws['CoNLL-2012 document with no "#end document" line'] += 1
                yield name, part, [rows for rows in sentences if rows]
            name, part = (begin[1], int(begin[2] or 0)) if begin else (None, 0)
            sentences = [[]]
        elif not line.strip():
            if sentences[-1]:
                sentences.append([])
        elif not line.startswith("#"):
            row = line.split()
            if name is None or len(row) <= WORD:
                raise InputError(
                    f"line {number} is not a CoNLL-2012 row (document, part, number, word, ...) "
                    'between "#begin document" and "#end document"; correct it'
                )
            sentences[-1].append(row)


def _add_names(document: Document, cells: list[str], notes: Notes) -> None:
    tokens = document.tokens
    label, start = None, 0
    for index, cell in enumerate(cells):
        if cell.startswith("("):
            if label:
                notes.flaws["name with an unmatched bracket"] += 1
            label, start = cell.strip("(*)"), tokens.start[index]
        if cell.endswith(")"):
            if label:
                document.names.append(Name(start, tokens.end[index], name_class(label)))
            else:
                notes.flaws["name with an unmatched bracket"] += 1
            label = None
    document.layers["names"] = GOLD


def _add_entities(document: Document, cells: list[str], notes: Notes) -> None:
    tokens = document.tokens
    opened: defaultdict[str, list[int]] = defaultdict(list)
    mentions: defaultdict[str, list[Mention]] = defaultdict(list)
    unmatched = 0
    for index, cell in enumerate(cells):
        if "*" in cell or cell in _BLANK:  # a star belongs to a column of trees or roles
            continue
        for opens, chain, closes in _BRACKET.findall(cell):
            if opens:
                opened[chain].append(tokens.start[index])
            if closes and opened[chain]:
                mentions[chain].append(Mention(opened[chain].pop(), tokens.end[index]))
            elif closes:
                unmatched += 1
    if unmatched := unmatched + sum(map(len, opened.values())):
        notes.flaws["mention with an unmatched bracket"] += unmatched
    if mentions:  # a blank column is what a file awaiting coreference looks like
        document.entities = in_text_order(map(Entity, mentions.values()))
        document.layers["entities"] = GOLD
