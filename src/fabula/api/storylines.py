"""Storylines from any source."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from fabula import results
from fabula.annotators.pipeline import STORY_LAYERS
from fabula.api.annotate import Location, corpus_for, provenance
from fabula.api.results import Analysis
from fabula.corpus.shards import write_file
from fabula.errors import InputError
from fabula.progress import Progress, silent
from fabula.report import storylines as report
from fabula.results import Table
from fabula.storylines import timeline
from fabula.storylines.build import build
from fabula.storylines.graphml import to_graphml
from fabula.storylines.result import Grouping, Ranking, Settings, Storyline, StorylineSet

GRAPH = "storylines.graphml"
PREVIEW = 10  # stories in a notebook's view

_COLUMNS = {
    "events": (
        *("event", "index", "date", "date_inferred", "label", "modality", "negated"),
        *("sources", "importance", "climax", "aside"),
    ),
    "links": (
        *("cause", "effect", "cause_label", "effect_label", "label"),
        *("probability", "support", "sources", "modality"),
    ),
    "mentions": ("event", "document", "start", "end", "text", "modality", "negated", "sentence"),
    "documents": ("story_title", "document", "title", "date"),
    "problems": ("kind", "events", "documents"),
}


class Storylines(Analysis[StorylineSet]):
    """The stories of a collection, those with the most documents first."""

    command = "storyline"
    table_names = tuple(_COLUMNS)

    @property
    def storylines(self) -> list[Storyline]:
        return self.data.storylines

    def select(self, *ids: str) -> "Storylines":
        """Only the stories with these ids, such as "s3", for a report or a graph of their own."""
        chosen = [self._story(id) for id in dict.fromkeys(ids)]
        count = sum(len(story.documents) for story in chosen)
        return Storylines(replace(self.data, storylines=chosen, documents=count, repeats=0))

    def closure(self, id: str) -> list[tuple[str, str]]:
        """All pairs of a story's events that its BEFORE links put in order, directly or not."""
        story = self._story(id)
        numbers = {event.id: number for number, event in enumerate(story.events)}
        edges = {
            (numbers[link.source], numbers[link.target]): float(len(link.claims))
            for link in story.time_links
            if link.relation == "BEFORE"
        }
        pairs = sorted(timeline.closure(timeline.acyclic(edges)))
        return [(story.events[a].id, story.events[b].id) for a, b in pairs]

    def to_graphml(self) -> str:
        """The events and plot links of all stories, as one directed graph."""
        return to_graphml(self.storylines)

    def to_html(self) -> str:
        return report.page(self.data)

    def save(self, folder: Location) -> Path:
        """Write result.json, report.html, storylines.graphml and a CSV file for each table."""
        self.check_folder(folder)
        path = super().save(folder)
        write_file(path / GRAPH, self.to_graphml().encode())
        return path

    @classmethod
    def check_folder(cls, folder: Location) -> None:
        results.check_folder(folder, cls.command, [GRAPH, *(f"{t}.csv" for t in cls.table_names)])

    def __repr__(self) -> str:
        return f"<{len(self.storylines):,} storylines in {self.data.documents:,} documents>"

    def _story(self, id: str) -> Storyline:
        for story in self.storylines:
            if story.id == id:
                return story
        raise InputError(f"there is no story {id!r}; the ids are in the column `story` of a table")

    def _preview(self) -> str:
        return report.page(self.data, PREVIEW)

    @classmethod
    def _kind(cls) -> type[StorylineSet]:
        return StorylineSet

    def _table(self, name: str) -> Table:
        rows = [(story.id, *row) for story in self.storylines for row in _rows(name, story)]
        return Table(("story", *_COLUMNS[name]), rows)


def build_storylines(
    source: Any,
    output: Location | None = None,
    *,
    stories: Grouping = "find",
    climax: Ranking = "prominence",
    seed: int = 0,
    progress: Progress = silent,
    **options: Any,
) -> Storylines:
    """Sort articles into stories, and give each its timeline, plot links and climax.

    The scheme is StaR (Caselli and Vossen, 2016).

    Args:
        source: Anything that `fabula.annotate` takes, or the corpus that it returns.
        output: A folder to save the result in, and to keep the annotated corpus for the next run.
        stories: "find" the stories, take the "categories" for stories, or read all as "one".
        climax: How to rank events: "prominence" in the articles, the "paper"'s count of plot
            links, all their "links", their "mentions", or how often each comes "first".
        seed: Taken as by the other analyses. Nothing here is random, so it changes nothing.
        progress: Called with (task, done, total) as the work goes on.
        **options: Any option of `fabula.annotate`, such as `date_column`.
    """
    settings = Settings(stories, climax)
    if output is not None:
        Storylines.check_folder(output)
    corpus = corpus_for(source, output, STORY_LAYERS, progress=progress, **options)
    found = build(corpus, len(corpus), settings, progress)
    result = Storylines(StorylineSet(settings=settings, storylines=found, **provenance(corpus)))
    if output is not None:
        result.save(output)
    return result


def _rows(table: str, story: Storyline) -> Iterator[tuple[Any, ...]]:
    if table == "events":
        for e in story.events:
            yield (
                e.id,
                e.index,
                e.date,
                e.date_inferred,
                e.label,
                e.modality,
                e.negated,
                e.sources,
                e.importance,
                e.id in story.climax,
                e.aside,
            )
    elif table == "links":
        labels = {event.id: event.label for event in story.events}
        for link in story.links:
            ends = link.cause, link.effect
            modality = " ".join(link.modalities)
            strength = link.probability, round(link.support, 2), link.sources
            yield *ends, *(labels[end] for end in ends), link.label, *strength, modality
    elif table == "mentions":
        for event in story.events:
            for m in event.mentions:
                sentence = story.sentences[m.sentence].text
                yield event.id, m.document, m.start, m.end, m.text, m.modality, m.negated, sentence
    elif table == "documents":
        yield from ((story.title, one.id, one.title, one.date) for one in story.sources)
    else:
        yield from ((p.kind, " ".join(p.events), "; ".join(p.documents)) for p in story.problems)
