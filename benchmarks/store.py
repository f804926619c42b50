"""What reading and storing cost as a corpus grows: generated documents, and no layers.

python benchmarks/store.py
"""

import csv
import random
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from measure import measure, table

WORDS = "the dam failed on Monday and “nobody” in that valley had been warned of it".split()  # noqa: SIM905
RUNS = [("csv", 4400, 900), ("csv", 44_000, 900), ("zip", 44_000, 900), ("csv", 388_000, 8)]
WRITE = """
import sys
from fabula import formats
from fabula.corpus import write_corpus
write_corpus(formats.read(sys.argv[1], formats.ReadOptions(), formats.Notes()), sys.argv[2], jobs=1)
"""


def generate(path: Path, documents: int, words: int) -> None:
    chance = random.Random(0)
    bodies = [" ".join(chance.choices(WORDS, k=words)) for _ in range(1000)]
    rows = ((f"c{n % 8}", f"Item {n}: {bodies[n % 1000]}.") for n in range(documents))
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for number, (category, text) in enumerate(rows):
                archive.writestr(f"{category}/{number}.txt", text)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(("category", "text"))
            writer.writerows(rows)


def costs() -> Iterator[tuple[str, ...]]:
    for kind, documents, words in RUNS:
        with tempfile.TemporaryDirectory() as scratch:
            generate(path := Path(scratch, f"input.{kind}"), documents, words)
            cost = measure("-c", WRITE, path, Path(scratch, "corpus"))
            size = f"{kind}, {path.stat().st_size / 1e6:.0f} MB"
        yield size, f"{documents:,}", f"{cost.cpu:.0f} s", f"{cost.memory:.2f} GB"


if __name__ == "__main__":
    table(("Input", "Documents", "CPU time", "Peak memory"), costs())
