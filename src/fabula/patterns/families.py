"""Families of words for one kind of event: "buy", "purchase" and "acquisition".

Patterns see a mention only as its family, and no name can pass for one. The table is closed and has
none of WordNet's proper nouns, and a word written with a capital is not looked up.
"""

import gzip
import math
import re
from collections import defaultdict
from functools import cache

import msgspec

from fabula.annotators.wordnet import wordnet
from fabula.storylines import terms
from fabula.storylines.network import FOLDER
from fabula.storylines.result import Mention

TABLE = FOLDER / "event-families.json.gz"
_PLURALS = ("s", ""), ("es", ""), ("ies", "y"), ("men", "man")
_PHRASE = 2.0  # how much rarer "take over" is taken to be than "take"


def word(mention: Mention) -> str | None:
    """The entry of the table that a mention is a form of."""
    if not mention.text.islower():
        return None
    rest = mention.text.split()[1:]
    forms = [" ".join([mention.lemma.partition(" ")[0], *rest]), mention.lemma, mention.text]
    forms.append(re.sub(r"(\w)\1?e$", r"\1", mention.lemma))  # the parser's "gutte" for "gutted"
    return next((form for form in forms if any(form in table for table in _tables())), None)


def family(mention: Mention) -> str | None:
    """A noun may differ from its verb: "the fire" is no case of firing anyone."""
    found = word(mention)
    nouns, verbs = _tables()
    first, second = (verbs, nouns) if mention.verb else (nouns, verbs)
    return found and (first.get(found) or second[found])


def role(noun: str) -> str | None:
    """The singular of a common noun for a person or an animal, by the same two guards."""
    if not noun.islower():
        return None
    forms = noun, *(re.sub(f"{plural}$", single, noun) for plural, single in _PLURALS)
    return next((form for form in forms if form in wordnet().beings), None)


@cache
def rarity(name: str) -> float:
    """The inverse document frequency of a family's words together, in news at large."""
    rarities = (terms.rarity(w.split()[0]) + _PHRASE * (" " in w) for w in _members()[name])
    return max(-math.log(sum(math.exp(-one) for one in rarities)), 0.0)


@cache
def _tables() -> tuple[dict[str, str], dict[str, str]]:
    """The family of each noun, and of each verb. `training/storylines/families.py` builds them."""
    data = gzip.decompress(TABLE.read_bytes())
    return msgspec.json.decode(data, type=tuple[dict[str, str], dict[str, str]])


@cache
def _members() -> dict[str, list[str]]:
    members = defaultdict(list)
    for entry, name in sorted({*_tables()[0].items(), *_tables()[1].items()}):
        members[name].append(entry)
    return members
