import csv
import json
import random

import pytest
from plots import RACE, TAKEOVER, TRIAL, collection, plot

import fabula
from fabula.corpus import write_corpus
from fabula.errors import InputError, StoreError, TooLittleTextError
from fabula.schemas.settings import PAPER

TRIAL_VERBS = {"arrest", "charge", "convict", "sentence"}


def documents():
    return [
        *collection(45, (TRIAL, TRIAL, RACE), category="courts"),
        *collection(30, (TAKEOVER, RACE), seed=1, category="deals"),
        plot("lonely", "cat nap. cat purr", ["pets"]),
    ]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write_corpus(documents(), tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
def result(corpus):
    return fabula.induce_schemas(corpus)


def test_each_category_has_its_own_schemas_ranked_by_support(result):
    courts, deals, pets = result.categories.values()
    assert (courts.documents, deals.documents, pets.documents) == (45, 30, 1)
    assert [(set(s.events), s.support) for s in courts.schemas] == [
        (TRIAL_VERBS, 30),
        ({"train", "qualify", "win", "dedicate"}, 15),
    ]
    assert not any(TRIAL_VERBS & set(schema.events) for schema in deals.schemas)
    assert pets.schemas == []
    assert "1 document; it takes about 50" in pets.note


def test_flat_pools_the_categories(corpus):
    [(name, category)] = fabula.induce_schemas(corpus, flat=True).categories.items()
    assert (name, category.documents) == ("all", 76)
    assert [schema.support for schema in category.schemas[:3]] == [30, 30, 15]


def test_passages_point_into_their_documents(result, corpus):
    trial = result.categories["courts"].schemas[0]
    assert len({example.document for example in trial.examples}) == 3
    for example in trial.examples:
        text = corpus[example.document].text
        assert text[example.start : example.end] == example.text
        marked = {(text[mark.start : mark.end], mark.role) for mark in example.marks}
        assert marked == {("man", 0), ("police", 1), *((verb, None) for verb in TRIAL_VERBS)}


def test_the_order_of_the_input_does_not_matter(result):
    shuffled = random.Random(0).sample(documents(), 76)
    assert fabula.induce_schemas(shuffled).to_json() == result.to_json()


def test_the_papers_settings_can_be_changed_and_are_recorded(corpus):
    result = fabula.induce_schemas(corpus, paper=True, schemas=5, germinator="linear")
    assert result.data.settings == PAPER.but(schemas=5, germinator="linear")
    assert len(result.categories["courts"].schemas) == 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"events": 1}, "events must be a whole number from 2 to 30; got 1"),
        ({"beta": float("nan")}, "beta must be a number"),
        ({"germinator": "best"}, "counter-training, linear, random-walk; got 'best'"),
        ({"stop_verbs": "say"}, "a list of verbs"),
    ],
)
def test_bad_settings_are_named(corpus, options, message):
    with pytest.raises(InputError, match=message):
        fabula.induce_schemas(corpus, **options)


def test_too_little_text_says_how_much_is_needed():
    with pytest.raises(TooLittleTextError, match="2 documents; it takes about 50"):
        fabula.induce_schemas([plot("a", TRIAL), plot("b", RACE)])


def test_a_whole_book_is_told_to_be_split():
    with pytest.raises(TooLittleTextError, match=r"1 document; cut .* --split"):
        fabula.induce_schemas([plot("novel", ". ".join([TRIAL] * 300))])


def test_save_and_load(result, tmp_path):
    folder = result.save(tmp_path / "new" / "out")
    assert fabula.Schemas.load(folder) == result == fabula.Schemas.load(folder / "result.json")
    for name in result.table_names:
        with (folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        frame = result.to_frame(name)
        assert (header, len(rows)) == (list(frame.columns), len(frame))


def test_the_frame_has_a_row_for_each_schema(result):
    frame = result.to_frame()
    assert frame[["category", "schema", "support"]].values.tolist() == [
        ["courts", 1, 30],
        ["courts", 2, 15],
        ["deals", 1, 15],
        ["deals", 2, 15],
    ]
    assert frame.roles[0].startswith("man (")


@pytest.mark.parametrize("name", ["report.html", "slots.csv", "result.json"])
def test_saving_spares_a_file_of_the_users(result, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(StoreError, match="another folder"):
        result.save(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.update(format_version=99), "upgrade fabula"),
        (lambda data: data.update(analysis="storyline"), "a result of `fabula storyline`"),
        (lambda data: data.pop("categories"), "damaged"),
        (lambda data: data["categories"]["courts"]["schemas"][0]["events"].pop(), "not among"),
    ],
)
def test_loading_names_what_is_wrong(result, tmp_path, damage, message):
    data = json.loads(result.to_json())
    damage(data)
    (tmp_path / "result.json").write_text(json.dumps(data))
    with pytest.raises(StoreError, match=message):
        fabula.Schemas.load(tmp_path)


def test_saved_schemas_are_found_in_new_documents(result):
    before = result.to_json()
    found = result.apply(
        [
            plot("theft", "cop arrest thief. judge sentence thief. cat nap"),
            plot("deal", "bank acquire shop. bank rename shop", ["deals"]),
            plot("misfiled", "cop arrest thief. cop charge thief", ["deals"]),
        ]
    )
    rows = found.to_frame("documents")
    assert rows[["category", "document"]].values.tolist() == [
        ["courts", "theft"],
        ["deals", "deal"],
    ]
    assert rows.presence.tolist() == pytest.approx([2 / 3, 1], abs=1e-3)
    trial, race = found.categories["courts"].schemas
    assert (trial.support, race.support, race.examples) == (1, 0, [])
    assert trial.examples[0].text == "cop arrest thief . judge sentence thief ."
    assert result.to_json() == before


def test_a_text_with_no_event_matches_nothing(result):
    document = plot("still", "cat nap")
    document.events = []
    assert result.apply([document]).to_frame("documents").empty


def test_applying_never_overwrites_the_schemas(result, corpus, tmp_path):
    result.save(tmp_path)
    with pytest.raises(StoreError, match="would be lost"):
        result.apply(corpus, tmp_path)
    with pytest.raises(StoreError, match="would be lost"):
        result.apply(corpus).save(tmp_path)
    assert fabula.Schemas.load(tmp_path) == result
