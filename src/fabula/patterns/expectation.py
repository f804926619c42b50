"""What usually comes before and after an event, for one of its participants."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from fabula.document import Slot
from fabula.errors import InputError, did_you_mean
from fabula.schemas.result import SLOTS, Category, Order, Passage, Schema, SchemaSet

_SLOT_NAMES = {"SUBJ": "subject", "OBJ": "object", "PREP": "preposition"}


class Step(Struct):
    """Another event of the same participant, with the evidence for its place."""

    verb: str
    slot: Slot  # that the participant fills there
    schema: int  # index into the category's schemas
    support: int  # documents that put the two events in this order
    against: int
    implied: bool  # by the order of other events
    linked: int  # documents in which the earlier leads to the later; 0 without a cause link
    examples: list[Passage]


class Expectation(Struct):
    """What one category's texts lead a reader to expect of whoever fills a slot."""

    category: str
    verb: str
    slot: Slot
    types: list[str]  # who or what that usually is
    before: list[Step]  # the best attested first
    after: list[Step]
    unordered: list[tuple[str, Slot]]  # also befall the participant, at no usual time


class _Part(NamedTuple):
    """A role that has the slot in question."""

    number: int
    schema: Schema
    role: int


def expect(
    result: SchemaSet, event: str, participant: str | None = None, category: str | None = None
) -> list[Expectation]:
    """An answer for each category and slot. `participant` is a slot or a type, or None for all."""
    if not result.ordered:
        raise InputError(
            "these schemas have no order, since they were made by fabula 0.1 or with --no-order; "
            "run `fabula schemas` on their texts again, with the same output folder"
        )
    chosen = named(result.categories, category)
    verb = _lemma(" ".join(event.lower().split()), list(chosen.values()))
    parts: defaultdict[tuple[str, Slot], list[_Part]] = defaultdict(list)
    for name, some in chosen.items():
        for number, schema in enumerate(some.schemas):
            for place, role in enumerate(schema.roles):
                for slot in (slot for own, slot in role.slots if own == verb):
                    parts[name, slot].append(_Part(number, schema, place))
    fitting = {
        key: found
        for key, some in parts.items()
        if (found := [part for part in some if _fits(participant, key[1], part)])
    }
    if not fitting:
        known: list[str] = [slot for slot in SLOTS if any(own == slot for _, own in parts)]
        known += _types([part for some in parts.values() for part in some])
        raise InputError(
            f"no role of {verb!r} is filled by {participant!r}; choose from {', '.join(known)}"
            if parts
            else f"{verb!r} shares no participant with another event; ask about another verb"
        )
    ranked = sorted(fitting, key=lambda key: (-fitting[key][0].schema.support, key))
    return [_answer(name, verb, slot, fitting[name, slot]) for name, slot in ranked]


def named(categories: dict[str, Category], name: str | None) -> dict[str, Category]:
    """One category, or all for None."""
    if name is not None and name not in categories:
        hint = did_you_mean(name, categories)
        raise InputError(f"there is no category {name!r}{hint}; schemas.csv lists them")
    return categories if name is None else {name: categories[name]}


def _lemma(word: str, categories: list[Category]) -> str:
    """A verb as the schemas list it, from any form that their passages show: "born" is "bear"."""
    schemas = [schema for category in categories for schema in category.schemas]
    verbs = {verb for schema in schemas for verb in schema.events}
    if word in verbs:
        return word
    for passage in (passage for schema in schemas for passage in schema.examples):
        for mark in passage.marks:
            form = passage.text[mark.start - passage.start : mark.end - passage.start].lower()
            if mark.role is None and word.split() == [form, *mark.verb.split()[1:]]:
                return mark.verb
    hint = did_you_mean(word, sorted(verbs))
    raise InputError(f"no schema has the event {word!r}{hint}; slots.csv lists the verbs")


def _fits(participant: str | None, slot: Slot, part: _Part) -> bool:
    words = [slot, _SLOT_NAMES[slot], *part.schema.roles[part.role].types]
    return participant is None or participant.strip().lower() in map(str.lower, words)


def _types(parts: list[_Part], most: int = 8) -> list[str]:
    return list(dict.fromkeys(x for p in parts for x in p.schema.roles[p.role].types))[:most]


def _answer(category: str, verb: str, slot: Slot, parts: list[_Part]) -> Expectation:
    """Where schemas place a slot differently, the best evidence decides."""
    steps = sorted(
        (placed for part in parts for placed in _steps(verb, part)),
        key=lambda placed: (placed[1].implied, placed[1].against - placed[1].support),
    )
    sides: dict[bool, list[Step]] = {True: [], False: []}
    told = {(verb, slot)}
    for earlier, step in steps:
        if (step.verb, step.slot) not in told:
            told.add((step.verb, step.slot))
            sides[earlier].append(step)
    others = dict.fromkeys(x for part in parts for x in part.schema.roles[part.role].slots)
    unordered = [other for other in others if other not in told]
    return Expectation(category, verb, slot, _types(parts), sides[True], sides[False], unordered)


def _steps(verb: str, part: _Part) -> Iterator[tuple[bool, Step]]:
    """The role's other events that have a place, and whether it is before the verb."""
    slots = dict(part.schema.roles[part.role].slots)
    linked = {(link.cause, link.effect): link.support for link in part.schema.causes}
    for pair in part.schema.order:
        other = pair.before if pair.after == verb else pair.after
        if verb in (pair.before, pair.after) and other in slots:
            evidence = pair.support, pair.against, pair.implied
            links = linked.get((pair.before, pair.after), 0)
            step = Step(other, slots[other], part.number, *evidence, links, _shown(pair, part.role))
            yield pair.after == verb, step


def _shown(pair: Order, role: int) -> list[Passage]:
    """The examples that are about this participant, and not another of the same two events."""
    about = {p.document for p in pair.examples if any(mark.role == role for mark in p.marks)}
    return [passage for passage in pair.examples if passage.document in about]
