"""A storyline states no more than its texts do, whichever way they come in."""

import networkx as nx
import pandas as pd
import pytest
from news import build

import fabula
from fabula.annotators.events import triggers
from fabula.annotators.pipeline import STORY_LAYERS, Pipeline
from fabula.document import GOLD, Document
from fabula.storylines.result import Settings

DATE = "2021-07-15"
BLAST = (
    "An explosion destroyed a flour mill in Arnwick on Monday, killing two workers. Police "
    "arrested the owner, who had ignored a warning. The roof collapsed and injured a firefighter."
)
VOTE = "Voters in Kelmark elected Ilse Brandt on Tuesday. Her rival conceded, and resigned."


def story(text):
    document = Pipeline(STORY_LAYERS)(Document(id="a", text=text, date=DATE))
    return build([document], Settings())[0]


def told(text, word):
    return [e for e in story(text).events if any(m.text == word for m in e.mentions)]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("A court on Monday cleared Paul Gray of murdering his wife.", "murdering"),
        ("Gray was acquitted on Monday of stealing the money.", "stealing"),
        ("Gray was acquitted of murder on Monday.", "murder"),
        ("Gray is on trial for killing a guard.", "killing"),
        ("Gray went on trial on Monday for robbing a bank and killing a guard.", "killing"),
        ("A jury found Gray not guilty of robbing the bank.", "robbing"),
        ("Gray was wrongly convicted of killing a guard.", "killing"),
        ("Police arrested Gray on Monday for stealing a car.", "stealing"),
        ("There is no evidence that Gray bribed a judge.", "bribed"),
        ("Reports that he bribed a judge were untrue.", "bribed"),
        ("It is false that Smith robbed the bank.", "robbed"),
        ("It is not true that Smith robbed the bank.", "robbed"),
    ],
)
def test_what_is_unproven_or_refuted_is_no_dated_fact(text, word):
    (event,) = told(text, word)
    assert (event.modality, event.date) == ("UNCERTAIN", None)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Gray was convicted of killing a guard.", "killing"),
        ("Gray was jailed for robbing a bank.", "robbing"),
        ("It is true that Smith robbed the bank.", "robbed"),
        ("No fewer than six people were killed.", "killed"),
    ],
)
def test_what_is_proved_stays_a_fact(text, word):
    (event,) = told(text, word)
    assert (event.modality, event.negated) == ("ACTUAL", False)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Nobody was killed.", "killed"),
        ("No one was killed or injured.", "injured"),
        ("None of the passengers died.", "died"),
        ("The blast killed nobody.", "killed"),
        ("It is false that Smith robbed the bank.", "robbed"),
    ],
)
def test_negation(text, word):
    assert [event.negated for event in told(text, word)] == [True]


@pytest.mark.parametrize(
    ("text", "word", "count"),
    [
        ("Police shot Tom Reed in Leeds. Police shot Ann Hill in York.", "shot", 2),
        (
            "Police arrested a woman in York. Police also arrested a teenager in Hull.",
            "arrested",
            2,
        ),
        ("Police shot a man on Monday. Police shot a man on Tuesday.", "shot", 2),
        ("Police arrested Bob Lane on Monday. Sue Lane was arrested on Monday.", "arrested", 2),
        ("Police arrested Bob Lane on Monday. Mr Lane was arrested at home.", "arrested", 1),
        ("Briton dies in Alps\n\nRobert Buckley dies in the Alps after a fall.", "dies", 1),
    ],
)
def test_other_days_or_names_make_other_events(text, word, count):
    assert len(told(text, word)) == count


def test_a_guess_is_not_printed_for_being_repeated():
    texts = [f"Riots erupted in {x} on Monday after the shooting of a boy." for x in "ABC"]
    rows = pd.DataFrame({"id": [*"abc"], "text": texts, "date": DATE})
    [found] = fabula.build_storylines(rows, read="all", stories="one", jobs=1).storylines
    dated = {(event.label, event.date is not None) for event in found.events}
    assert ("erupted", True) in dated and ("shooting", True) not in dated


def test_opposites_stay_apart():
    text = "A jury acquitted Gray on Monday. The jury convicted Gray on Monday."
    assert told(text, "acquitted") != told(text, "convicted")


def test_an_event_is_not_its_own_cause():
    assert story("No explosion occurred.").links == []


def test_function_words_are_no_events(monkeypatch):
    monkeypatch.setattr(triggers, "spans", lambda places, _: [range(n, n + 1) for n in range(6)])
    found = story("It fell in the big flood.")
    assert {m.text for event in found.events for m in event.mentions} == {"fell", "big", "flood"}


@pytest.fixture(scope="module")
def corpus():
    rows = {"id": ["a", "b"], "text": [BLAST, VOTE], "date": DATE, "category": "news"}
    return fabula.annotate(pd.DataFrame(rows), layers=STORY_LAYERS, jobs=1)


def test_tables_and_graph_say_how_sure_they_are(corpus):
    result = fabula.build_storylines(corpus, read="all", seed=1)
    links, events = result.to_frame("links"), result.to_frame("events").set_index("label")
    assert 0.2 <= links["probability"].min() < 0.5
    chances = nx.get_edge_attributes(nx.parse_graphml(result.to_graphml()), "probability")
    assert chances == links.set_index(["cause", "effect"])["probability"].to_dict()
    assert not events.loc["elected", "date_inferred"]
    assert events["date_inferred"].any()
    assert set(events.loc[["destroyed", "elected"], "modality"]) == {"ACTUAL"}
    assert not events["negated"].any()


@pytest.mark.parametrize("format", ["cat", "timeml"])
def test_an_export_gives_the_same_storylines(corpus, format, tmp_path):
    fabula.export(corpus, format, tmp_path / "out")
    again = fabula.build_storylines(tmp_path / "out", read="all", jobs=1)
    assert again.storylines == fabula.build_storylines(corpus, read="all").storylines
    assert GOLD not in {origin for origins in again.data.models.values() for origin in origins}
