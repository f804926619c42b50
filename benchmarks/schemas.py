"""The speed of induction, and the cloze test on the pool of corpora that the manual reports.

Both read stored corpora, as `fabula annotate` writes them:

    python benchmarks/schemas.py speed REUTERS
    python benchmarks/schemas.py cloze REUTERS BBC OBITUARIES WIKINEWS [--all-topics]
"""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fabula.corpus import Corpus
from fabula.schemas.cloze import evaluate
from fabula.schemas.counts import Counts, count
from fabula.schemas.germinators import GERMINATORS, germinate
from fabula.schemas.induction import induce
from fabula.schemas.reading import COLUMNS, read_events
from fabula.schemas.scores import weigh
from fabula.schemas.settings import DEFAULTS, PAPER, Settings

STORIES = 3000


def seconds(work: Callable[[], object]) -> float:
    """The median CPU time of five runs, after one that loads the kernels."""
    times = []
    for _ in range(6):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return float(np.median(times[1:]))


def grow(counts: Counts, settings: Settings) -> int:
    return int(np.count_nonzero(germinate(weigh(counts, settings), settings).verbs[:, 0] >= 0))


def speed(reuters: Corpus) -> None:
    table = read_events(reuters.batches(COLUMNS))
    table = table.select(np.sort(np.random.default_rng(0).permutation(len(table))[:STORIES]))
    for name, base in (("default", DEFAULTS), ("paper's", PAPER)):
        counts = count(table, base)
        print(
            f"{name} settings: {len(counts.verbs):,} verbs, {len(counts.typed) // 2:,} typed pairs"
        )
        print(f"  {'counting':18}{seconds(partial(count, table, base)):6.3f} s")
        for germinator in GERMINATORS:
            work = partial(grow, counts, base.but(germinator=germinator))
            print(f"  {germinator:18}{seconds(work):6.3f} s for {work()} schemas, from the counts")
        print(f"  {'all of induce':18}{seconds(partial(induce, table, base)):6.3f} s")


def topics(reuters: Corpus) -> Iterator[pa.Table]:
    """The stories of acq, trade and crude, and those of earn that are not tables of figures."""
    catalog = reuters.catalog.to_pydict()
    categories = dict(zip(catalog["id"], map(set, catalog["categories"]), strict=True))
    for batch in reuters.batches(COLUMNS):
        prose = pc.less_equal(pc.count_substring(batch["text"], " vs "), 1).to_pylist()
        yield batch.filter(
            [
                bool(categories[id] & {"acq", "trade", "crude", *["earn"] * is_prose})
                for id, is_prose in zip(batch["id"].to_pylist(), prose, strict=True)
            ]
        )


def cloze(reuters: Iterator[pa.Table], others: list[Corpus], part: str) -> None:
    batches = chain(reuters, *(corpus.batches(COLUMNS) for corpus in others))
    outcome = evaluate(read_events(batches), part)
    print(
        f"{outcome.questions:,} questions on {outcome.held_out_documents:,} {part} documents; "
        f"counts from {outcome.training_documents:,}"
    )
    for row in outcome.rows:
        print(f"  {row.name:32}{row.accuracy:.3f}  {row.interval[0]:.3f} to {row.interval[1]:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["speed", "cloze"])
    parser.add_argument("corpora", nargs="+", type=Corpus.open, help="Reuters-21578 comes first")
    parser.add_argument("--all-topics", action="store_true", help="pool all of Reuters")
    parser.add_argument("--development", action="store_true")
    arguments = parser.parse_args()
    first, *rest = arguments.corpora
    if arguments.task == "speed":
        speed(first)
    else:
        stories = first.batches(COLUMNS) if arguments.all_topics else topics(first)
        cloze(stories, rest, "development" if arguments.development else "test")
