"""The tables of `fabula storyline`. Each row opens with the id of its story."""

from collections.abc import Callable, Iterator
from typing import Any

from fabula.patterns.stories.result import PatternedSet
from fabula.results import Table
from fabula.storylines.exports import difference
from fabula.storylines.result import Storyline

Rows = Iterator[tuple[Any, ...]]

COLUMNS = {
    "events": (
        *("event", "index", "date", "date_inferred", "label", "modality", "negated"),
        *("sources", "importance", "climax", "aside", "confirmed"),
    ),
    "chronology": (
        *("story_title", "event", "date", "basis", "hedged", "text", "climax", "episode"),
        *("confidence", "sources", "document", "start", "end", "headline", "outlet", "published"),
        *("url", "disagreements", "confirmed", "climax_confirmed"),
    ),
    "links": (
        *("cause", "effect", "cause_label", "effect_label", "label"),
        *("probability", "support", "sources", "modality", "document", "sentence", "confirmed"),
        "stated",
    ),
    "mentions": ("event", "document", "start", "end", "text", "modality", "negated", "sentence"),
    "documents": ("story_title", "document", "title", "date", "outlet", "url", "confirmed"),
    "problems": ("kind", "events", "documents"),
    "patterns": (
        *("story_title", "nearest", "pattern", "pattern_name", "pattern_stories"),
        *("step", "words", "part", "step_stories"),
        *("status", "sources", "events", "label", "document", "sentence"),
    ),
}


def table(name: str, data: PatternedSet) -> Table:
    if name == "patterns":
        return Table(("story", *COLUMNS[name]), _patterns(data))
    rows = ((story.id, *row) for story in data.storylines for row in _ROWS[name](story))
    return Table(("story", *COLUMNS[name]), rows)


def _events(story: Storyline) -> Rows:
    signed = {entry.event: entry.confirmed for entry in story.chronology}
    for e in story.events:
        told = e.id, e.index, e.date, e.date_inferred, e.label, e.modality, e.negated
        yield *told, e.sources, e.importance, e.id in story.climax, e.aside, signed.get(e.id)


def _chronology(story: Storyline) -> Rows:
    sources = {source.id: source for source in story.sources}
    episodes = {id: n for n, episode in enumerate(story.episodes, 1) for id in episode.events}
    for entry in story.chronology:
        span, source = entry.span, sources[entry.span.document]
        yield (
            *(story.title, entry.event, entry.date, entry.basis, entry.hedged, span.text),
            *(entry.event in story.climax, episodes.get(entry.event), entry.confidence),
            *(len(entry.sources), span.document, span.start, span.end),
            *(source.title, source.outlet, source.date, source.url),
            " ".join(
                f"{x.span.document} {difference(x)}: {x.span.text}" for x in entry.disagreements
            ),
            *(entry.confirmed, story.climax_confirmed if entry.event in story.climax else None),
        )


def _links(story: Storyline) -> Rows:
    labels = {event.id: event.label for event in story.events}
    for link in story.links:
        ends, best = (link.cause, link.effect), link.best
        strength = link.probability, round(link.support, 2), link.sources, " ".join(link.modalities)
        passage = " […] ".join(story.sentences[number].text for number in best.sentences)
        told = *ends, *(labels[end] for end in ends), link.label
        yield *told, *strength, best.document, passage, link.confirmed, link.stated


def _mentions(story: Storyline) -> Rows:
    for event in story.events:
        for m in event.mentions:
            sentence = story.sentences[m.sentence].text
            yield event.id, m.document, m.start, m.end, m.text, m.modality, m.negated, sentence


def _documents(story: Storyline) -> Rows:
    return (
        (story.title, x.id, x.title, x.date, x.outlet, x.url, x.confirmed) for x in story.sources
    )


def _problems(story: Storyline) -> Rows:
    return ((p.kind, " ".join(p.events), "; ".join(p.documents)) for p in story.problems)


_ROWS: dict[str, Callable[[Storyline], Rows]] = {
    "events": _events,
    "chronology": _chronology,
    "links": _links,
    "mentions": _mentions,
    "documents": _documents,
    "problems": _problems,
}


def _patterns(data: PatternedSet) -> Rows:
    """A row for each step of each story in a pattern, whether it has the step or lacks it."""
    stories = {story.id: story for story in data.storylines}
    for pattern in data.patterns:
        for member in pattern.members:
            story, has = stories[member.story], {one.step: one for one in member.has}
            labels = {event.id: event.label for event in story.events}
            lead = story.id, story.title, member.nearest, pattern.id, pattern.name, pattern.stories
            for step in pattern.steps:
                row = *lead, step.id, ", ".join(step.words), step.part, step.stories
                if told := has.get(step.id):
                    first = told.mentions[0]
                    events = " ".join(told.events), labels[told.events[0]]
                    quote = first.document, story.sentences[first.sentence].text
                    yield *row, told.status, told.sources, *events, *quote
                else:
                    yield *row, "lacking", 0, None, None, None, None
