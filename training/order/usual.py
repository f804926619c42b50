"""Pairs of verbs whose usual order is common knowledge: half to learn from, and half to test on."""

from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from fabula.corpus import Corpus
from fabula.schemas.categories import category_rows
from fabula.schemas.induction import induce
from fabula.schemas.reading import COLUMNS, read_events
from fabula.schemas.result import Schema
from fabula.schemas.table import EventTable


def signs(held_out: bool) -> dict[tuple[str, str], int]:
    """For two verbs in alphabetical order: 1 if the first usually starts first, or else -1."""
    pairs = set()
    for line in Path(__file__).with_name("usual-order.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            before, after = (side.split(", ") for side in line.split(" < "))
            pairs |= {(a, b) for a in before for b in after}
    found = {(min(a, b), max(a, b)): 1 if a < b else -1 for a, b in pairs if (b, a) not in pairs}
    return {
        verbs: found[verbs]
        for verbs in sorted(found)
        if crc32(" ".join(verbs).encode()) % 2 == held_out
    }


def categories(corpus: Corpus) -> Iterator[tuple[str, list[Schema], EventTable]]:
    """Each category with its schemas. Of Reuters' topics, only `acq`."""
    table, groups = read_events(corpus.batches(COLUMNS)), category_rows(corpus.catalog)
    for name in ["acq"] if "acq" in groups else groups:
        part = table.select(groups[name])
        yield name, induce(part), part
