"""From the scores of antecedents to chains, with what is known of each chain so far."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import exp
from typing import NamedTuple

from fabula.annotators.features import KEYS, PRONOUNS, Array
from fabula.annotators.mentions import Phrase, name_start
from fabula.annotators.tree import Tree

_GENDER = {"he": 1, "she": -1}
_TITLES = dict.fromkeys(["mr", "sir", "lord", "king", "prince", "uncle", "master"], 1)
_TITLES |= dict.fromkeys(["mrs", "ms", "miss", "lady", "queen", "princess", "aunt", "madame"], -1)
_UNLIKELY = -5.0
_SPEAKER = KEYS.index("speaker")


class Settings(NamedTuple):
    """In the units of the scores, which are log odds against starting a new chain."""

    threshold: float = 0.0
    other_gender: float = 4.0
    other_name: float = 3.0


@dataclass(eq=False)
class _Chain:
    members: list[int]
    gender: int = 0  # votes for male less votes for female
    names: set[str] = field(default_factory=set)  # the words of a person's names


def build_chains(
    tree: Tree,
    phrases: list[Phrase],
    keys: Array,
    people: list[bool],
    antecedents: Array,
    scores: Array,
    settings: Settings = Settings(),  # noqa: B008
) -> list[list[int]]:
    """Chains of two or more, as indexes of `phrases`. `scores` has a row for each, best first.

    Each phrase in turn joins the chain on which its antecedents' odds add up highest.
    """
    chains = [_start(tree, n, phrase, people[n]) for n, phrase in enumerate(phrases)]
    names = [(chain.gender, *sorted(chain.names)) if chain.names else None for chain in chains]

    def merge(one: _Chain, other: _Chain) -> None:
        small, large = sorted((one, other), key=lambda chain: len(chain.members))
        large.members += small.members
        large.gender += small.gender
        large.names |= small.names
        for member in small.members:
            chains[member] = large

    number_at = {phrase.token: n for n, phrase in enumerate(phrases)}
    spoken = set()
    for n, speaker in enumerate(keys[:, _SPEAKER].tolist()):
        if speaker in number_at and PRONOUNS.get(tree.lower[phrases[n].token]) == "i":
            spoken.add(n)
            if chains[n] is not chains[number_at[speaker]]:
                merge(chains[n], chains[number_at[speaker]])

    bearer: dict[object, int] = {}
    for n, (row, odds) in enumerate(zip(antecedents.tolist(), scores.tolist(), strict=True)):
        totals: defaultdict[_Chain, float] = defaultdict(float)
        for antecedent, score in zip(row, odds, strict=True):
            if score < _UNLIKELY or n in spoken:
                break
            totals[chains[antecedent]] += exp(score - settings.threshold)
        totals.pop(chains[n], None)
        for chain in totals:
            totals[chain] *= exp(-_conflict(chains[n], chain, settings))
        if totals and totals[best := max(totals, key=totals.__getitem__)] > 1:
            merge(chains[n], best)
        # A person's name holds however long they are away, which keeps a book's cast whole.
        if names[n]:
            own, namesake = chains[n], chains[bearer.get(names[n], n)]
            alike = own.names <= namesake.names or namesake.names <= own.names
            if own is not namesake and alike and own.gender * namesake.gender >= 0:
                merge(own, namesake)
            bearer[names[n]] = n
    return [sorted(chain.members) for chain in dict.fromkeys(chains) if len(chain.members) > 1]


def _start(tree: Tree, number: int, phrase: Phrase, person: bool) -> _Chain:
    if not person or tree.tag[phrase.token] != "NNP":
        return _Chain([number], _GENDER.get(PRONOUNS.get(tree.lower[phrase.token], ""), 0))
    words = {w.rstrip(".") for w in tree.lower[name_start(tree, phrase) : phrase.head + 1]}
    return _Chain([number], sum(_TITLES.get(word, 0) for word in words), words - _TITLES.keys())


def _conflict(one: _Chain, other: _Chain, settings: Settings) -> float:
    strangers = bool(one.names and other.names) and one.names.isdisjoint(other.names)
    return settings.other_gender * (one.gender * other.gender < 0) + settings.other_name * strangers
