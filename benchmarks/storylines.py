"""Storylines from raw text: speed beside stock spaCy, start-up, and growth with the pile.

    python benchmarks/storylines.py CORPORA speed|small|scale

Times are CPU seconds on one core, and each comparison is made within one run.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

import fabula
from fabula import formats
from fabula.annotators.models import DEFAULT_PARSER, parser_folder
from fabula.annotators.pipeline import STORY_LAYERS
from fabula.formats import ecbplus


def articles(path, topics=None):
    """Raw articles, without their gold layers."""
    documents = sorted(
        formats.read(path, formats.ReadOptions(), formats.Notes()), key=lambda d: d.id
    )
    return [
        fabula.Document(id=d.id, text=ecbplus.without_url(d), title=d.title, date=d.date)
        for d in documents
        if topics is None or ecbplus.topic(d.id) in topics
    ]


def speed(corpora, scratch):
    import spacy

    nlp = spacy.load(parser_folder(DEFAULT_PARSER))
    piles = {
        "ECB+ topics 36 to 45": articles(corpora / "ecbplus", ecbplus.TEST),
        "500 Reuters stories": articles(corpora / "reuters21578")[:500],
    }
    for number, (name, pile) in enumerate(piles.items()):
        texts = [document.text for document in pile]
        list(nlp.pipe(texts[:10]))  # neither side is charged for loading
        fabula.build_storylines(texts[:10], scratch / f"warm{number}", jobs=1)
        start = time.process_time()
        tokens = sum(len(parsed) for parsed in nlp.pipe(texts))
        parsed = time.process_time()
        corpus = fabula.annotate(pile, layers=STORY_LAYERS, jobs=1)
        annotated = time.process_time()
        fabula.build_storylines(corpus, scratch / f"out{number}")
        stock, layers, rest = parsed - start, annotated - parsed, time.process_time() - annotated
        print(
            f"{name}, {tokens:,} tokens: spaCy {stock:.1f} s; fabula {layers:.1f} s for layers and "
            f"{rest:.1f} s for storylines and files; ratio {(layers + rest) / stock:.2f}"
        )


def command(pile, folder):
    """The CPU seconds and peak megabytes of a whole `fabula storyline` process."""
    folder.mkdir()
    rows = ({"id": d.id, "title": d.title, "date": d.date, "text": d.text} for d in pile)
    (folder / "in.jsonl").write_bytes(b"\n".join(map(msgspec.json.encode, rows)))
    arguments = ["storyline", folder / "in.jsonl", "-o", folder / "out", "--jobs", "1"]
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "fabula", *arguments], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("fabula storyline failed")
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    words = sum(len(document.text.split()) for document in pile)
    print(
        f"{len(pile):,} articles, {words:,} words: {seconds:.1f} s of CPU "
        f"({time.perf_counter() - start:.1f} s in all), {megabytes:,.0f} MB"
    )
    return seconds


def small(corpora, scratch):
    command(articles(corpora / "ecbplus", (19,))[:25], scratch / "small")


def scale(corpora, scratch):
    pile = articles(corpora / "reuters21578")[:10_000]
    few, many = command(pile[::10], scratch / "few"), command(pile, scratch / "many")
    print(f"ratio {many / few:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of unpacked corpora")
    parser.add_argument("task", choices=("speed", "small", "scale"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        globals()[options.task](options.corpora, Path(scratch))
