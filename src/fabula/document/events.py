"""What happens in a text, when, and what leads to what."""

from typing import Literal

from msgspec import Struct

from fabula.document.tokens import Span

Slot = Literal["SUBJ", "OBJ", "PREP"]
Modality = Literal["ACTUAL", "UNCERTAIN", "HYPOTHETICAL", "GENERIC"]
Tense = Literal["past perfect", "past", "perfect", "present", "future"]
Cue = Literal["after", "before", "reason", "and"]


class Participant(Struct, gc=False):
    """An entity in a slot of an event."""

    slot: Slot
    entity: int  # index into the document's entities
    head: int | None = None  # offset of the head word of the mention that fills the slot
    preposition: str | None = None


class Filler(Span):
    """A phrase in a slot of an event that has no verb: "Gray" in "the shooting of Gray"."""

    slot: Slot
    head: int  # offset of its head word
    preposition: str | None = None


class Context(Struct, kw_only=True):
    """What stands around an event. Terms are names in lower case, and lemmas."""

    head: int  # offset of the trigger's head word
    lemma: str  # of that word
    relation: str  # of that word to its governor
    helper: str  # its article, possessive or auxiliary
    preamble: bool  # it sets the scene before the main verb: "The firm, which makes lifts, ..."
    same_as: int | None  # offset of a verb that only says it happened: "the quake struck"
    slots: list[list[str]]  # the terms of its subject, its object and its other arguments
    near: list[str]
    numbers: list[str]
    calendar: list[str]
    named: list[list[str]]  # the names in its subject, its object and its possessive
    participants: list[str]  # as they are written
    places: list[str]


class Factuality(Struct, gc=False):
    """Whether an event happened, by the event model. The story layers go by this."""

    modality: Modality
    score: float  # the probability that the text gives it as a fact


class Event(Span):
    """A mention of something that happens or holds. The span is its trigger word or words."""

    lemma: str = ""  # with its particle: "take over"
    participants: list[Participant] = []
    spoken: bool = False  # inside a quote, as opposed to narrated
    parts: list[Span] = []  # the pieces, only where the trigger is discontinuous
    label: str | None = None  # the source's own class, such as OCCURRENCE
    negated: bool = False
    instance: str | None = None  # shared by the mentions of one event, across documents too
    climax: bool = False
    # The layer "triggers" fits the verbs' events to storylines and leaves them as they were.
    added: bool = False  # told by a noun or an adjective, and so no event for schemas or tales
    minor: bool = False  # a verb that tells of nothing in the story, and no event for storylines
    whole: Span | None = None  # the trigger, where it is more than the verb: "opened fire"
    fillers: list[Filler] = []
    modality: Modality | None = None
    vector: bytes = b""  # which event it tells of, and then what its word means, in signed bytes
    subordinated: bool = False  # only said, wished, promised or threatened
    time: int | None = None  # index into the document's times: the date that its own clause gives
    context: Context | None = None
    factuality: Factuality | None = None

    @property
    def happened(self) -> bool:
        """Whether the text states it as a fact: not negated, doubted, planned or foreseen."""
        return not self.negated and self.modality in ("ACTUAL", None)

    @property
    def stance(self) -> Modality | None:
        """Its modality by the event model, if that has read it, and else by the rules."""
        return self.factuality.modality if self.factuality else self.modality

    @property
    def trigger(self) -> Span:
        """All the words that tell of the event."""
        return self.whole or Span(self.start, self.end)


class Earlier(Struct, gc=False):
    """An event that its sentence puts before another, and the kind of word that does so."""

    event: int  # the offset at which it starts
    cue: Cue


class Timing(Struct, gc=False):
    """What its own sentence says of when an event of a verb or a nominal happened."""

    event: int  # the offset at which it starts
    tense: Tense | None = None
    step: int = 0  # 1 if it is said to be "later" than what was just told, and -1 if "earlier"
    aside: bool = False  # told as background, as a relative clause is
    spoken: bool = False
    date: str | None = None  # TIMEX3, with X for what a text with no date leaves unknown
    distant: bool = False  # that date is no day or week near the time of writing
    after: list[Earlier] = []


def weakest(*events: Event) -> Modality:
    """The modality of a link, which is no surer than its ends."""
    order: tuple[Modality, ...] = ("HYPOTHETICAL", "GENERIC", "UNCERTAIN", "ACTUAL")
    return min((event.stance or "ACTUAL" for event in events), key=order.index)


class Sense(Span):
    """The meaning of a word or a multiword expression."""

    synset: str  # WordNet 3.0 offset and part of speech: "02078294-v"
    lemma: str  # "bring back"
    parts: list[Span] = []  # the pieces, only where the expression is discontinuous


class Argument(Struct, gc=False):
    """A semantic role and its filler. One that the sentence leaves out has no spans."""

    label: str  # PropBank's: ARG0, ARGM-LOC
    spans: list[Span] = []
    entity: int | None = None  # index into the document's entities


class Frame(Span):
    """A predicate with its semantic roles. The span is the predicate's word."""

    name: str  # PropBank's: "go.02"
    arguments: list[Argument] = []
    events: list[int] = []  # indexes of the events that it describes


class Time(Struct, gc=False):
    """A time expression. An implicit one, such as most creation times, has no offsets."""

    start: int | None = None
    end: int | None = None
    value: str | None = None  # TIMEX3
    label: str | None = None  # DATE, TIME, DURATION or SET
    creation: bool = False  # the time at which the document was written


class Node(Struct, gc=False):
    """One end of a time link: an index into the document's events or times."""

    layer: Literal["events", "times"]
    index: int


class TimeLink(Struct, gc=False):
    """Reads "source RELATION target"."""

    source: Node
    target: Node
    relation: str
    kind: Literal["TEMPORAL", "ASPECTUAL", "SUBORDINATING"] = "TEMPORAL"
    modality: Modality | None = None
    score: float | None = None  # a model's probability; an annotated link has none


class PlotLink(Struct, gc=False):
    """One event leads to another, whichever way round the source file writes it."""

    cause: int  # indexes into the document's events
    effect: int
    label: Literal["PRECONDITION", "FALLING_ACTION"]
    modality: Modality | None = None
    score: float | None = None  # a model's probability; an annotated link has none
    stated: float | None = None  # and that of the stricter claim: the text gives it as a cause
