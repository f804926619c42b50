"""Who plays which of Propp's roles."""

from collections import Counter, defaultdict
from math import log
from typing import NamedTuple

import numpy as np

from fabula.annotators.encoder import SIZE
from fabula.annotators.features import PRONOUNS
from fabula.annotators.tales.context import context_of, first_sense, unit
from fabula.annotators.tales.linear import Array, Linear, Rows, load, sigmoid, softmax
from fabula.annotators.tree import Tree
from fabula.annotators.wordnet import wordnet
from fabula.document import Document, Persona
from fabula.document.propp import ROLES

LIKELY = 0.3  # for any role
POSSIBLE = 0.1  # for the likeliest villain
_MOST = 40  # characters considered, by number of mentions
_ARCHAIC = {"art", "hast", "wilt", "shalt", "dost", "canst", "hath"}
_COUNTS = 21  # numbers that describe a character, before its vectors


class Character(NamedTuple):
    """The mentions by one noun, and the pronouns that follow them in their chains.

    In a tale "the wolf" is the same wolf throughout, which is surer than coreference.
    """

    name: str
    heads: list[int]  # the head token of each mention, in text order
    entities: Counter[int]  # how many of those each entity holds


def annotate(document: Document, tree: Tree, model: Linear | None = None) -> None:
    found, described = rows(document, tree)
    document.personae = personae(document, found, (model or load().personae)(described))


def personae(document: Document, found: list[Character], scores: Array) -> list[Persona]:
    """A role goes to the entity that holds most of a character, and to any mainly theirs."""
    given = []
    for number, role, confidence in choose(scores):
        name, _, entities = found[number]
        for rank, (entity, count) in enumerate(entities.most_common()):
            if rank == 0 or 2 * count > len(document.entities[entity].mentions):
                given.append(Persona(ROLES[role], entity, round(confidence, 3), name))
    return given


def choose(scores: Array) -> list[tuple[int, int, float]]:
    """(character, role, confidence), most confident first. One is the hero, and no villain."""
    if not len(scores):
        return []
    hero, likelihood = int(scores[:, 0].argmax()), sigmoid(scores)
    likelihood[:, 0] = likelihood[hero] = 0
    chosen = likelihood > LIKELY
    villain = likelihood[:, 1].argmax()
    chosen[villain, 1] = likelihood[villain, 1] > POSSIBLE
    found = [(n, role, float(likelihood[n, role])) for n, role in np.argwhere(chosen).tolist()]
    found.append((hero, 0, float(softmax(scores[:, 0])[hero])))
    return sorted(found, key=lambda item: -item[2])


def characters(document: Document, tree: Tree) -> list[Character]:
    """Those who are alive or who act, the most mentioned first."""
    tokens = document.tokens
    agents = Counter(p.entity for e in document.events for p in e.participants if p.slot == "SUBJ")
    groups: defaultdict[str, dict[int, int]] = defaultdict(dict)  # noun -> head token -> entity
    alive = set()
    for number, entity in enumerate(document.entities):
        heads = [tokens.at(m.start if m.head is None else m.head) for m in entity.mentions]
        word = next((tree.lower[head] for head in heads if _is_noun(tree, head)), "")
        for head in heads if word else ():
            word = tree.lower[head] if _is_noun(tree, head) else word
            groups[word].setdefault(head, number)
            if entity.animate or agents[number] > 1 or word in wordnet().beings:
                alive.add(word)
    found = [
        Character(_name(tree, word, sorted(group)), sorted(group), Counter(group.values()))
        for word, group in groups.items()
        if word in alive
    ]
    return sorted(found, key=lambda character: -len(character.heads))


def rows(document: Document, tree: Tree) -> tuple[list[Character], Rows]:
    context, found = context_of(document, tree), characters(document, tree)[:_MOST]
    owner = {document.tokens.start[h]: n for n, own in enumerate(found) for h in own.heads}
    chains = [len(document.entities[c.entities.most_common(1)[0][0]].mentions) for c in found]
    deeds: list[dict[str, list[int]]] = [{"SUBJ": [], "OBJ": [], "PREP": []} for _ in found]
    names = [_description(tree, character) for character in found]
    for number, verb in context.heads.items():
        event = document.events[number]
        present = {(owner[p.head], p.slot) for p in event.participants if p.head in owner}
        for n, slot in sorted(present):
            deeds[n][slot].append(verb)
            names[n].append(f"{slot} {event.lemma}")
            if sense := first_sense(event.lemma):
                names[n].append(f"{slot} {wordnet().ancestors(sense)[-1]}")
    # How often its noun occurs does not depend on coreference, which errs.
    nouns = [t for t in range(len(tree.words)) if context.quote[t] < 0 and _is_noun(tree, t)]
    named = Counter(tree.lower[t] for t in nouns)
    acting = Counter(tree.lower[t] for t in nouns if tree.relation[t] == "subj")
    words = [character.name.lower().split()[-1] for character in found]
    most = [max([1, *(counter[word] for word in words)]) for counter in (named, acting)]
    numbers = np.zeros((len(found), _COUNTS + 4 * SIZE), np.float32)
    for rank, (character, word, done) in enumerate(zip(found, words, deeds, strict=True)):
        heads = character.heads
        places = np.array(heads) / len(tree.words)
        narrated = sum(context.quote[verb] < 0 for verb in done["SUBJ"])
        counts = [
            *(rank == 0, rank == 1, 1 / (rank + 1), len(heads) / len(found[0].heads)),
            *(log(len(heads)) / 2, log(1 + narrated) / 2, log(1 + len(done["OBJ"])) / 2),
            *(places[0], places[-1], places.mean(), 3 * places.std()),
            *(len(set((places * 10).astype(int))) / 5, places[0] < 0.05, places[-1] > 0.95),
            np.mean([context.quote[head] >= 0 for head in heads]),
            *(named[word] / most[0], acting[word] / most[1], acting[word] == most[1]),
            *(log(1 + named[word]) / 2, log(1 + acting[word]) / 2),
            chains[rank] / max(chains),
        ]
        vectors = [context.vectors(t).sum(axis=0) for t in (heads, done["SUBJ"], done["OBJ"])]
        vectors.append(context.sentences[[tree.sentence[head] for head in heads]].sum(axis=0))
        numbers[rank] = np.concatenate([counts, *map(unit, vectors)])
    return found, Rows([sorted(set(own)) for own in names], numbers)


def _is_noun(tree: Tree, token: int) -> bool:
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


def _description(tree: Tree, character: Character) -> list[str]:
    found = []
    lemmas = Counter(tree.lemma[h].lower() for h in character.heads if _is_noun(tree, h))
    for lemma, _ in lemmas.most_common(2):
        found += [f"is {lemma}", *wordnet().ancestors(wordnet().beings.get(lemma, ""))]
    for head in character.heads:
        found += [
            f"amod {tree.lower[c]}" for c in tree.children[head] if tree.relation[c] == "amod"
        ]
    for feature, values in (
        ("pronoun", [PRONOUNS.get(tree.lower[head]) for head in character.heads]),
        ("tag", [tree.tag[head] for head in character.heads if _is_noun(tree, head)]),
    ):
        third = [value for value in values if value not in (None, "i", "you", "we")]
        found += [f"{feature} {value}" for value, _ in Counter(third).most_common(1)]
    return found
