"""The layers that storylines need, on a model-written article."""

import copy

import msgspec
import numpy as np
import pytest

import fabula
from fabula.annotators.events import plot_links, triggers
from fabula.annotators.pipeline import SCHEMA_LAYERS, STORY_LAYERS, Pipeline
from fabula.document import GOLD, Document, Event, Node, PlotLink, Time, TimeLink, Valence
from fabula.document.validation import problems
from fabula.errors import ModelError
from fabula.models import encoder, heads

ARTICLE = """Blast wrecks mill

Published: July 15, 2021

An explosion destroyed a flour mill in Arnwick on Monday, killing two workers. Police arrested the \
owner on Wednesday after he allegedly ignored a warning. The collapse of the roof injured a \
firefighter. The road will reopen on Monday."""


def annotated(text=ARTICLE, layers=STORY_LAYERS, **fields):
    return Pipeline(layers)(Document(id="x", text=text, **fields))


def words(document, event):
    return document.text[event.trigger.start : event.trigger.end]


def event(document, trigger):
    return next(e for e in document.events if words(document, e) == trigger)


@pytest.fixture(scope="module")
def article():
    return annotated()


def test_nouns_are_events_and_the_dateline_is_none(article):
    told = {words(article, e): e.added for e in article.events if not e.minor}
    assert told["explosion"]
    assert not told["destroyed"]
    assert not {"Published", "mill", "workers"} & told.keys()
    assert list(problems(article)) == []


def test_a_noun_event_has_its_fillers(article):
    [filler] = event(article, "collapse").fillers
    assert (filler.slot, ARTICLE[filler.start : filler.end]) == ("OBJ", "the roof")


def test_a_trigger_takes_in_its_particle_and_the_verb_keeps_its_span():
    document = annotated("A fire broke out in the harbour.")
    found = event(document, "broke out")
    assert document.text[found.start : found.end] == "broke"


def test_a_trigger_leaves_out_quotation_marks(monkeypatch):
    monkeypatch.setattr(triggers, "spans", lambda *_: [range(3, 6), range(6, 7)])
    document = annotated('She feared a "disaster".', ("triggers",))
    assert [words(document, e) for e in document.events if not e.minor] == ["disaster"]


def test_triggers_stay_within_a_sentence():
    places = np.eye(3)[[1, 2, 2, 0, 2, 1]]
    found = triggers.spans(places, [0, 0, 1, 1, 1, 1])
    assert found == [range(2), range(2, 3), range(4, 5), range(5, 6)]


def test_events_are_anchored_to_their_days(article):
    days = {
        words(article, article.events[link.target.index]): article.times[link.source.index].value
        for link in article.time_links
        if link.relation == "CONTAINS"
    }
    assert days["destroyed"] == days["killing"] == days["explosion"] == "2021-07-12"
    assert (days["arrested"], days["reopen"]) == ("2021-07-14", "2021-07-19")


def test_what_an_event_follows_has_its_day_only_as_a_guess():
    document = annotated("Riots erupted on Monday after the shooting of a boy.", date="2021-07-15")
    scores = {
        document.events[link.target.index].lemma: link.score
        for link in document.time_links
        if link.relation == "CONTAINS"
    }
    assert scores["shooting"] < 0.5 < scores["erupt"]


def test_an_unresolved_day_does_not_hand_its_event_to_another_date():
    document = annotated("A mill exploded on Monday. It was built in 1950.")
    anchors = {
        x.target.index: x.source.index for x in document.time_links if x.relation == "CONTAINS"
    }
    assert [document.times[anchors[number]].value for number in (0, 1)] == [None, "1950"]


def test_order_and_cause_follow_the_meaning_and_not_the_text():
    document = annotated("Two workers died after a boiler exploded.")
    died, exploded = (document.events.index(event(document, w)) for w in ("died", "exploded"))
    [order] = document.time_links
    assert (order.source.index, order.relation, order.target.index) == (exploded, "BEFORE", died)
    [link] = document.plot_links
    assert (link.cause, link.effect, link.label) == (exploded, died, "FALLING_ACTION")


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("The bridge collapsed because of the flood.", True),
        ("The riot in Arnwick followed a protest.", False),
    ],
)
def test_a_stated_cause_is_told_from_what_only_leads_to_an_event(text, stated):
    [link] = annotated(text).plot_links
    assert link.effect == 0 and link.score > 0.5
    assert (link.stated > 0.5) == stated


def test_a_link_is_no_surer_than_its_ends(article):
    number = article.events.index(event(article, "ignored"))
    links = [link for link in article.plot_links if number in (link.cause, link.effect)]
    assert {link.modality for link in links} == {"UNCERTAIN"}


def test_the_second_pass_sees_a_link_between_other_mentions():
    first, second = plot_links.candidates(4)
    same = np.array([(a, b) in ((0, 2), (1, 3)) for a, b in zip(first, second, strict=True)]) * 1.0
    linked = ((first == 0) & (second == 1)) * 0.9
    rows = plot_links.spread(np.array([0, 0, 1, 2]), first, second, same, linked)
    assert rows[:, 4] == pytest.approx([0.9, 0, 0.9, 0.9, 0, 0.9])


def test_pairs_grow_linearly():
    assert len(plot_links.candidates(120)[0]) < 2.3 * len(plot_links.candidates(60)[0])


@pytest.mark.parametrize(
    "text",
    [
        "The riot in Arnwick followed a protest.",
        "The protest was followed by a riot.",
        "The riot in Arnwick followed a vigil.",
    ],
)
def test_what_follows_comes_second(text):
    document = annotated(text)
    riot = document.events.index(event(document, "riot"))
    assert [x.target.index for x in document.time_links if x.relation == "BEFORE"] == [riot]
    effects = [document.events[x.effect].lemma for x in document.plot_links if x.cause == riot]
    assert not {"protest", "vigil"} & {*effects}


def test_what_has_happened_is_not_anchored_after_its_article():
    text = (
        "The cabinet voted to lift the order on Saturday. It ordered a review, due in March 2020."
    )
    document = annotated(text, date="2020-01-01")
    days = {
        document.events[x.target.index].lemma: document.times[x.source.index].value
        for x in document.time_links
        if x.relation == "CONTAINS" and document.events[x.target.index].happened
    }
    assert days["vote"] == "2019-12-28"
    assert max(days.values()) <= "2020-01-01"


@pytest.mark.parametrize(
    ("text", "lemma", "happened"),
    [
        ("The virus may cause 30,000 more deaths by August.", "death", False),
        ("The virus caused 30,000 more deaths.", "death", True),
        ("They may investigate the deaths.", "death", True),
        ("She denied the alleged attack.", "attack", False),
        ("There was no explosion.", "explosion", False),
        ("The storm did not cause any injuries.", "injury", False),
        ("The trial will begin in May.", "trial", False),
    ],
)
def test_whether_the_event_of_a_noun_happened(text, lemma, happened):
    document = annotated(text, ("triggers",))
    assert [e.happened for e in document.events if e.lemma == lemma] == [happened]


def test_a_noun_takes_the_date_that_is_said_of_it():
    document = annotated("Six died in last week's attack.", date="2021-07-15")
    assert event(document, "died").time is None
    assert document.times[event(document, "attack").time].value == "2021-W27"


def test_vectors_bring_synonyms_together():
    document = annotated("The blast shook the town. The explosion was loud. Voters elected her.")
    blast, explosion, elected = (
        np.frombuffer(event(document, word).vector, np.int8)[: heads.MEANING] / 127
        for word in ("blast", "explosion", "elected")
    )
    assert np.linalg.norm(blast) == pytest.approx(1, abs=0.02)
    assert blast @ explosion > blast @ elected + 0.2


def test_vectors_of_other_weights_are_made_again(article):
    document = copy.deepcopy(article)
    document.layers["vectors"] = "fabula 0.2.0"
    for one in document.events:
        one.vector = bytes(384)
    assert Pipeline(STORY_LAYERS)(document) == article


def test_the_layers_of_schemas_stay_as_they_were(article):
    plain = annotated(layers=SCHEMA_LAYERS)
    kept = [(e.start, e.end, e.lemma, e.participants) for e in article.events if not e.added]
    assert kept == [(e.start, e.end, e.lemma, e.participants) for e in plain.events]
    assert article.entities == plain.entities


def test_schemas_are_the_same_with_all_layers():
    from importlib.resources import files

    lines = (files("fabula") / "demo" / "courts.jsonl").read_bytes().splitlines()
    texts = [msgspec.json.decode(line)["text"] for line in lines[:25]]
    plain, full = (
        fabula.induce_schemas(fabula.annotate(texts, layers=layers, jobs=1)).data
        for layers in (SCHEMA_LAYERS, "all")
    )
    assert plain.categories["all"].schemas
    assert plain == full


def test_gold_layers_are_never_overwritten():
    start = ARTICLE.index("flour")
    given = {
        "events": [Event(start, start + 5, "flour", label="STATE"), Event(0, 5, "blast")],
        "times": [Time(start, start + 5, "1999", "DATE")],
        "time_links": [TimeLink(Node("times", 0), Node("events", 0), "AFTER")],
        "plot_links": [PlotLink(0, 1, "PRECONDITION")],
    }
    document = Document(
        id="x", text=ARTICLE, layers=dict.fromkeys(given, GOLD), **copy.deepcopy(given)
    )
    Pipeline(STORY_LAYERS)(document)
    assert [(e.trigger.start, e.label, e.minor) for e in document.events] == [
        (start, "STATE", False),
        (0, None, False),
    ]
    for layer in ("times", "time_links", "plot_links"):
        assert (getattr(document, layer), document.layers[layer]) == (given[layer], GOLD)


def test_gold_events_out_of_text_order_get_their_links():
    text = "Two workers died after a boiler exploded."
    events = [Event(32, 40), Event(12, 16)]
    document = Document(id="x", text=text, events=events, layers={"events": GOLD})
    Pipeline(STORY_LAYERS)(document)
    assert [(link.cause, link.effect) for link in document.plot_links] == [(0, 1)]


def test_what_points_at_an_event_follows_it_when_nouns_are_added():
    document = annotated("The explosion destroyed a mill.", SCHEMA_LAYERS)
    document.valences = [Valence(0, -3)]
    Pipeline(STORY_LAYERS)(document)
    assert [e.lemma for e in document.events] == ["explosion", "destroy"]
    assert document.valences[0].event == 1


@pytest.mark.parametrize(
    "text",
    [
        "",
        " ",
        ".",
        "Yes.",
        "Run!",
        "\x00 ☃ 12:30",
        "fell " * 400,
        "12 " * 30,
        "Net fell 12 vs 14 7 " * 9,
    ],
)
def test_odd_texts(text):
    document = annotated(text, date="2021-07-15")
    assert set(STORY_LAYERS) <= document.layers.keys()
    assert list(problems(document)) == []


def test_the_encoder_gives_each_word_a_vector_however_long_the_sentence():
    assert encoder.encode(["Zürich's", "", "x" * 500] * 60).shape == (180, 3, encoder.SIZE)


def test_the_encoder_is_fetched_once(tmp_path, monkeypatch):
    source = encoder.folder()
    monkeypatch.setenv("FABULA_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda _, name, **__: source / name)
    fetched = encoder.folder()
    assert fetched.is_relative_to(tmp_path)

    def offline(*_, **__):
        raise OSError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    assert encoder.folder() == fetched
    (fetched / "vocab.txt").unlink()
    with pytest.raises(ModelError, match=r"`fabula fetch`.*copy all-MiniLM-L6-v2 into"):
        encoder.folder()
