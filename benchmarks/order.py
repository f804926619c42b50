"""What ordering adds to `fabula schemas`, on one core.

    python benchmarks/order.py TEXTS...

A first run annotates the texts. It is made once, with --no-order, and the cost of ordering is then
the difference between two runs on that stored corpus, which noise in annotation does not blur.
"""

import sys
import tempfile

from measure import fabula, table

with tempfile.TemporaryDirectory() as out:
    command = "schemas", *sys.argv[1:], "-o", out, "--jobs", 1
    first, second = (fabula(*command, "--no-order").cpu for _ in range(2))
    fresh, cached = (fabula(*command).cpu for _ in range(2))
    runs = ("first", first, fresh - second), ("second", second, cached - second)
    table(
        ("Run", "CPU seconds without order", "Added by order", "Ratio"),
        [(name, f"{a:.1f}", f"{b:.1f}", f"{(a + b) / a:.2f}") for name, a, b in runs],
    )
