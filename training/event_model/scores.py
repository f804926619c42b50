"""Score the story layers on model-labelled articles: python -m training.event_model.scores CORPORA

The articles are of seven genres, and no layer that is scored here learnt from them. A claim
counts if it is sure enough to be shown, and its events are in the passage that was labelled.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from fabula.document import period
from fabula.evaluation import held_out
from fabula.evaluation.rows import share
from fabula.metrics import ledger
from fabula.metrics.table import Evaluation
from fabula.storylines.result import FIRM
from fabula.storylines.star.articles import SURE
from training.event_model import sheets, texts
from training.event_model.events import days
from training.ledger import record


def claims(document, own):
    """For each kind and system: the probability and truth of each claim, and how many are true."""
    kinds = dict(zip(own["events"], own["kinds"], strict=True))
    heads = {n: x.context.head for n, x in enumerate(document.events) if x.context}
    heads = {n: head for n, head in heads.items() if head in kinds}
    events = [(document.events[n], kinds[head]) for n, head in heads.items() if kinds[head] != "X"]
    for name, wanted in (("facts", True), ("events that are no facts", False)):
        there = sum((kind == "A") == wanted for _, kind in events)
        model = [
            (abs((not wanted) - x.factuality.score), (kind == "A") == wanted)
            for x, kind in events
            if (x.stance == "ACTUAL" and not x.negated) == wanted
        ]
        rules = [(np.nan, (kind == "A") == wanted) for x, kind in events if x.happened == wanted]
        yield name, "fabula", model, there
        yield name, "the rules alone", rules, there
    yield from _causes(document, own, heads)
    yield from _orders(document, own, heads)
    yield from _days(document, own, {n: x for n, x in heads.items() if kinds[x] in "AU"})


def _causes(document, own, heads):
    truth = set(map(tuple, own["causes"]))
    links = [x for x in document.plot_links if x.cause in heads and x.effect in heads]
    found = [(x.stated, (heads[x.cause], heads[x.effect]) in truth) for x in links]
    yield "stated causes", "fabula", [x for x in found if x[0] >= FIRM], len(truth)
    yield "stated causes", 'every "leads to"', [(np.nan, right) for _, right in found], len(truth)


def _orders(document, own, heads):
    asked = {(a, b) for a, b, _ in own["orders"]}
    truth = {(a, b) if way == "<" else (b, a) for a, b, way in own["orders"] if way in "<>"}
    pairs = [
        (link.score, (heads.get(link.source.index), heads.get(link.target.index)))
        for link in document.time_links
        if link.source.layer == link.target.layer == "events"
    ]
    found = [(score, x in truth) for score, x in pairs if x in asked or x[::-1] in asked]
    yield "orders", "fabula", found, len(truth)
    yield "orders", "the order of the text", [(np.nan, x in truth) for x in asked], len(truth)


def _days(document, own, heads):
    """A date is wrong if the labeller could not tell it, or told one that it does not hold."""
    written = next((period(time.value) for time in document.times if time.creation), None)
    truth = {x: period(time.value) if time else written for x, time in days(document, own).items()}
    found = defaultdict(list)
    for link in document.time_links:
        if link.relation == "CONTAINS" and link.score >= SURE and link.target.index in heads:
            said, told = period(document.times[link.source.index].value), heads[link.target.index]
            if said:
                right = (
                    truth.get(told)
                    and said.first <= truth[told].first <= truth[told].last <= said.last
                )
                found["fabula"].append((link.score, bool(right)))
                if document.events[link.target.index].time is not None:
                    found["stated dates alone"].append((np.nan, bool(right)))
    there = sum(bool(truth.get(head)) for head in heads.values())
    return (("dates", x, found[x], there) for x in ("fabula", "stated dates alone"))


def rows(counted):
    for (name, system), own in counted.items():
        row = share(name, system, "precision", [(right, shown) for right, shown, _, _ in own])
        right, shown, there, expected = np.sum(own, axis=0).tolist()
        row.parts = {"coverage": right / there}
        row.parts |= {} if np.isnan(expected) else {"expected": expected / shown}
        yield row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of unpacked corpora")
    parser.add_argument("--development", action="store_true", help="the calibration part instead")
    options, labels, counted = parser.parse_args(), sheets.labelled(), defaultdict(list)
    articles = [
        one
        for one in texts.articles(options.corpora)
        if one.id in labels and texts.is_held_out(one.id)
        if texts.is_scored(one.id) != options.development
    ]
    for document in map(held_out.annotate, articles):
        for name, system, found, there in claims(document, labels[document.id]):
            counts = sum(x for _, x in found), len(found), there, sum(x for x, _ in found)
            counted[name, system].append(counts)
            if system == "fabula" and name in ("stated causes", "dates"):
                counted[f"{name}, {document.id.partition('/')[0]}", system].append(counts)
    found = list(rows(counted))
    for row in found:
        print(f"{row.name}, {row.system}: {row.score:.3f} of {row.items}", row.parts)
    if not options.development:
        whole = [row for row in found if "," not in row.name]
        protocol = " ".join(__doc__.split("\n\n")[1].split())
        result = Evaluation(task="genres", protocol=protocol, documents=len(articles), rows=whole)
        where = "articles of seven genres", "methods/story-layers.md#on-other-genres"
        entry = ledger.Entry(
            data=where[0],
            page=where[1],
            command="python -m training.event_model.scores",
            labels="model-labelled",
            evaluation=result,
        )
        record("genres", entry)


if __name__ == "__main__":
    main()
