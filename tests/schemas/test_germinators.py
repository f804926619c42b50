"""What every germinator must do, and then what is particular to each."""

import random
from collections import Counter

import pytest
from equations import Plain
from plots import collection, noise, plot, table_of

from fabula.schemas.germinators import GERMINATORS
from fabula.schemas.induction import grow_verb_sets, induce
from fabula.schemas.settings import DEFAULTS, PAPER


@pytest.fixture(params=[(g, s) for g in GERMINATORS for s in ("default", "paper")], ids="-".join)
def settings(request):
    germinator, name = request.param
    return (PAPER if name == "paper" else DEFAULTS).but(germinator=germinator)


@pytest.fixture(scope="module")
def documents():
    rng = random.Random(0)
    return [*collection(90), *(plot(f"n{n}", noise(rng, 15)) for n in range(60))]


def test_finds_a_planted_schema_with_its_roles_and_types(settings, documents):
    # With the bonus, a strong chain takes slots that were never seen with it.
    schemas = induce(table_of(documents), settings.but(events=4, chain_bonus=False))
    trial = next(s for s in schemas if set(s.events) == {"arrest", "charge", "convict", "sentence"})
    suspect, police = trial.roles
    assert sorted(suspect.slots) == [(verb, "OBJ") for verb in sorted(trial.events)]
    assert sorted(police.slots) == [("arrest", "SUBJ"), ("charge", "SUBJ")]
    assert (suspect.types, police.types) == (["man"], ["police"])
    assert sorted(trial.lone_slots) == [("convict", "SUBJ"), ("sentence", "SUBJ")]
    assert trial.support == 30


def test_schemas_are_well_formed(settings, documents):
    schemas = induce(table_of(documents), settings.but(events=5, schemas=25, stop_verbs=["v0"]))
    assert 0 < len(schemas) <= 25
    for schema in schemas:
        assert len(set(schema.events)) == len(schema.events) <= 5
        assert "v0" not in schema.events
        slots = [*schema.lone_slots, *(slot for role in schema.roles for slot in role.slots)]
        assert len(set(slots)) == len(slots)
        assert {verb for verb, _ in slots} == set(schema.events)
        for role in schema.roles:
            assert len({verb for verb, _ in role.slots}) == len(role.slots) > 1


def test_order_and_sharding_of_the_input_do_not_matter(settings, documents):
    shuffled = random.Random(1).sample(documents, len(documents))
    assert induce(table_of(shuffled, shard=11), settings) == induce(table_of(documents), settings)


def test_a_subset_gives_what_it_gives_alone(settings, documents):
    subset = table_of(documents).select(range(0, len(documents), 2))
    alone = table_of(sorted(documents, key=lambda d: d.id)[::2])
    assert induce(subset, settings) == induce(alone, settings)


@pytest.mark.parametrize("stories", [[], ["- rain"], ["cat say. cat be"]])
def test_nothing_to_count_gives_no_schemas(settings, stories):
    assert induce(table_of([plot("d", story) for story in stories]), settings) == []


def test_linear_uses_each_verb_once(documents):
    grown = grow_verb_sets(table_of(documents), PAPER.but(germinator="linear"))
    verbs = {event.lemma for d in documents for event in d.events if event.participants}
    assert Counter(verb for schema in grown for verb in schema) == dict.fromkeys(verbs, 1)


def test_counter_training_takes_the_verb_most_above_its_mean():
    rng = random.Random(3)
    documents = [plot(f"d{n}", noise(rng, 12, verbs=20)) for n in range(60)]
    settings = PAPER.but(events=2, schemas=8)
    plain = Plain(documents, settings)
    frequency = Counter(e.lemma for d in documents for e in d.events for _ in e.participants)
    verbs = sorted(frequency, key=lambda verb: (-frequency[verb], verb))
    scores = {
        seed: {v: plain.narsim([[x] for x in plain.slots_of(seed)], v) for v in verbs}
        for seed in verbs[:8]
    }
    mean = {v: sum(row[v] for row in scores.values()) / 8 for v in verbs}
    assert grow_verb_sets(table_of(documents), settings) == [
        [seed, max((v for v in verbs if v != seed), key=lambda v: row[v] - mean[v])]
        for seed, row in scores.items()
    ]


def test_random_walk_draws_in_proportion_to_two_to_the_narsim():
    stories = ["cat start. cat run"] * 12 + ["cat start. cat walk"] * 4 + ["cat eat. cat nap"] * 15
    documents = [plot(f"d{n}", story) for n, story in enumerate(stories)]
    settings = PAPER.but(germinator="random-walk", events=2, schemas=1)
    plain, table = Plain(documents, settings), table_of(documents)
    run, walk = (2 ** plain.narsim([[("start", "SUBJ")]], verb) for verb in ("run", "walk"))
    drawn = Counter(grow_verb_sets(table, settings.but(seed=n))[0][1] for n in range(400))
    assert drawn.keys() == {"run", "walk"}
    assert drawn["run"] / 400 == pytest.approx(run / (run + walk), abs=0.06)
