"""Who and what a text is about: names, coreference and quoted speech."""

from msgspec import Struct

from fabula.document.tokens import Span

FALLBACK_TYPE = "THING"  # of an entity of which nothing more is known


class Name(Span):
    """A named entity, with its class in capitals: PERSON, ORGANIZATION, LOCATION, DATE, ..."""

    label: str


class Mention(Span):
    """A phrase that refers to an entity."""

    # Offset of the head word. A reader with no syntax leaves it out, and annotation supplies it.
    head: int | None = None
    parts: list[Span] = []  # the pieces, only where the mention is discontinuous
    label: str | None = None  # the source's own class, such as ECB+'s HUMAN_PART_PER


class Entity(Struct, gc=False):
    """The mentions, in text order, that refer to one thing."""

    mentions: list[Mention]
    # The commonest head noun in lower case, or else a class in capitals such as PERSON.
    type: str | None = None
    name: str | None = None  # what the source calls it
    instance: str | None = None  # shared by the entities of other documents that are the same
    added: bool = False  # a participant that the source's own entities did not cover
    animate: bool | None = None


class Membership(Struct, gc=False):
    """One entity belongs to another, as the eldest son does to the three brothers."""

    group: int  # indexes into the document's entities
    member: int


class Quote(Span):
    """Direct speech, with its quotation marks. Speech over several paragraphs is one quote."""

    speaker: int | None = None  # offset of the head word of a mention of the speaker
