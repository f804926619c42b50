"""CAT XML, the format of ECB+ and the Event StoryLine Corpus (ESC)."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path, PurePosixPath

from fabula.document import GOLD, Document, Entity, Event, Mention, Node, PlotLink, Time
from fabula.errors import InputError
from fabula.formats import links, safexml
from fabula.formats.base import File, Notes, ReadOptions
from fabula.formats.cat_join import join
from fabula.formats.cat_writer import ENTITY_CLASSES, HELD, TIME_TAGS, UNCLASSED, build
from fabula.formats.safexml import Element
from fabula.formats.timex import repair_value
from fabula.formats.tokenized import detokenize, extent, in_text_order, lay_out
from fabula.formats.xmlexport import Header, legal, write_folder

_TIME_LABELS = {tag: label for label, tag in TIME_TAGS.items()}
_EVENT = re.compile(r"(NEG_)?ACTION_(.+)")


def recognises(file: File) -> bool:
    return safexml.opens_with(file, r"<Document\b[^>]*(?:\bdoc_name=|>\s*<token\b)")


def read(file: File, options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """The document of one file. Its id is the stem of the file's name."""
    yield _read(file, notes)


def read_all(files: Iterable[File], options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """The documents of many files, with ECB+'s coreference joined to ESC's file of the same stem.

    Several versions of a document come out under one id.
    """
    by_stem: defaultdict[str, dict[bytes, File]] = defaultdict(dict)
    for file in sorted(files, key=lambda file: (file.id.count("/"), file.id, file.name)):
        if by_stem[_stem(file)].setdefault(file.data, file) is not file:
            notes.flaws["identical copy of a CAT file"] += 1
    for stem, namesakes in sorted(by_stem.items()):
        by_text: defaultdict[str, list[Document]] = defaultdict(list)
        paths = {}
        for file in namesakes.values():
            try:
                document = _read(file, notes)
            except InputError as error:
                notes.left_out.append((file.name, str(error)))
                continue
            by_text[document.text].append(document)
            paths[document.source] = file.id.removesuffix(".xml")
        for versions in by_text.values():
            for document in join(versions, notes):
                if len(by_text) > 1 and document.id == stem:  # only the name is the same
                    document.id = paths[document.source]
                yield document


def write(documents: Iterable[Document], path: Path) -> None:
    """Write a folder with a file for each document."""
    write_folder(documents, path, ".xml", build)


def _stem(file: File) -> str:
    return PurePosixPath(file.id).name.removesuffix(".xml") or file.id  # ESC's end in .xml.xml


def _read(file: File, notes: Notes) -> Document:
    root = safexml.parse_as(file, "Document", "CAT XML")
    header = Header.find(root)
    document = file.document("", _stem(file))
    indexes = _add_tokens(document, root, header, notes)
    markables: dict[str, Element] = {}
    for markable in root.iterfind("Markables/*"):
        if markables.setdefault(markable.get("m_id"), markable) is not markable:
            notes.flaws["markable with the id of another"] += 1
    relations = root.findall("Relations/*")
    nodes = _add_markables(document, markables, relations, indexes, notes)
    _add_links(document, relations, nodes, notes)
    links.mark_gold(document)
    if header:
        header.restore(document, HELD)
    elif root.find("Markables/*[@climaxEvent]") is not None:
        document.layers["plot_links"] = GOLD  # in ESC's scheme, where a text may have none
    has_chains = not header and any(relation.tag.endswith("_DOC_COREF") for relation in relations)
    if document.events and (has_chains or any(event.instance for event in document.events)):
        document.layers["instances"] = GOLD
    return document


def _add_tokens(
    document: Document, root: Element, header: Header | None, notes: Notes
) -> dict[str, int]:
    """Returns the index of each token by its id."""
    tokens = [
        (token.get("sentence"), token.get("t_id"), (token.text or "").strip())
        for token in root.iterchildren("token")
    ]
    kept = [token for token in tokens if token[2]]
    if len(kept) < len(tokens):
        notes.flaws["blank token"] += len(tokens) - len(kept)
    indexes = {id: index for index, (_, id, _) in enumerate(kept)}
    if not kept or len(indexes) < len(kept):
        raise InputError("it needs <token> elements, each with its own t_id, to be CAT XML")
    sentences = [[word for _, _, word in group] for _, group in groupby(kept, lambda t: t[0])]
    if not header or not _restore_text(document, sentences, header):
        if header:
            notes.flaws["export whose words were changed, so its spacing is lost"] += 1
        lay_out(document, sentences, detokenize(sentences))
    return indexes


def _restore_text(document: Document, sentences: list[list[str]], header: Header) -> bool:
    """Lay the words out as in the text that we exported, if they still spell it."""
    text, starts = header.text or "", header.starts
    words = [word for words in sentences for word in words]
    if len(starts) != len(words):
        return False
    ends = [start + len(word) for start, word in zip(starts, words, strict=True)]
    lay_out(document, sentences, (text[a:b] for a, b in zip([0, *ends], starts, strict=False)))
    if document.tokens.start != starts or not legal(text).startswith(legal(document.text)):
        return False
    document.text = text
    return True


def _add_markables(
    document: Document,
    markables: dict[str, Element],
    relations: list[Element],
    indexes: dict[str, int],
    notes: Notes,
) -> dict[str, Node]:
    """Returns the place of each event and time by its id."""
    chains = _chains(markables, relations, notes)
    linked = {_end(r, end) for r in relations if r.tag == "TLINK" for end in ("source", "target")}
    events: dict[str, Event] = {}
    times: dict[str, Time] = {}
    entities: dict[tuple[bool, str], Entity] = {}
    for id, markable in markables.items():
        tag = markable.tag
        anchors = [indexes.get(anchor.get("t_id")) for anchor in markable]
        found = [index for index in anchors if index is not None]
        if len(found) < len(anchors):
            notes.flaws["markable on a blank or missing token"] += 1
        if tag.startswith("TIME"):
            value, creation = markable.get("value"), _is_set(markable, "DCT")
            if found or value or creation or id in linked or markable.get("TAG_DESCRIPTOR") is None:
                value = repair_value(value, notes)
                times[id] = time = Time(value=value, label=_TIME_LABELS.get(tag), creation=creation)
                if found:
                    time.start, time.end, _ = extent(document.tokens, found)
            continue
        if not found:  # an instance, which only a chain ties to the text
            continue
        start, end, parts = extent(document.tokens, found)
        chain = chains.get(id)
        target = markables[chain] if chain else None
        shared = None if target is None else target.get("instance_id") or None
        if event := _EVENT.fullmatch(tag):
            events[id] = Event(start, end, parts=parts, label=event[2], negated=bool(event[1]))
            events[id].climax = _is_set(markable, "climaxEvent")
            events[id].instance = shared or (chain and f"{document.id}#{chain}")
        elif tag.startswith(ENTITY_CLASSES) or tag == UNCLASSED:
            name = None if target is None else target.get("TAG_DESCRIPTOR") or None
            key = bool(shared), shared or chain or id
            entity = entities.setdefault(key, Entity([], name=name, instance=shared))
            entity.mentions.append(
                Mention(start, end, None, parts, None if tag == UNCLASSED else tag)
            )
        else:
            notes.flaws["markable of a kind that is not read"] += 1
    document.entities = in_text_order(entities.values())
    return links.add_nodes(document, events, times)


def _chains(
    markables: dict[str, Element], relations: list[Element], notes: Notes
) -> dict[str, str]:
    """The id of the instance markable for each mention that is in a chain."""
    chains = {}
    for relation in relations:
        if relation.tag.endswith("_DOC_COREF"):
            target = _end(relation, "target")
            sources = [source.get("m_id") for source in relation.iterchildren("source")]
            if target in markables and sources:
                chains.update(dict.fromkeys(sources, target))
            else:
                notes.flaws["chain with no mention or no instance"] += 1
    return chains


def _add_links(
    document: Document, relations: list[Element], nodes: dict[str, Node], notes: Notes
) -> None:
    time_links, plot_links = [], []
    for relation in relations:
        tag, label = relation.tag, relation.get("relType")
        if tag.endswith("_DOC_COREF"):
            continue
        source, target = nodes.get(_end(relation, "source")), nodes.get(_end(relation, "target"))
        if tag in links.KINDS:
            modality = relation.get("contextualModality")
            time_links.append(links.time_link(tag, source, target, label, notes, modality))
        elif tag != "PLOT_LINK":
            notes.flaws["relation of a kind that is not read"] += 1
        elif label not in ("PRECONDITION", "FALLING_ACTION"):
            notes.flaws["plot link with no label"] += 1
        elif (
            not (source and target and source.layer == target.layer == "events") or source == target
        ):
            notes.flaws["plot link that is not between two events"] += 1
        else:
            # In ESC the source of a FALLING_ACTION is the effect, unlike in the paper.
            cause, effect = (source, target) if label == "PRECONDITION" else (target, source)
            plot_links.append(PlotLink(cause.index, effect.index, label))
    document.time_links = links.distinct(time_links, notes)
    document.plot_links = links.distinct(plot_links, notes)


def _end(relation: Element, tag: str) -> str:
    end = next(relation.iterchildren(tag), None)
    return "" if end is None else end.get("m_id", "")


def _is_set(markable: Element, flag: str) -> bool:
    return markable.get(flag, "").upper() == "TRUE"
