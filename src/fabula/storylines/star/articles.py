"""What the StaR scheme needs of a document."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from sys import intern
from typing import NamedTuple

from msgspec.structs import replace

from fabula.document import Context, Document, Event, Modality, Period, PlotLink, Span, period
from fabula.document.headline import headline
from fabula.lexicon.lists import word_set
from fabula.lexicon.terms import terms
from fabula.storylines.covers import Cover, cover
from fabula.storylines.relations import Relation, in_scheme

SURE = 0.5  # a predicted anchor below this helps to place an event, but gives it no date
_ASIDES = {"REPORTING", "ASPECTUAL", "CAUSATIVE", "PERCEPTION", "GENERIC"}
_PAGE_WORDS = word_set("storylines/events", "page")


class Anchor(NamedTuple):
    """A link between an event and a time."""

    relation: Relation  # "time RELATION event"; AFTER marks an event that is past at that time
    period: Period | None
    modality: Modality | None
    score: float | None
    stated: bool  # annotated, or said in so many words; otherwise inferred from the context


class Order(NamedTuple):
    """A temporal link between two mentions of an article."""

    source: int
    relation: Relation
    target: int
    modality: Modality | None
    score: float | None


@dataclass(slots=True)
class Mention:
    span: Span
    head: int  # token
    sentence: int
    word: str  # the head, in lower case
    tag: str
    event: Event
    context: Context
    anchors: list[Anchor] = field(default_factory=list)

    @property
    def lemma(self) -> str:
        return self.context.lemma

    @property
    def aside(self) -> bool:
        """Whether it only frames other events, as "said", "began" and "caused" do."""
        return self.event.label in _ASIDES or self.word in _PAGE_WORDS


@dataclass(slots=True)
class Article(Cover):
    text: str
    headline: int | None  # the sentence that stands as a headline in the text itself
    has_instances: bool
    sentences: list[Span]
    sentence_terms: list[tuple[str, ...]]
    mentions: list[Mention]
    orders: list[Order]
    plot_links: list[PlotLink]  # between mentions

    def opens_with(self, mention: Mention) -> bool:
        """Whether a mention is in the headline or in the first sentence that tells of an event."""
        told = (m.sentence for m in self.mentions if m.sentence != self.headline and not m.aside)
        return mention.sentence <= next(told, 0)

    def is_news(self, mention: Mention) -> bool:
        """Whether a mention is a main verb of the opening."""
        main = mention.context.relation in ("root", "conj", "ccomp") and mention.tag.startswith(
            "VB"
        )
        return main and not mention.aside and self.opens_with(mention)


def title_words(article: Article) -> set[str]:
    return set(re.findall(r"\w+", (article.source.title or "").lower()))


def read_article(document: Document) -> Article:
    found, tokens = terms(document), document.tokens
    starts = [sentence.start for sentence in document.sentences]

    def sentence(offset: int) -> int:
        return max(bisect_right(starts, offset) - 1, 0)

    by_sentence: list[list[str]] = [[] for _ in starts]
    for term in found:
        by_sentence[sentence(tokens.start[term.token])].append(intern(term.word))
    mentions: dict[int, Mention] = {}
    for number, event in enumerate(document.events):
        if context := event.context:
            head = tokens.at(context.head)
            word = intern(document.text[tokens.start[head] : tokens.end[head]].lower())
            where = event.trigger, head, sentence(context.head)
            judged = replace(event, modality=event.stance)
            mentions[number] = Mention(*where, word, tokens.tag[head], judged, context)
    places = {number: place for place, number in enumerate(mentions)}
    return Article(
        *cover(document, found),
        document.text,
        headline(document),
        "instances" in document.layers,
        document.sentences,
        [tuple(words) for words in by_sentence],
        list(mentions.values()),
        _time_links(document, mentions, places),
        [
            PlotLink(places[k.cause], places[k.effect], k.label, k.modality, k.score, k.stated)
            for k in document.plot_links
            if k.cause in places and k.effect in places
            if k.score is None
            or not _are_one(mentions[k.cause].context, mentions[k.effect].context)
        ],
    )


def _are_one(one: Context, other: Context) -> bool:
    """In "an explosion occurred", both words tell of one thing, and neither is the cause."""
    return one.same_as == other.head or other.same_as == one.head


def _time_links(
    document: Document, mentions: dict[int, Mention], places: dict[int, int]
) -> list[Order]:
    """Give the mentions their anchors, and return the links among them."""
    orders = []
    for link in document.time_links:
        if not (found := in_scheme(link)):
            continue
        source, relation, target = found
        if source.layer == target.layer:
            if source.layer == "events" and source.index in places and target.index in places:
                ends = places[source.index], places[target.index]
                orders.append(Order(ends[0], relation, ends[1], link.modality, link.score))
            continue
        time, event = (source, target) if source.layer == "times" else (target, source)
        if event is source:
            relation = _SEEN_FROM_TIME.get(relation, relation)
        if event.index in mentions:
            mention, when = mentions[event.index], document.times[time.index]
            stated = link.score is None or (link.score >= SURE and mention.event.time == time.index)
            score = link.score
            # The day of a trial is not the crime's.
            if score and mention.event.modality == "UNCERTAIN" and not stated:
                score = min(score, SURE / 2)
            mention.anchors.append(
                Anchor(relation, period(when.value), link.modality, score, stated)
            )
    return orders


_SEEN_FROM_TIME: dict[Relation, Relation] = {
    "BEFORE": "AFTER",
    "BEFORE_OVERLAP": "OVERLAP",
    "INCLUDES": "OVERLAP",
}
