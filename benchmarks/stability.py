"""The time of the full stability procedure on one category of a stored corpus.

    python benchmarks/stability.py CORPUS CATEGORY [GERMINATOR]

That is 100 inductions of up to 800 schemas, and 450 comparisons.
"""

import sys
from time import perf_counter, process_time

from fabula.corpus import Corpus
from fabula.schemas.categories import category_rows
from fabula.schemas.counts import count
from fabula.schemas.reading import COLUMNS, read_events
from fabula.schemas.settings import DEFAULTS, PAPER
from fabula.schemas.stability import ABLATIONS, folds, stability
from fabula.schemas.work import Workers

RUNS = {"defaults": DEFAULTS, "--paper": PAPER}


def main(path: str, category: str, germinator: str = DEFAULTS.germinator) -> None:
    start = process_time()
    corpus = Corpus.open(path)
    table = read_events(corpus.batches(COLUMNS)).select(category_rows(corpus.catalog)[category])
    print(f"{len(table):,} documents, read once in {process_time() - start:.1f} s")
    print(f"{'':10}{'schemas':>8}{'JRF':>7}{'one core':>10}{'counting':>10}{'two, wall':>11}")
    for name, base in RUNS.items():
        settings = base.but(germinator=germinator)
        stability([table], settings, most=50)  # loads the compiled loops
        start = process_time()
        [found] = stability([table], settings)
        alone, start = process_time() - start, process_time()
        for ablation in range(ABLATIONS):
            for rows in folds(len(table), ablation, settings.seed):
                count(table.select(rows), settings)
        counting, start = process_time() - start, perf_counter()
        assert stability([table], settings, run=Workers(2)) == [found]
        times = f"{alone:8.1f} s{counting / alone:10.0%}{perf_counter() - start:9.1f} s"
        print(f"{name:10}{found.ablations[0].schemas:8}{found.jrf:7.2f}{times}")


if __name__ == "__main__":
    main(*sys.argv[1:])
