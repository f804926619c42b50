"""The elements of CAT XML for a document, in the conventions of ECB+ and ESC."""

from collections.abc import Iterable
from itertools import count

from fabula.document import Document, Entity, Event, Layer, Mention
from fabula.formats import links
from fabula.formats.safexml import Element
from fabula.formats.tokenized import covered, sentence_ranges
from fabula.formats.xmlexport import Header, add, legal

HELD: tuple[Layer, ...] = ("entities", "events", "instances", "times", "time_links", "plot_links")
TIME_TAGS = {
    "DATE": "TIME_DATE",
    "TIME": "TIME_OF_THE_DAY",
    "DURATION": "TIME_DURATION",
    "SET": "TIME_REPETITION",
}
ENTITY_CLASSES = ("HUMAN_PART", "NON_HUMAN_PART", "LOC_")
UNCLASSED = "ENTITY_MENTION"  # NewsReader's tag, for a mention that has none of ECB+'s classes
_EVENT_CLASSES = ("STATE", "REPORTING", "ASPECTUAL", "CAUSATIVE", "PERCEPTION", "GENERIC")


def build(document: Document) -> tuple[Element, Header]:
    from lxml import etree

    header = Header.of(document, HELD)
    header.text = document.text
    root = etree.Element("Document", doc_name=legal(f"{document.id}.xml"))
    tokens, words = document.tokens, document.words()
    for number, sentence in enumerate(sentence_ranges(document, "CAT XML")):
        for place, index in enumerate(sentence):
            add(root, "token", t_id=index + 1, sentence=number, number=place).text = legal(
                words[index]
            )
            if words[index].strip():  # a token of white space does not survive in XML
                header.starts.append(tokens.start[index])
    markables, relations = add(root, "Markables"), add(root, "Relations")
    markable_ids, relation_ids = count(1), count(1)

    def mark(tag: str, indexes: Iterable[int] = (), **attributes: object) -> int:
        id = next(markable_ids)
        markable = add(markables, tag, m_id=id, **attributes)
        for index in indexes:
            add(markable, "token_anchor", t_id=index + 1)
        return id

    def relate(tag: str, sources: list[int], target: int, **attributes: object) -> None:
        relation = add(relations, tag, r_id=next(relation_ids), **attributes)
        for source in sources:
            add(relation, "source", m_id=source)
        add(relation, "target", m_id=target)

    def chain(tag: str, mentions: list[int], name: str | None, instance: str | None) -> None:
        target = mark(tag, TAG_DESCRIPTOR=name or "", instance_id=instance)
        relate(
            "CROSS_DOC_COREF" if instance else "INTRA_DOC_COREF", mentions, target, note=instance
        )

    ids: dict[str, list[int]] = {"events": [], "times": []}
    instances: dict[str, tuple[str, list[int]]] = {}
    for event in document.events:
        id = mark(_event_tag(event), covered(tokens, event), climaxEvent=_flag(event.climax))
        ids["events"].append(id)
        if event.instance:
            instances.setdefault(event.instance, (_event_tag(event), []))[1].append(id)
    for time in document.times:
        indexes = (
            () if time.start is None or time.end is None else tokens.within(time.start, time.end)
        )
        tag = TIME_TAGS.get(time.label or "", "TIME_DATE")
        ids["times"].append(mark(tag, indexes, value=time.value or "", DCT=_flag(time.creation)))
    for entity in document.entities:
        if not entity.added:
            mentions = [mark(_mention_tag(m), covered(tokens, m)) for m in entity.mentions]
            if _needs_chain(entity):
                chain(_mention_tag(entity.mentions[0]), mentions, entity.name, entity.instance)
    for instance, (tag, mentions) in instances.items():
        chain(tag, mentions, None, instance)

    for link in document.time_links:
        source, target = (ids[node.layer][node.index] for node in (link.source, link.target))
        modality = link.modality and link.modality[:3]
        relate(
            links.TAGS[link.kind],
            [source],
            target,
            relType=link.relation,
            contextualModality=modality,
        )
    for plot_link in document.plot_links:
        source, target = ids["events"][plot_link.cause], ids["events"][plot_link.effect]
        if plot_link.label == "FALLING_ACTION":
            source, target = target, source
        relate("PLOT_LINK", [source], target, relType=plot_link.label)
    etree.indent(root)
    return root, header


def _event_tag(event: Event) -> str:
    label = event.label if event.label in _EVENT_CLASSES else "OCCURRENCE"
    return f"{'NEG_' if event.negated else ''}ACTION_{label}"


def _mention_tag(mention: Mention) -> str:
    label = mention.label or ""
    known = label.startswith(ENTITY_CLASSES) and label.isascii() and label.isidentifier()
    return label if known else UNCLASSED


def _needs_chain(entity: Entity) -> bool:
    return len(entity.mentions) > 1 or bool(entity.name or entity.instance)


def _flag(value: bool) -> str:
    return "TRUE" if value else "FALSE"
