import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from plots import plot, table_of

from fabula.schemas.counts import count
from fabula.schemas.induction import induce
from fabula.schemas.settings import DEFAULTS
from fabula.schemas.smoothing import slot_vectors, smoothed_pmi

TOPICS = {who: [f"{who}-{n}" for n in range(6)] for who in ("cook", "thief", "judge", "nun")}


@pytest.fixture(scope="module")
def counts():
    """Any two verbs of a topic share a subject, except its first two."""
    rng = random.Random(0)
    stories = []
    for who, verbs in list(TOPICS.items()) * 60:
        a, b = rng.choice(list(combinations(verbs, 2))[1:])
        stories.append(f"{who} {a}. {who} {b}")
    return count(table_of([plot(f"d{n}", s) for n, s in enumerate(stories)]), DEFAULTS)


def subjects(counts, *verbs):
    return np.array([3 * counts.verbs.index(verb) for verb in verbs])


def test_an_unseen_pair_of_similar_slots_beats_an_unseen_pair_of_others(counts):
    x, y = subjects(counts, "cook-0", "cook-0"), subjects(counts, "cook-1", "thief-1")
    alike, unlike = smoothed_pmi(counts, slot_vectors(counts), x, y, np.zeros(2))
    assert alike > unlike + 0.5


def test_the_prior_gives_way_as_evidence_grows(counts):
    x, y = subjects(counts, "cook-2"), subjects(counts, "thief-3")
    gaps = []
    for n in (1, 20, 2000):
        margins = np.zeros(len(counts.slots))
        margins[[*x, *y, -1]] = 8 * n, 8 * n, 496 * n  # 8 times as frequent as by chance
        more = replace(counts, margins=margins)
        gaps += [3 - smoothed_pmi(more, slot_vectors(counts), x, y, np.array([n]))[0]]
    assert gaps[0] > gaps[1] > gaps[2] > 0
    assert gaps[2] < 0.01


@pytest.mark.parametrize("size", [12, 300])
def test_a_collection_with_one_story_has_that_schema(size):
    story = "cop arrest man. cop charge man. man deny. jury convict man. - jail man. man appeal"
    [schema] = induce(table_of([plot(f"d{n}", story) for n in range(size)]))
    assert (len(schema.events), len(schema.roles[0].slots), schema.support) == (6, 6, size)
