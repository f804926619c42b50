"""The speed of `fabula annotate` beside stock spaCy, whole process, as ratios within one run.

    python benchmarks/annotation.py CORPORA [articles] [obituaries] [book]

spaCy runs `en_core_web_sm` through `nlp.pipe` on one core, and does no coreference and no storing.
The articles are SEL Wikinews and the book is the longest in `gutenberg`; no weights
have seen either.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import fabula
from fabula import formats
from fabula.annotators.models import DEFAULT_PARSER, parser_folder

STOCK = """
import json, sys, spacy
texts = (json.loads(line)["text"] for line in open(sys.argv[2], encoding="utf-8"))
for _ in spacy.load(sys.argv[1]).pipe(texts, batch_size=32):
    pass
"""


def timed(*arguments: object) -> tuple[float, float]:
    """The seconds that a Python process takes, and its peak memory in GB."""
    start = perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {arguments}")
    return perf_counter() - start, usage.ru_maxrss / 2**20


def texts(path: Path) -> list[str]:
    return [d.text for d in formats.read(path, formats.ReadOptions(), formats.Notes())]


def main() -> None:
    corpora, wanted = Path(sys.argv[1]), sys.argv[2:] or ["articles", "obituaries", "book"]
    inputs = {
        "articles": lambda: texts(corpora / "sel-wikinews"),
        "obituaries": lambda: texts(corpora / "obituaries"),
        "book": lambda: [max(texts(corpora / "gutenberg"), key=len)],
    }
    fabula.annotate("The first run fetches the parser and compiles the kernels.")
    rates = {}
    for name in wanted:
        with tempfile.TemporaryDirectory() as scratch:
            table, one, two = (Path(scratch, part) for part in ("texts.jsonl", "one", "two"))
            table.write_text("".join(json.dumps({"text": t}) + "\n" for t in inputs[name]()))
            ours, memory = timed("-m", "fabula", "annotate", table, "-o", one, "--jobs", 1)
            corpus = fabula.Corpus.open(one)
            tokens = sum(len(document.tokens) for document in corpus)
            rates[name] = tokens / ours
            print(f"{name}: {len(corpus):,} documents, {tokens:,} tokens")
            print(f"  one job   {ours:6.1f} s  {rates[name]:7,.0f} tokens/s  {memory:.2f} GB")
            if name == "book":
                if "articles" in rates:
                    print(f"  {rates['book'] / rates['articles']:.2f} times the articles' rate")
                continue
            both, _ = timed("-m", "fabula", "annotate", table, "-o", two, "--jobs", 2)
            print(f"  two jobs  {both:6.1f} s  {ours / both:.2f} times one job")
            stock, _ = timed("-c", STOCK, parser_folder(DEFAULT_PARSER), table)
            print(f"  spaCy     {stock:6.1f} s  one job is {stock / ours:.2f} times as fast")


if __name__ == "__main__":
    main()
