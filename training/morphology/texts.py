"""The labelled texts: tales of the corpora that `labels/` points into, and those written there."""

import csv
import hashlib
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from fabula import formats
from fabula.document import Document
from fabula.errors import InputError

LABELS = Path(__file__).parent / "labels" / "tales.jsonl"
WRITTEN, TRIAL = LABELS.with_name("written.txt"), LABELS.with_name("trial.txt")


def labelled(corpora: Path, labels: Path = LABELS) -> Iterator[tuple[Document, dict[str, Any]]]:
    """Each labelled tale as a raw document, with its line of labels.

    Raises `InputError` if a tale is not the text that was labelled, since its offsets would then
    mark the wrong words.
    """
    tales_in = cache(_tales)
    for line in labels.read_text(encoding="utf-8").splitlines():
        label = json.loads(line)
        path = corpora / label["source"]
        text = tales_in(path).get(label["id"], "")
        if checksum(text) != label["sha256"]:
            raise InputError(
                f"{path}: {label['title']!r} is not the text that was labelled; "
                f"use the edition named in {labels.with_name('README.md')}"
            )
        yield Document(id=label["id"], text=text, title=label["title"], source=str(path)), label


def written(path: Path = WRITTEN) -> Iterator[tuple[Document, dict[str, Any]]]:
    """Each model-written text without its marks, and those marks as a line of labels."""
    for heading, marked in re.findall(r"^# (.*)\n(.*)", path.read_text("utf-8"), re.MULTILINE):
        title, fit, *cast = heading.split(" | ")
        text, functions = "", []
        for before, word, symbol in re.findall(r"(.*?)(\w+)\{(\w+)\}", marked):
            text += before + word
            functions.append([symbol, len(text) - len(word), len(text)])
        text += marked.rpartition("}")[2]
        personae = []
        for roles, nouns in re.findall(r"(\w[\w ,]*): ([^;]*)", "".join(cast)):
            uses = re.finditer(rf"\b({'|'.join(nouns.split())})\b", text, re.IGNORECASE)
            personae.append({"roles": roles.split(","), "mentions": [use.span() for use in uses]})
        label = {"title": title, "fit": fit}
        if cast:
            label |= {"personae": personae, "functions": functions}
        yield Document(id=title, text=text, title=title), label


def checksum(text: str) -> str:
    """The first 12 hexadecimal digits of the text's SHA-256."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _tales(path: Path) -> dict[str, str]:
    """Texts by id: a FairytaleQA table is one tale in sections, a Gutenberg book many tales."""
    if path.suffix == ".csv":
        with path.open(encoding="utf-8", newline="") as file:
            sections = [row["text"] for row in csv.DictReader(file)]
        return {path.stem.removesuffix("-story"): "\n\n".join(sections)}
    documents = formats.read(path, formats.ReadOptions(split="headings"), formats.Notes())
    return {document.id: document.text for document in documents}
