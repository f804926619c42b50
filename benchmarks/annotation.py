"""The speed of `fabula annotate` beside stock spaCy, whole process, as ratios within one run.

    python benchmarks/annotation.py CORPORA [articles] [obituaries] [book]

spaCy runs `en_core_web_sm` through `nlp.pipe` on one core, and does no coreference and no storing.
The articles are SEL Wikinews and the book is the longest in `gutenberg`; no weights
have seen either.
"""

import json
import sys
import tempfile
from pathlib import Path

import measure

import fabula
from fabula import formats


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
            ours, _, memory, _ = measure.fabula("annotate", table, "-o", one, "--jobs", 1)
            corpus = fabula.Corpus.open(one)
            tokens = sum(len(document.tokens) for document in corpus)
            rates[name] = tokens / ours
            print(f"{name}: {len(corpus):,} documents, {tokens:,} tokens")
            print(f"  one job   {ours:6.1f} s  {rates[name]:7,.0f} tokens/s  {memory:.2f} GB")
            if name == "book":
                if "articles" in rates:
                    print(f"  {rates['book'] / rates['articles']:.2f} times the articles' rate")
                continue
            both = measure.fabula("annotate", table, "-o", two, "--jobs", 2).wall
            print(f"  two jobs  {both:6.1f} s  {ours / both:.2f} times one job")
            stock = measure.stock_spacy(table).wall
            print(f"  spaCy     {stock:6.1f} s  one job is {stock / ours:.2f} times as fast")


if __name__ == "__main__":
    main()
