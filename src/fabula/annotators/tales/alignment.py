"""Gold layers carried over to a reading of the same text from scratch, to score it or train it."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from fabula.document import Document, Event


def with_gold_events(key: Document, parsed: Document) -> Document:
    """The parsed text with the spans of the gold events, and nothing else that is known of them."""
    return replace(parsed, events=[Event(e.start, e.end, parts=e.parts) for e in key.events])


def gold_events(key: Document, parsed: Document) -> dict[int, int]:
    """For events of the parsed text, the gold event that has its verb. No two share one."""
    owner = {
        token: number
        for number, event in enumerate(key.events)
        for part in event.parts or [event]
        for token in parsed.tokens.within(part.start, part.end)
    }
    found: dict[int, int] = {}
    for number, event in enumerate(parsed.events):
        if (gold := owner.get(parsed.tokens.at(event.start))) is not None:
            found.setdefault(gold, number)
    return {number: gold for gold, number in found.items()}


def gold_senses(key: Document) -> dict[int, str]:
    """The sense of each verb, by its offset."""
    return {sense.start: sense.synset for sense in key.senses if sense.synset.endswith("v")}


def gold_chain(key: Document, parsed: Document, heads: Iterable[int]) -> int | None:
    """The gold chain that holds most of some tokens. A token counts for its shortest mention."""
    votes: Counter[int] = Counter()
    spans = [(m.end - m.start, m.start, n) for n, e in enumerate(key.entities) for m in e.mentions]
    for head in heads:
        if around := [span for span in spans if 0 <= parsed.tokens.start[head] - span[1] < span[0]]:
            votes[min(around)[2]] += 1
    return max(votes, key=votes.__getitem__, default=None)
