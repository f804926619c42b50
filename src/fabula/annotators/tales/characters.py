"""The characters of a tale, which are surer than the chains that coreference finds."""

from collections import Counter, defaultdict
from typing import NamedTuple

from fabula.annotators.features import PRONOUNS
from fabula.annotators.tree import Tree
from fabula.annotators.wordnet import wordnet
from fabula.document import Document

_ARCHAIC = {"art", "hast", "wilt", "shalt", "dost", "canst", "hath"}


class Character(NamedTuple):
    """The mentions by one noun, and the pronouns that follow them in their chains.

    In a tale "the wolf" is the same wolf throughout, which is surer than coreference.
    """

    name: str
    heads: list[int]  # the head token of each mention, in text order
    entities: Counter[int]  # how many of those each entity holds


def characters(document: Document, tree: Tree) -> list[Character]:
    """Those who are alive or who act, the most mentioned first."""
    tokens = document.tokens
    agents = Counter(p.entity for e in document.events for p in e.participants if p.slot == "SUBJ")
    groups: defaultdict[str, dict[int, int]] = defaultdict(dict)  # noun -> head token -> entity
    alive = set()
    for number, entity in enumerate(document.entities):
        heads = [tokens.at(m.start if m.head is None else m.head) for m in entity.mentions]
        word = next((tree.lower[head] for head in heads if is_noun(tree, head)), "")
        for head in heads if word else ():
            word = tree.lower[head] if is_noun(tree, head) else word
            groups[word].setdefault(head, number)
            if entity.animate or agents[number] > 1 or word in wordnet().beings:
                alive.add(word)
    found = [
        Character(_name(tree, word, sorted(group)), sorted(group), Counter(group.values()))
        for word, group in groups.items()
        if word in alive
    ]
    return sorted(found, key=lambda character: -len(character.heads))


def roles_by_token(document: Document, tree: Tree) -> defaultdict[int, list[str]]:
    """The roles at the head of each mention. They go by character, as one chain may hold two."""
    named = {noun(c.name): c.heads for c in characters(document, tree)}
    roles: defaultdict[int, list[str]] = defaultdict(list)
    for persona in document.personae:
        mentions = document.entities[persona.entity].mentions
        chain = (document.tokens.at(m.start if m.head is None else m.head) for m in mentions)
        for head in named.get(noun(persona.name or "")) or chain:
            if persona.role not in roles[head]:
                roles[head].append(persona.role)
    return roles


def noun(name: str) -> str:
    return "".join(name.lower().split()[-1:])


def is_noun(tree: Tree, token: int) -> bool:
    """The tagger takes "thou" and its verbs for nouns."""
    word = tree.lower[token]
    return tree.tag[token].startswith("NN") and word not in PRONOUNS and word not in _ARCHAIC


def _name(tree: Tree, word: str, heads: list[int]) -> str:
    """Its noun, with the word before that if it mostly has the same: "old woman"."""
    forms = []
    for head in heads:
        if tree.lower[head] == word:
            before = head - 1
            joined = before in tree.children[head] and tree.relation[before] in ("amod", "compound")
            forms.append(" ".join(tree.words[before if joined else head : head + 1]))
    return Counter(forms).most_common(1)[0][0]
