"""The words that WordNet 3.0 knows as events, which helps with topics that ECB+ lacks."""

import gzip
from pathlib import Path

import msgspec

from training.morphology.wordnet import reader

_EVENTS = {"act", "event", "process", "phenomenon", "state"}


def build(nltk_data: Path) -> bytes:
    wordnet = reader(nltk_data)
    kinds = {}
    for name in wordnet.all_lemma_names("n"):
        files = [x.synset().lexname().split(".")[1] for x in wordnet.lemmas(name, "n")]
        if name.count("_") < 2 and (_EVENTS.intersection(files) or "communication" in files[:1]):
            acts = sum(file in ("act", "event") for file in files) / len(files)
            first = files[0] if files[0] in {*_EVENTS, "communication"} else "other"
            kinds[name.replace("_", " ")] = f"{first} {(acts > 0) + (acts >= 0.5)}"
    verbs = sorted(wordnet.all_lemma_names("v"))
    kinds |= {name.replace("_", " "): "verb" for name in verbs if name.count("_") == 1}
    table = kinds, [name for name in verbs if name.isalpha()]
    return gzip.compress(msgspec.json.encode(table, order="sorted"), mtime=0)
