"""Every command and its call in Python, on a small input and on ten times as much.

    python benchmarks/growth.py CORPORA [--only annotate schemas ...] [--way command|call]

The news are random Reuters stories and the tales random ones of FairytaleQA. Each run is a new
process with one worker, and two run at a time. A step that reads another's output runs that first.
"""

import argparse
import csv
import random
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from measure import Cost, fabula, measure, table

from fabula import formats

NEWS, TALES = 250, 8  # in the small input
STORIES = 60  # of the news, for the steps that make every layer


class Step(NamedTuple):
    """Both run in a folder with the inputs, and write under the step's name, which is {out}."""

    unit: str
    command: str
    call: str
    after: str | None = None


STEPS = {
    "annotate": Step("news", "annotate news.csv -o {out}", "annotate(frame('news'), '{out}', **J)"),
    "annotate again": Step(
        "news",
        "annotate news.csv -o annotate",
        "annotate(frame('news'), 'annotate', **J)",
        "annotate",
    ),
    "schemas": Step(
        "news", "schemas annotate -o {out}", "induce_schemas('annotate', '{out}', **J)", "annotate"
    ),
    "schemas --apply": Step(
        "news",
        "schemas annotate --apply schemas -o {out}",
        "Schemas.load('schemas').apply('annotate', '{out}', **J)",
        "schemas",
    ),
    "expect": Step(
        "news", "expect schemas sell", "Schemas.load('schemas').expect('sell')", "schemas"
    ),
    "compare": Step(
        "news",
        "compare schemas schemas --across",
        "compare_schemas('schemas', 'schemas', across=True).to_frame()",
        "schemas",
    ),
    "homogeneity": Step(
        "news",
        "homogeneity annotate -o {out}",
        "measure_homogeneity('annotate', '{out}', **J)",
        "annotate",
    ),
    "evaluate cloze": Step(
        "news", "evaluate cloze annotate", "evaluate('cloze', 'annotate', **J)", "annotate"
    ),
    "export": Step(
        "news",
        "export annotate --to conllu -o {out}",
        "export('annotate', 'conllu', '{out}')",
        "annotate",
    ),
    "storyline": Step(
        "stories",
        "storyline stories.csv -o {out}",
        "build_storylines(frame('stories'), '{out}', **J)",
    ),
    "morphology": Step(
        "tales", "morphology tales.csv -o {out}", "learn_morphology(frame('tales'), '{out}', **J)"
    ),
}
WORKERLESS = ("expect", "compare", "export")
CALL = """
import fabula
J = {{"jobs": 1}}
def frame(name):
    import pandas
    return pandas.read_csv(name + ".csv")
fabula.{}
"""
WAYS = ("command", "call")


def inputs(corpora: Path) -> dict[str, tuple[int, list[tuple]]]:
    """The size of each small input, and the shuffled rows of its table."""
    stories = formats.read(corpora / "reuters21578", formats.ReadOptions(), formats.Notes())
    news = sorted((d.id, d.title, min(d.categories, default=""), d.date, d.text) for d in stories)
    tales = []
    for path in sorted(corpora.glob("fairytaleqa/*/*-story.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            text = "\n\n".join(row["text"] for row in csv.DictReader(file))
        tales.append((f"{path.parent.name}/{path.stem}", path.stem, "", "", text))
    for rows in (news, tales):
        random.Random(0).shuffle(rows)
    return {"news": (NEWS, news), "stories": (STORIES, news), "tales": (TALES, tales)}


def run(folder: Path, way: str, names: list[str]) -> dict[str, Cost]:
    costs = {}
    for name in names:
        step, out = STEPS[name], name.replace(" ", "")
        if way == "call":
            costs[name] = measure("-c", CALL.format(step.call.format(out=out)), folder=folder)
        else:
            jobs = () if name in WORKERLESS else ("--jobs", 1)
            costs[name] = fabula(*step.command.format(out=out).split(), *jobs, folder=folder)
        print(f"{folder.name}, {name}: {costs[name].cpu:.1f} s", file=sys.stderr)
    return costs


def with_sources(names: list[str]) -> list[str]:
    needed = set(names)
    for name, step in reversed(STEPS.items()):
        if name in needed and step.after:
            needed.add(step.after)
    return [name for name in STEPS if name in needed]


def main(corpora: Path, only: list[str], way: list[str], scratch: Path) -> None:
    tables, names = inputs(corpora), with_sources(only)
    runs = [(own, times) for times in (10, 1) for own in way]
    for own, times in runs:
        (scratch / f"{own}-{times}").mkdir(parents=True)
        for unit, (size, rows) in tables.items():
            path = scratch / f"{own}-{times}" / f"{unit}.csv"
            with path.open("w", encoding="utf-8", newline="") as file:
                header = "id", "title", "category", "date", "text"
                csv.writer(file).writerows([header, *rows[: size * times]])
    with ThreadPoolExecutor(2) as pool:
        done = pool.map(lambda key: run(scratch / "{}-{}".format(*key), key[0], names), runs)
        costs = dict(zip(runs, done, strict=True))

    def cells(name: str, own: str) -> list[str]:
        few, many = costs[own, 1][name], costs[own, 10][name]
        return [
            f"{few.cpu:.1f} → {many.cpu:.1f} (×{many.cpu / few.cpu:.1f})",
            f"{few.largest:.2f} → {many.largest:.2f} (×{many.largest / few.largest:.1f})",
        ]

    def size(name: str) -> str:
        small = tables[STEPS[name].unit][0]
        return f"{small:,} → {10 * small:,}"

    table(
        ["", "Documents", *(f"{w.title()}: {unit}" for w in way for unit in ("CPU s", "GB"))],
        ([f"`{n}`", size(n), *(cell for w in way for cell in cells(n, w))] for n in names),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of unpacked corpora")
    parser.add_argument("--only", nargs="+", choices=STEPS, default=list(STEPS), metavar="STEP")
    parser.add_argument("--way", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--keep", type=Path, help="a new folder for the inputs and results")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        main(given.corpora, given.only, given.way, given.keep or Path(temporary))
