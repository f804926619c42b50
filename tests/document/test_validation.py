from itertools import product

import msgspec
import pytest

from fabula.document import Document
from fabula.document.validation import is_date, is_forest, problems

EVENT = {"start": 5, "end": 9}
ENTITY = {"mentions": [{"start": 0, "end": 4}]}
TOKENS = {"start": [0, 5], "end": [4, 9]}


def test_is_forest_on_every_small_graph():
    for heads in product(range(4), repeat=4):
        ends = range(4)
        for _ in range(4):
            ends = [heads[index] for index in ends]
        assert is_forest(heads) == all(heads[index] == index for index in ends)
    assert not is_forest([0, 2])
    assert not is_forest([0, -1])


def test_is_date():
    assert all(map(is_date, ["2021", "2021-07", "2021-07-15", "2021-07-15T09:30:00+01:00"]))
    assert not any(
        map(is_date, ["", "21", "2021-13", "2021-02-30", "2021-W28", "2021-07-1", "XXXX"])
    )


@pytest.mark.parametrize(
    ("layers", "place"),
    [
        ({"tokens": TOKENS | {"tag": ["NN"]}}, "tokens.tag has 1 items"),
        ({"tokens": TOKENS | {"head": [1, 0], "dep": ["a", "b"]}}, "tokens.head"),
        ({"tokens": {"start": [5, 0], "end": [9, 4]}}, "token 1,"),
        ({"sentences": [EVENT, EVENT]}, "its sentences overlap"),
        ({"events": [{"start": 5, "end": 5}]}, "events[0] runs"),
        ({"events": [EVENT | {"parts": [{"start": -1, "end": 2}]}]}, "events[0].parts[0] runs"),
        ({"times": [{"start": 5}]}, "times[0] runs"),
        ({"entities": [{"mentions": []}]}, "entities[0] has no mentions"),
        ({"entities": [{"mentions": [EVENT | {"head": 0}]}]}, "entities[0].mentions[0].head"),
        ({"quotes": [EVENT | {"speaker": 10}]}, "quotes[0].speaker"),
        ({"personae": [{"role": "hero", "entity": -1}]}, "personae[0].entity"),
        ({"valences": [{"event": 1, "value": 0}]}, "valences[0].event"),
        ({"functions": [EVENT | {"symbol": "A", "events": [1]}]}, "functions[0].events[0]"),
        (
            {"plot_links": [{"cause": 0, "effect": 1, "label": "PRECONDITION"}]},
            "plot_links[0].effect",
        ),
    ],
)
def test_each_problem_names_its_place(layers, place):
    sound = {"id": "a", "text": "Rain fell.", "events": [EVENT], "entities": [ENTITY]}
    assert not list(problems(msgspec.convert(sound, Document)))
    [problem] = problems(msgspec.convert(sound | layers, Document))
    assert problem.startswith(place)
