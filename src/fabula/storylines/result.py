"""The content of the result.json of `fabula storyline`."""

from typing import Literal, get_args

from msgspec import Struct

from fabula.document import Modality
from fabula.errors import InputError
from fabula.results import Header
from fabula.storylines.relations import Relation

Grouping = Literal["find", "categories", "one"]
Ranking = Literal["prominence", "paper", "links", "mentions", "first"]
Label = Literal["PRECONDITION", "FALLING_ACTION"]

FIRM = 0.5
"""The support that a link needs to order events, and to be shown to a reader."""


class Settings(Struct, frozen=True):
    stories: Grouping = "find"
    climax: Ranking = "prominence"

    def __post_init__(self) -> None:
        for name, choices in (("stories", get_args(Grouping)), ("climax", get_args(Ranking))):
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}; got {value!r}")


class Passage(Struct, gc=False):
    document: str
    start: int
    end: int
    text: str


class Mention(Passage):
    sentence: int  # index into the storyline's sentences
    modality: Modality = "ACTUAL"
    negated: bool = False
    lemma: str = ""  # of its head, with any particle: "break out"
    verb: bool = False  # its head is one
    initial: bool = False  # it opens its sentence, so a capital makes no name of it


class Dating(Struct, gc=False):
    """A date, and the documents that give it."""

    date: str
    documents: list[str]
    hedged: list[str]  # those of them whose link to it is not ACTUAL


class Event(Struct, kw_only=True):
    """An instance: one thing that happened, however often it is told."""

    id: str
    label: str
    date: str | None  # TIMEX3: a day, a week, a month, a year, ...
    index: int  # its place on the timeline, shared by events of which none is known to come first
    sources: int  # documents that mention it
    importance: float  # 1 for the most important event of the story
    plot_links: int  # the paper's climax score
    anchored: bool  # some mention is linked to a time
    aside: bool  # it only frames other events, as "said" and "began" do
    dates: list[Dating]  # every date that a source states, the best first; none if inferred
    participants: list[str]
    places: list[str]
    mentions: list[Mention]  # the one that gave the label comes first

    @property
    def modality(self) -> Modality:
        """That of the mention that gave the label."""
        return self.mentions[0].modality

    @property
    def negated(self) -> bool:
        return self.mentions[0].negated

    @property
    def date_inferred(self) -> bool:
        """Whether it has a date that no source states."""
        return self.date is not None and not self.dates


class Claim(Struct, gc=False):
    """One document's word for a link."""

    document: str
    label: str  # PRECONDITION or FALLING_ACTION; of a time link, its relation
    modality: Modality
    score: float | None  # a model's probability; an annotated link has none
    sentences: list[int]  # indexes into the storyline's sentences


def support(claims: list[Claim]) -> float:
    """The documents behind a link, each counted as far as it is sure."""
    surest = sorted(claims, key=lambda claim: claim.score or 1)
    return sum({claim.document: claim.score or 1 for claim in surest}.values())


class Link(Struct):
    cause: str
    effect: str
    label: Label  # the one that most of its claims have
    claims: list[Claim]

    @property
    def sources(self) -> int:
        return len({claim.document for claim in self.claims})

    @property
    def support(self) -> float:
        return support(self.claims)

    @property
    def probability(self) -> float | None:
        """The highest that any article gives it. An annotated link has none."""
        scores = [claim.score for claim in self.claims if claim.score is not None]
        return max(scores) if len(scores) == len(self.claims) else None

    @property
    def modalities(self) -> list[Modality]:
        return sorted({claim.modality for claim in self.claims})


class TimeLink(Struct):
    source: str
    relation: Relation
    target: str
    claims: list[Claim]


class Action(Struct):
    """The events that lead to a climax and those that it leads to, the most important first."""

    climax: str
    rising: list[str]
    falling: list[str]


class Account(Struct):
    """The story in brief, around its first climax. Each part is in time order."""

    before: list[str] = []
    after: list[str] = []
    unplaced: list[str] = []  # important, but nothing says on which side of the climax


class Problem(Struct):
    """A breach of the scheme's rules."""

    kind: Literal[
        "no creation time",
        "unanchored events",
        "conflicting dates",
        "plot cycle",
        "time cycle",
        "order against dates",
        "link within one event",
    ]
    events: list[str] = []
    documents: list[str] = []


class Source(Struct):
    id: str
    title: str | None
    date: str | None


class Storyline(Struct, kw_only=True):
    id: str
    title: str
    documents: list[str]  # in order of date
    sources: list[Source]  # the same, with their headlines and dates
    climax: list[str]
    actions: list[Action]
    account: Account
    events: list[Event]  # in time order
    links: list[Link]
    time_links: list[TimeLink]
    problems: list[Problem]
    sentences: list[Passage]


class StorylineSet(Header, kw_only=True):
    analysis: str = "storyline"
    settings: Settings
    storylines: list[Storyline]  # those with the most documents first
