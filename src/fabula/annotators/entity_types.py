"""The type of each entity, by the back-off of Simonson and Davis."""

from collections import Counter
from collections.abc import Iterator

from fabula.annotators.features import PRONOUNS
from fabula.annotators.mentions import head_of, is_group
from fabula.annotators.tree import Tree
from fabula.document import Document, Entity

FALLBACK = "THING"
_PRONOUN_CLASSES = {"i": "PERSON", "you": "PERSON", "he": "PERSON", "she": "PERSON", "we": "PEOPLE"}
_PRONOUN_CLASSES |= {"they": "PEOPLE", "it": FALLBACK}


def annotate(document: Document, tree: Tree) -> None:
    """Its commonest head noun, else the class of its names, else that of its pronouns."""
    tokens = document.tokens
    classes = {
        token: name.label
        for name in document.names
        for token in tokens.within(name.start, name.end)
    }
    for entity in document.entities:
        heads = list(_heads(document, tree, entity))
        choices = (
            [tree.lemma[noun].lower() for head in heads for noun in _common_nouns(tree, head)],
            [classes[head] for head in heads if classes.get(head, "MISC") != "MISC"],
            [_PRONOUN_CLASSES[PRONOUNS[w]] for h in heads if (w := tree.lower[h]) in PRONOUNS],
            [FALLBACK],
        )
        votes = next(filter(None, choices))
        entity.type = votes[0] if len(votes) == 1 else Counter(votes).most_common(1)[0][0]


def _heads(document: Document, tree: Tree, entity: Entity) -> Iterator[int]:
    for mention in entity.mentions:
        if span := document.tokens.within(mention.start, mention.end):
            head = head_of(tree, span)
            if not is_group(tree, head, span):
                yield head


def _common_nouns(tree: Tree, head: int) -> Iterator[int]:
    """The head if it is a common noun, else what it is said to be: "Tom, a baker,"."""
    nouns = [head]
    if tree.tag[head] not in ("NN", "NNS"):
        governor = tree.head[head]
        nouns = [child for child in tree.children[head] if tree.relation[child] == "appos"]
        predicated = tree.relation[head] == "subj" and tree.child(governor, "cop") is not None
        bare = tree.child(governor, "case") is None and tree.lower[head] not in (
            "it",
            "this",
            "that",
        )
        if tree.relation[head] == "appos" or (predicated and bare):
            nouns.append(governor)
    return (n for n in nouns if tree.tag[n] in ("NN", "NNS") and tree.words[n][0].isalpha())
