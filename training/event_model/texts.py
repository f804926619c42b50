"""The texts that the event model may learn from, and which of them are held out."""

from zlib import crc32

from fabula.document import Document
from fabula.formats.annotated import ecbplus
from training.chronology import texts

SCORED = {topic for fold in ecbplus.FOLDS for topic in fold[:4]} | set(ecbplus.TEST)
"""The topics of ESC, and ECB+'s test topics. The encoder sees neither story of any."""
_SCORED_STORIES = {"egypt", "h1n1", "Enron"}
_IN_SEL = {"6033", "23648", "25326", "41660", "109168", "856444", "888844", "1005448"}


def is_held_out(id):
    """A tenth of the texts. Where several tell one story, whole topics instead."""
    if id.startswith("long/"):
        return True
    if id.startswith(("ecbplus/", "gvc/")):
        return ecbplus.topic(id) in SCORED
    return crc32(id.encode()) % 10 == 0


def is_scored(id):
    """Of the held-out texts, those on which no story layer is calibrated or chosen."""
    if id.startswith("long/"):
        return id.split("/")[1] in _SCORED_STORIES
    return is_held_out(id) and (id.startswith("ecbplus/") or crc32(id.encode()) % 20 == 10)


def is_unseen(id):
    return id.removeprefix("wikinews/") in _IN_SEL


def articles(corpora):
    """Those of the chronology's labels, and more on technology, the arts and whole lives."""
    more = {
        "bbc": texts.read(corpora / "bbc" / "tech", corpora / "bbc" / "entertainment"),
        "obituaries": texts.read(corpora / "obituaries"),
    }
    return [one for one in texts.articles(corpora) if not is_unseen(one.id)] + [
        Document(id=f"{name}/{one.id}", text=one.text, title=one.title, date=one.date)
        for name, documents in more.items()
        for one in documents
    ]
