"""Shared by the writers of one XML file for each document."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import msgspec

from fabula.document import (
    GOLD,
    Document,
    Event,
    Factuality,
    Filler,
    Layer,
    Modality,
    PlotLink,
    Span,
    TimeLink,
)
from fabula.document.validation import is_date
from fabula.errors import InputError
from fabula.formats.safexml import Element

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DEVICES = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")  # no file on Windows has such a name
_LONGEST_NAME = 100

Spelling = Callable[[str | None], str]


class _Trigger(msgspec.Struct, omit_defaults=True):
    """The fields of an event that the layer "triggers" sets."""

    minor: bool = False
    added: bool = False
    spoken: bool = False
    whole: Span | None = None
    fillers: list[Filler] = []
    factuality: Factuality | None = None


class Header(msgspec.Struct, omit_defaults=True):
    """What the format has no place for. Other tools pass over it: it is a `<?fabula ...?>`."""

    id: str
    title: str | None = None
    categories: list[str] = []
    date: str | None = None
    meta: dict[str, str] = {}
    salient: list[str] | None = None
    layers: list[Layer] = []  # tells "no events" from "events not looked for"
    size: int = 0  # tokens in CAT, characters in TimeML; if that changes, offsets are stale
    text: str | None = None  # TimeML: where it has characters that XML forbids
    spans: dict[str, list[Span]] = {}  # TimeML: the true pieces of what cannot be marked inline
    gaps: dict[str, str] = {}  # CAT: what precedes a token, if not a space; "" is the text's end
    originals: dict[str, str | None] = {}  # by id: words and labels that had to be respelt
    origins: dict[Layer, str] = {}  # of the layers that are not gold
    checksum: int = 0  # of the text, into which `triggers` point
    triggers: dict[str, _Trigger] = {}  # by the id of an event
    scores: dict[str, tuple[float | None, Modality | None]] = {}  # by the id of a link
    stated: dict[str, float] = {}  # likewise

    @classmethod
    def of(cls, document: Document, held: Iterable[Layer]) -> "Header":
        layers = [layer for layer in held if layer in document.layers]
        metadata = document.title, document.categories, document.date, document.meta
        header = cls(document.id, *metadata, document.salient, layers)
        header.origins = {x: document.layers[x] for x in layers if document.layers[x] != GOLD}
        header.checksum = _checksum(document.text)
        return header

    @classmethod
    def find(cls, root: Element) -> "Header":
        """The header of a file. One with no id stands for a file that we did not write."""
        for node in root.itersiblings():
            if node.target == "fabula":
                try:
                    header = msgspec.json.decode(node.text or "", type=cls)
                    if header.id and (header.date is None or is_date(header.date)):
                        return header
                except msgspec.DecodeError:
                    pass
                raise InputError("its <?fabula ...?> line is damaged; remove that line")
        return cls("")

    def fits(self, text: str) -> bool:
        """Whether the text is still the one into which the offsets point."""
        return self.checksum == _checksum(text)

    def respell(self, id: object, value: str | None, spell: Spelling) -> str:
        """A word or label as the format must have it. The original is kept."""
        if (spelt := spell(value)) != value:
            self.originals[str(id)] = value
        return spelt

    def original(self, id: str | None, spelt: str | None, spell: Spelling) -> str | None:
        """The inverse of `respell`, unless the user has since corrected the file."""
        if id in self.originals and spell(self.originals[id]) == spelt:
            return self.originals[id]
        return spelt

    def keep_event(self, id: object, event: Event) -> None:
        kept = _Trigger(event.minor, event.added, event.spoken, event.whole, event.fillers)
        kept.factuality = event.factuality
        if kept != _Trigger():
            self.triggers[str(id)] = kept

    def restore_event(self, id: str, event: Event, document: Document) -> None:
        """Offsets hold only while the text is the same, and the mark is where it was."""
        kept = self.triggers.get(id, _Trigger())
        event.minor, event.added, event.factuality = kept.minor, kept.added, kept.factuality
        event.spoken |= kept.spoken
        if (kept.whole or kept.fillers) and self.fits(document.text):
            whole, size = kept.whole, len(document.text)
            if whole and 0 <= whole.start <= event.start and event.end <= whole.end <= size:
                event.whole = whole
            event.fillers = [x for x in kept.fillers if 0 <= x.start < x.end <= size]

    def keep_link(self, id: object, link: TimeLink | PlotLink) -> None:
        if link.score is not None or link.modality:
            self.scores[str(id)] = link.score, link.modality
        if isinstance(link, PlotLink) and link.stated is not None:
            self.stated[str(id)] = link.stated

    def restore_link(self, id: str, link: TimeLink | PlotLink | None) -> None:
        if link:
            link.score, modality = self.scores.get(id, (None, None))
            link.modality = link.modality or modality
        if isinstance(link, PlotLink):
            link.stated = self.stated.get(id)

    def restore(self, document: Document, held: Iterable[Layer]) -> None:
        if not self.id:
            return
        document.id, document.title, document.date = self.id, self.title, self.date
        document.categories, document.meta = self.categories, self.meta
        document.salient = self.salient
        document.layers |= {x: self.origins.get(x, GOLD) for x in held if x in self.layers}


@lru_cache(maxsize=1)
def _checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def legal(text: str) -> str:
    """The text, at the same length, without the control characters that XML forbids."""
    return _ILLEGAL.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def add(parent: Element, tag: str, **attributes: object) -> Element:
    """Append an element with those of the attributes that have a value."""
    values = {name: legal(str(value)) for name, value in attributes.items() if value is not None}
    element = parent.makeelement(tag, values)
    parent.append(element)
    return element


def write_folder(
    documents: Iterable[Document],
    folder: Path,
    extension: str,
    build: Callable[[Document], tuple[Element, Header]],
) -> None:
    from lxml import etree

    folder.mkdir(parents=True, exist_ok=True)
    taken: set[str] = set()
    for document in documents:
        root, header = build(document)
        # JSON in ASCII has no character that XML forbids, and with ">" escaped it cannot end early.
        payload = json.dumps(msgspec.to_builtins(header), separators=(",", ":"))
        # It goes last, since a format is recognised by the opening of the file.
        root.addnext(etree.ProcessingInstruction("fabula", payload.replace(">", r"\u003e")))
        data = etree.tostring(root.getroottree(), encoding="UTF-8", xml_declaration=True)
        (folder / (_file_name(document.id, taken) + extension)).write_bytes(data + b"\n")


def _file_name(id: str, taken: set[str]) -> str:
    """The id if every system allows it as a name, else what is allowed of it and a hash."""
    name = re.sub(r"[^A-Za-z0-9_.-]+", "_", id)[:_LONGEST_NAME].strip("._-")
    if name != id or name.lower() in taken or _DEVICES.fullmatch(name.partition(".")[0]):
        name = (
            f"{name.replace('.', '_') or 'document'}-{hashlib.sha256(id.encode()).hexdigest()[:12]}"
        )
    if name.lower() in taken:
        raise InputError(f'two documents have the id "{id}"; give each its own')
    taken.add(name.lower())
    return name
