"""Scoring story patterns on ECB+, whose every topic has two stories of one kind."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fabula.annotators.models import DEFAULT_PARSER
from fabula.api.evaluate import Paths
from fabula.api.evaluate_storylines import (
    Evaluation,
    Row,
    by_date,
    found_piles,
    raw,
    read_articles,
    read_gold,
)
from fabula.errors import InputError
from fabula.formats import ecbplus
from fabula.metrics import Score, bootstrap
from fabula.patterns import kinds
from fabula.patterns.stories import find
from fabula.patterns.story_evaluation import nearest_is_twin, pair_counts
from fabula.progress import Progress, silent
from fabula.storylines.articles import Article
from fabula.storylines.build import storyline
from fabula.storylines.coreference import gather
from fabula.storylines.result import Storyline
from fabula.storylines.story import Story
from fabula.storylines.terms import rarity

_THRESHOLDS = np.arange(0.04, 0.6, 0.02)  # among which a baseline's is chosen


class _Told(NamedTuple):
    articles: list[Article]
    story: Storyline


def patterns(gold: Paths, parser: str = DEFAULT_PARSER, progress: Progress = silent) -> Evaluation:
    """The share of ECB+'s stories whose nearest other story is their twin, and the grouping."""
    keys = [key for key in read_gold(gold) if ecbplus.topic(key.id)]
    sizes = Counter(topic for topic, _ in {_story(key.id) for key in keys})
    if set(sizes.values()) != {2} or len({topic % 2 for topic in sizes}) < 2:
        raise InputError("patterns are scored on the twin stories of ECB+; name that corpus")
    articles = by_date(read_articles(map(raw, keys), len(keys), parser, progress))
    given: defaultdict[tuple[int, bool], list[Article]] = defaultdict(list)
    for article in articles:
        given[_story(article.id)].append(article)
    true = [given[key] for key in sorted(given)]
    topics = [topic for topic, _ in sorted(given)]
    folds = [ecbplus.fold(article.id) for article in articles]
    found = [
        pile
        for some in gather(folds)
        for pile in found_piles((articles[n] for n in some), folds[some[0]])
    ]
    settings = {
        "found stories": [_most_of(pile, found) for pile in true],
        "gold stories": true,
        "one article each": [pile[:1] for pile in true],
    }
    rows = []
    for done, (setting, piles) in enumerate(settings.items()):
        progress("Scoring", done, len(settings))
        told = [_tell(pile, number) for number, pile in enumerate(piles)]
        rows += [_row(name, setting, told, topics) for name in _METHODS]
    progress("Scoring", len(settings), len(settings))
    chance = 1 / (len(topics) - 1)
    rows.append(Row("chance", chance, (chance, chance), {"odd topics": chance}))
    protocol = (
        f"The {sum(topic % 2 == 0 for topic in topics)} stories of the even topics, each against "
        f"the other {len(topics) - 1}; settings were chosen on the odd topics. All layers come "
        "from raw text, by weights that never saw the topic. Precision and recall are of the "
        "pairs in one kind, against the twins."
    )
    return Evaluation("patterns", protocol, "twin is nearest", len(keys), rows)


def _story(id: str) -> tuple[int, bool]:
    return ecbplus.topic(id) or 0, id.endswith("plus")


def _tell(pile: list[Article], number: int) -> _Told | None:
    story = pile and Story(pile, ecbplus.fold(pile[0].id))
    return _Told(pile, storyline(story, str(number), "prominence")) if story else None


def _most_of(true: list[Article], found: list[list[Article]]) -> list[Article]:
    """The found story that holds most of a true one. If it is mainly another, that one is lost."""
    own = _story(true[0].id)
    pile = max(found, key=lambda pile: sum(_story(article.id) == own for article in pile))
    return pile if Counter(_story(a.id) for a in pile).most_common(1)[0][0] == own else []


def _bag(words: Iterable[str]) -> kinds.Signature:
    return {w: math.log1p(n) * rarity(w.split(" ")[0]) for w, n in Counter(words).items()}


_METHODS: dict[str, Callable[[_Told], kinds.Signature]] = {
    "fabula": lambda told: kinds.signature(told.story),
    "bag of event lemmas": lambda told: _bag(m.lemma for a in told.articles for m in a.mentions),
    "bag of words, with names": lambda told: _bag(
        word for a in told.articles for sentence in a.sentence_terms for word in sentence
    ),
}


def _row(name: str, setting: str, told: Sequence[_Told | None], topics: list[int]) -> Row:
    rows = kinds.vectors(_METHODS[name](one) if one else {} for one in told)
    right = nearest_is_twin(rows, topics)
    even = np.array(topics) % 2 == 0
    if name == "fabula":
        found = find([one.story for one in told if one])
        groups = [[int(member.story) for member in pattern.members] for pattern in found]
    else:
        odd = np.flatnonzero(~even)

        def f1(least: float) -> float:
            some = [odd[group].tolist() for group in kinds.kinds(rows[odd], least)]
            return Score.of(*pair_counts(some, topics, ~even)).f1

        groups = kinds.kinds(rows, max(_THRESHOLDS, key=f1))
    score = Score.of(*pair_counts(groups, topics, even))
    table = [(right[some].sum(), len(some)) for some in gather(topics) if even[some[0]]]
    interval = bootstrap(table, lambda total: total[0] / total[1])
    parts = {"precision": score.precision, "recall": score.recall}
    parts = {"odd topics": float(right[~even].mean()), **parts}
    return Row(f"{name}: {setting}", float(right[even].mean()), interval, parts)
