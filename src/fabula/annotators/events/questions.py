"""What the event model's heads are asked about an event, two events, or an event and a time."""

from collections.abc import Callable, Sequence

import numpy as np

from fabula.annotators.syntax.tree import Tree
from fabula.models.heads import Array, Questions, code

CONNECTIVES = (
    *("after following since", "before until ahead", "when as while during amid", "and", ","),
    *("because due cause result lead spark trigger prompt leave", "for over", "to", "in from"),
    *("that which who", "but although despite or", "; : - -- – —", '" “ ”', "say tell accord"),
)
CONNECTIVE = {word: kind for kind, words in enumerate(CONNECTIVES) for word in words.split()}
TRAITS, PATH = 7, 7  # the number of codes for a word, and for the path between two
_REACH = 6  # sentences back in which a time may hold an event

Tokens = Sequence[int] | Array
_Traits = Callable[[Tree, int], tuple[str, ...]]


def about_events(tree: Tree, first: Tokens, second: Tokens) -> Questions:
    """Of the head words of each two events, the earlier in the text first."""
    return _about(tree, first, second, traits)


def about_times(tree: Tree, events: Tokens, times: Tokens) -> Questions:
    """Of the head words of each event and time."""
    return _about(tree, events, times, _time_traits)


def about_event(token: int, tag: str, modality: str | None, negated: bool) -> Questions:
    """Of an event's head word, with what the rules make of it. This needs no parse."""
    names = (f"tag {tag}", f"rules {modality}", f"negated {negated}", f"{tag} {modality} {negated}")
    return Questions(np.full((1, 4), token), np.array([[*map(code, names)]]))


def in_reach(tree: Tree, event: int, time: int) -> bool:
    """Whether a time is near enough to an event to be asked about, or opens the text."""
    return -1 <= tree.sentence[event] - tree.sentence[time] <= _REACH or tree.sentence[time] == 1


def _about(tree: Tree, first: Tokens, second: Tokens, of_second: _Traits) -> Questions:
    ones, others = (np.asarray(tokens, np.int64).tolist() for tokens in (first, second))
    own = {token: [*map(code, traits(tree, token))] for token in set(ones)}
    later = {token: [code(f"then {x}") for x in of_second(tree, token)] for token in set(others)}
    chains = {token: chain(tree, token) for token in own | later}
    words, codes, no_path = [], [], [0] * PATH
    for one, other in zip(ones, others, strict=True):
        apart = tree.sentence[other] - tree.sentence[one]
        way = no_path if apart else path(tree, chains[one], chains[other])[:PATH]
        far = (abs(apart).bit_length(), apart < 0, abs(other - one).bit_length(), other < one)
        same = tree.lemma[one] == tree.lemma[other]
        codes.append([*own[one], *later[other], *way, code(f"far {far}"), code(f"same {same}")])
        words.append((one, other, *((other, other) if apart else sorted((one, other)))))
    width = 2 * TRAITS + PATH + 2
    return Questions(
        np.array(words, np.int64).reshape(-1, 4), np.array(codes, np.int64).reshape(-1, width)
    )


def chain(tree: Tree, token: int) -> list[int]:
    """A token and its governors, up to the root."""
    found = [token]
    while tree.head[found[-1]] != found[-1]:
        found.append(tree.head[found[-1]])
    return found


def path(tree: Tree, one: list[int], other: list[int]) -> list[int]:
    """Codes for the path between two chains, the steps up and down, and the token at its top."""
    top = next((token for token in one if token in other), one[-1])
    up, down = one[: one.index(top)], other[: other.index(top)] if top in other else other
    steps = [[tree.relation[token] for token in side] for side in (up, down)]
    names = (
        f"path {steps}",
        f"up {steps[0][-1:]}",
        f"down {steps[1][-1:]}",
        f"up by {tree.marker(up[-1]) if up else ''}",
        f"down by {tree.marker(down[-1]) if down else ''}",
        f"top {tree.tag[top]} {bool(up and down)}",
        f"through {CONNECTIVE.get(tree.lemma[top].lower())} {bool(up)} {bool(down)}",
    )
    return [*map(code, names), len(up), len(down), top]


def auxiliaries(tree: Tree, token: int) -> str:
    """Tense, aspect and voice as the text spells them: "had been", "will"."""
    return " ".join(tree.helpers(token))


def traits(tree: Tree, token: int) -> tuple[str, ...]:
    head, determiner = tree.head[token], tree.child(token, "det", "poss")
    slots = {tree.relation[child] for child in tree.children[token]}
    return (
        f"tag {tree.tag[token]}",
        f"relation {tree.relation[token]}",
        f"marker {tree.marker(token)}",
        f"helpers {auxiliaries(tree, token)}",
        f"determiner {determiner and tree.lower[determiner][:3]}",
        f"governor {tree.tag[head][:3]} {CONNECTIVE.get(tree.lemma[head].lower())}",
        f"slots {sorted(slots & {'subj', 'subjpass', 'obj', 'ccomp', 'xcomp'})}",
    )


def _time_traits(tree: Tree, token: int) -> tuple[str, ...]:
    holder = tree.head[token]
    return (
        *traits(tree, token)[:3],
        f"word {'number' if tree.tag[token] == 'CD' else tree.lower[token]}",
        f"holder {tree.tag[holder]} {tree.relation[holder]}",
        f"holder by {tree.marker(holder)}",
        f"sentence {min(tree.sentence[token], 3)}",
    )
