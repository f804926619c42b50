import random
from itertools import combinations

import pytest
from plots import collection, noise, plot, table_of

from fabula.schemas.induction import induce
from fabula.schemas.settings import DEFAULTS

WINNERS = [f"star win, star scoop, star {a}, star {b}" for a, b in ("ab", "cd", "ef")]


@pytest.fixture(scope="module")
def table():
    pair = [plot(f"p{n}", "star win, star scoop") for n in range(60)]
    return table_of([*collection(90), *collection(9, WINNERS, category="w"), *pair])


def test_near_copies_are_dropped_unless_all_are_asked_for(table):
    def overlaps(settings):
        schemas = induce(table, settings)
        return [len({*a.events} & {*b.events}) for a, b in combinations(schemas, 2)]

    assert max(overlaps(DEFAULTS.but(events=4))) <= 2
    assert max(overlaps(DEFAULTS.but(events=4, max_overlap=1))) == 4


def test_one_strong_pair_leads_only_one_schema(table):
    schemas = induce(table, DEFAULTS.but(events=4))
    assert sum({"win", "scoop"} <= {*s.events} for s in schemas if not s.minor) == 1


def test_minor_schemas_are_added_after_the_leading_ones(monkeypatch):
    rng = random.Random(0)
    table = table_of([plot(f"d{n}", noise(rng, 15, verbs=80)) for n in range(150)])
    schemas = induce(table)
    monkeypatch.setattr("fabula.schemas.selection.SOWINGS", 1)
    leading = induce(table)
    minor = schemas[len(leading) :]
    assert schemas[: len(leading)] == leading
    assert {schema.minor for schema in minor} == {True}
    assert minor == sorted(minor, key=lambda schema: -schema.support)


@pytest.mark.parametrize(("witnesses", "kept"), [(2, False), (3, True)])
def test_a_verb_needs_more_than_one_barely_attested_pair(witnesses, kept):
    extra = [plot(f"x{n}", "- convict man. man faint") for n in range(witnesses)]
    trial = next(s for s in induce(table_of(collection(90) + extra)) if "arrest" in s.events)
    assert ("faint" in trial.events) == kept
