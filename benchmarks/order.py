"""What ordering adds to `fabula schemas`, and how its schemas compare with published ones.

    python benchmarks/order.py speed TEXTS...
    python benchmarks/order.py chambers schemas-size12.txt RESULT...

`speed` annotates once, with --no-order, on one core. The cost of ordering is the difference between
two runs on that stored corpus, which noise in annotation does not blur. `chambers` matches each
leading schema with the one of Chambers and Jurafsky that has most of its verbs.
"""

import sys
import tempfile
from pathlib import Path

from measure import fabula, table

from fabula import Schemas

SHARED = 3  # verbs, for two schemas to be of one subject
SPELLINGS = {"found": "find", "fell": "fall"}  # their lemmas, and ours


def speed(*texts: str) -> None:
    with tempfile.TemporaryDirectory() as out:
        command = "schemas", *texts, "-o", out, "--jobs", 1
        first, second = (fabula(*command, "--no-order").cpu for _ in range(2))
        fresh, cached = (fabula(*command).cpu for _ in range(2))
    runs = ("first", first, fresh - second), ("second", second, cached - second)
    table(
        ("Run", "CPU seconds without order", "Added by order", "Ratio"),
        [(name, f"{a:.1f}", f"{b:.1f}", f"{(a + b) / a:.2f}") for name, a, b in runs],
    )


def chambers(published: str, *results: str) -> None:
    lines = Path(published).read_text(encoding="utf-8").splitlines()
    theirs = [
        [SPELLINGS.get(verb, verb).replace("_", " ") for verb in line.split()[1:]]
        for line in lines
        if line.startswith("Events:")
    ]
    for result in results:
        for name, category in Schemas.load(result).categories.items():
            leading = [schema for schema in category.schemas if not schema.minor]
            rows = []
            for schema in leading:
                best = max(theirs, key=lambda verbs: len({*verbs} & {*schema.events}))
                if len(shared := [verb for verb in schema.events if verb in best]) >= SHARED:
                    rows.append(map(", ".join, (schema.events, schema.sequence(), shared, best)))
            print(f"\n{name}: {len(rows)} of {len(leading)} leading schemas have a counterpart")
            table(("Ours", "In order", "Shared", "Theirs"), rows)


if __name__ == "__main__":
    {"speed": speed, "chambers": chambers}[sys.argv[1]](*sys.argv[2:])
