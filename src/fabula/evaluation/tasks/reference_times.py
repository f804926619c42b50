"""The time to which an event is tied, against the temporal dependency graphs of Wikinews."""

from collections.abc import Iterator

from fabula.annotators.entities.mentions import head_of, head_token
from fabula.annotators.syntax.tree import Tree
from fabula.annotators.times import anchors
from fabula.document import Document, Time
from fabula.errors import InputError
from fabula.evaluation import gold
from fabula.evaluation.bench import Bench
from fabula.evaluation.rows import Tally
from fabula.formats.annotated import tdg
from fabula.metrics.table import Evaluation

_LAYER, _HEAD = "reference times, as the layer has them", "reference times, among gold times"
_SURE = 0.5


def score(bench: Bench) -> Evaluation:
    if not (path := bench.folder / "test.txt").is_file():
        raise InputError(f"{bench.folder} has no test.txt; name the folder of the Wikinews graphs")
    keys, found, given = list(tdg.read(path)), Tally("events"), Tally("events", "times")
    documents = bench.held_out([gold.with_spans(key, key.date) for key in keys])
    for key, document in zip(keys, documents, strict=True):
        links = (link for link in key.time_links if link.target.layer == "times")
        truth = {link.source.index: key.times[link.target.index] for link in links}
        stated = {
            n: document.times[e.time] for n, e in enumerate(document.events) if e.time is not None
        }
        for tally, name, system, times in (
            (given, _HEAD, "fabula", dict(_chosen(key, document))),
            (given, _HEAD, "the article's date", {}),
            (found, _LAYER, "fabula", dict(_anchored(document))),
            (found, _LAYER, "the date that its clause states", stated),
        ):
            right = sum(_is_same(time, times.get(event)) for event, time in truth.items())
            tally.add(name, system, "accuracy", right, len(truth), len(truth))
    protocol = "An event has a time expression or the article's date. No answer means the latter."
    return bench.result(protocol, len(keys), given.rows() + found.rows())


def _anchored(document: Document) -> Iterator[tuple[int, Time]]:
    for link in document.time_links:
        if link.relation == "CONTAINS" and (link.score or 0) >= _SURE:
            yield link.target.index, document.times[link.source.index]


def _chosen(key: Document, parsed: Document) -> Iterator[tuple[int, Time]]:
    tree, times = Tree(parsed), key.times[1:]
    words = [head_of(tree, parsed.tokens.within(x.start or 0, x.end or 0)) for x in times]
    chances, _ = anchors.holding(tree, [head_token(parsed, tree, x) for x in key.events], words)
    for event, row in enumerate(chances if times else ()):
        if row.max() > 1 - row.sum():
            yield event, times[row.argmax()]


def _is_same(truth: Time, time: Time | None) -> bool:
    if time is None or time.creation or truth.creation:
        return truth.creation and (time is None or time.creation)
    return (time.start or 0) < (truth.end or 0) and (truth.start or 0) < (time.end or 0)
