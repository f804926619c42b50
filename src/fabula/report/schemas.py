"""The page of `fabula schemas`: each schema as in figure 1.1 of Simonson and Davis."""

from typing import NamedTuple

from fabula.report.frame import render
from fabula.schemas.result import ALL, SLOTS, Category, Schema, SchemaSet

MOST_SCHEMAS = 900  # on one page, which then stays under 10 MB at any corpus size
MOST_CATEGORIES = 300
LONE = -1  # in the grid: a slot that is attested but in no role


class Section(NamedTuple):
    name: str
    anchor: str
    category: Category
    shown: list[Schema]
    most_support: int


def page(result: SchemaSet, most: int = MOST_SCHEMAS) -> str:
    """The report, with at most so many schemas shared out among the categories."""
    full = {name: category for name, category in result.categories.items() if category.schemas}
    largest = sorted(full, key=lambda name: -full[name].documents)[: min(MOST_CATEGORIES, most)]
    limit = _fair_share([len(full[name].schemas) for name in largest], most)
    sections = [
        Section(name, f"c{n}", c, c.schemas[:limit], max(1, *(s.support for s in c.schemas)))
        for n, (name, c) in enumerate(full.items(), 1)
        if name in largest
    ]
    return render(
        "schemas",
        result,
        sections=sections,
        total=sum(len(category.schemas) for category in full.values()),
        unshown=len(full) - len(sections),
        empty=[(name, c) for name, c in result.categories.items() if not c.schemas],
        most_categories=MOST_CATEGORIES,
        everything=ALL,
        lone=LONE,
        grid=grid,
        spellings=spellings,
    )


def grid(schema: Schema) -> dict[str, list[int | None]]:
    """For each event and each of its three slots: the number of the role, LONE, or None."""
    fillers = dict.fromkeys(schema.lone_slots, LONE)
    fillers |= {slot: number for number, role in enumerate(schema.roles) for slot in role.slots}
    return {verb: [fillers.get((verb, slot)) for slot in SLOTS] for verb in schema.events}


def spellings(schema: Schema) -> list[str]:
    """For each event, what a search finds it by: its lemma and its forms in the passages."""
    forms = {verb: {verb: None} for verb in schema.events}
    for example in schema.examples:
        for mark in example.marks:
            if mark.role is None and mark.verb in forms:
                form = example.text[mark.start - example.start : mark.end - example.start]
                forms[mark.verb][form.lower()] = None
    return [" ".join(words).lower().replace("|", " ") for words in forms.values()]


def _fair_share(sizes: list[int], room: int) -> int:
    """The highest limit on each size under which they all fit in the room."""
    for done, size in enumerate(sorted(sizes)):
        if size * (len(sizes) - done) > room:
            return room // (len(sizes) - done)
        room -= size
    return max(sizes, default=0)
