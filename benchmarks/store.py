"""What the store itself costs as a corpus grows: one-line documents, and no layers.

python benchmarks/store.py
"""

import tempfile
from pathlib import Path

from measure import measure, table

SIZES = 38_800, 388_000
WRITE = """
import sys
from fabula.corpus import write_corpus
from fabula.document import Document
documents = (
    Document(
        id=f"{n * 7919 % int(sys.argv[1]):07}", text=f"Text number {n} of the archive.",
        title=f"Title {n}", categories=[f"c{n % 8}"], date="2001-02-03", source=f"archive/{n}.xml",
    )
    for n in range(int(sys.argv[1]))
)
write_corpus(documents, sys.argv[2], jobs=1)
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        costs = ((size, measure("-c", WRITE, size, Path(scratch, str(size)))) for size in SIZES)
        table(
            ("Documents", "CPU time", "Peak memory"),
            ((f"{size:,}", f"{cost.cpu:.0f} s", f"{cost.memory:.2f} GB") for size, cost in costs),
        )


if __name__ == "__main__":
    main()
