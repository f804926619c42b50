import json

import pytest
from correctable import ANN, CRASH, FIRE, MODEL, news, saved, sentence, words
from news import worked_example
from typer.testing import CliRunner

import fabula
from fabula.cli import app
from fabula.errors import FabulaWarning
from fabula.review.corrections import file
from fabula.review.corrections.anchors import Anchor
from fabula.review.corrections.kinds import (
    Climax,
    EntryVerdict,
    LinkVerdict,
    Move,
    Naming,
    Redating,
    Requoting,
    Split,
)
from fabula.storylines.result import Episode
from fabula.storylines.settling import settle


@pytest.fixture
def correct(tmp_path):
    def run(*corrections, source=None):
        source = source or news().subset(FIRE)
        path = saved(tmp_path, *corrections)
        result = fabula.build_storylines(source, stories="one", corrections=path, jobs=1)
        result.to_html()
        return result

    return run


@pytest.fixture(scope="module")
def fire():
    return sentence(news()["courts-14"], "Fire swept")


@pytest.fixture(scope="module")
def arrest():
    return sentence(news()["courts-15"], "Detectives investigating")


def entries(result):
    return {Anchor.of(e.span): e for story in result.storylines for e in story.chronology}


def test_a_new_date_reorders_the_story_and_is_in_every_export(correct, fire):
    result = correct(Redating(fire, "2018-02", **ANN), Climax(fire, **ANN))
    (story,), entry = result.storylines, entries(result)[fire]
    assert [e for e in story.chronology if e.date][-1] is entry
    assert (entry.date, entry.basis, entry.confirmed) == ("2018-02", "corrected", "Ann")
    assert story.climax_confirmed == "Ann"
    # Only what its own sentence gives as its consequence still follows it.
    effects = {link.effect for link in story.links if link.cause == entry.event}
    assert set(story.account.after) <= effects - {one.event for one in story.chronology}
    assert story.account.before
    assert "**February 2018** (date corrected) (confirmed by Ann)" in result.to_markdown()
    assert "confirmed by Ann" in json.dumps(result.to_timelinejs())
    assert result.to_graph().nodes[entry.event]["confirmed"] == "Ann"
    assert result.to_frame("chronology")["confirmed"].dropna().tolist() == ["Ann"]


def test_a_person_outranks_a_model_whoever_spoke_last(correct, fire, arrest):
    result = correct(
        *(EntryVerdict(fire, "confirm", **ANN), EntryVerdict(fire, "strike", **MODEL)),
        *(EntryVerdict(arrest, "strike", **ANN), Climax(arrest, **MODEL)),
        LinkVerdict(fire, arrest, "confirm", **MODEL),
    )
    (story,) = result.storylines
    assert entries(result)[fire].confirmed == "Ann"
    assert arrest not in entries(result)
    assert not story.climax
    assert not any(link.confirmed for link in story.links)


def test_a_confirmed_sentence_is_an_entry_though_the_run_did_not_choose_it(correct):
    document = news()["courts-14"]
    last = Anchor.at(
        document.id, document.text, *[(s.start, s.end) for s in document.sentences][-1]
    )
    assert last not in entries(correct())
    entry = entries(correct(EntryVerdict(last, "confirm", "2017-03-14", **MODEL)))[last]
    assert (entry.date, entry.confirmed) == ("2017-03-14", "big (model)")


def test_another_sentence_is_shown_and_then_split_off(correct, fire):
    other = sentence(news()["courts-18"], "The watchman")
    requoted = Requoting(fire, other, **ANN)
    shown = entries(correct(EntryVerdict(other, "strike", **MODEL), requoted))
    assert fire not in shown
    assert (shown[other].date, shown[other].basis) == ("2017-03-13", "context")
    assert shown[other].sources[:2] == ["courts-18", "courts-14"]
    shown = entries(correct(requoted, Split(fire, other, **ANN)))
    assert "courts-18" not in shown[fire].sources
    assert shown[other].event != shown[fire].event


def test_a_sentence_that_has_become_an_entry_is_not_shown_twice(correct, fire, arrest):
    (story,) = correct(Climax(arrest, **ANN), Requoting(fire, arrest, **ANN)).storylines
    (entry,) = (entry for entry in story.chronology if arrest.overlap(entry.span))
    assert (entry.sources[:2], story.climax) == (["courts-15", "courts-14"], [entry.event])


def test_a_clause_becomes_a_cause_and_goes_with_its_link(correct, fire):
    effect = words(news()["courts-14"], "destroying eleven vessels")
    added = LinkVerdict(fire, effect, "confirm", **ANN)
    table = correct(added).to_frame("links").dropna(subset="confirmed")
    assert table["effect_label"].str.startswith(effect.text).tolist() == [True]
    (story,) = correct(added, LinkVerdict(fire, effect, "strike", **ANN)).storylines
    assert not any(event.label.startswith(effect.text) for event in story.events)


def test_a_correction_follows_its_words_into_a_renamed_and_edited_text(correct, fire):
    text = "A night of sirens.\n\n" + news()["courts-14"].text
    source = [fabula.Document(id="renamed", text=text, date="2017-03-14")]
    (entry,) = (
        e
        for e in entries(correct(Redating(fire, "1999", **ANN), source=source)).values()
        if e.confirmed
    )
    assert (entry.span.document, entry.span.start, entry.date) == ("renamed", 20, "1999")


def test_every_event_of_an_annotated_story_can_be_corrected(correct):
    one, _ = documents = worked_example()
    shot, killed, aimed = (words(one, word) for word in ("shot", "killed", "aimed"))
    made = Climax(killed, **ANN), LinkVerdict(shot, killed, "strike", **ANN)
    (story,) = correct(*made, EntryVerdict(aimed, "strike", **ANN), source=documents).storylines
    labels = {event.id: event.mentions[0].lemma for event in story.events}
    assert (len(labels), labels[story.climax[0]], story.links) == (2, "kill", [])


def test_the_folder_keeps_corrections_and_says_which_no_longer_fit(tmp_path, fire):
    out, lost = tmp_path / "out", Anchor("gone", 0, 40, "Nobody ever wrote this sentence anywhere.")
    crash = sentence(news()[CRASH[0]], "A music teacher")
    made = [
        Move(crash, fire, **ANN),
        Redating(lost, "2001", **ANN),
        Naming("x", events=("a",), **ANN),
    ]
    command = ["storyline", str(news().path), "-o", str(out), "--jobs", "1"]
    run = CliRunner().invoke(app, [*command, "--corrections", str(saved(tmp_path, *made))])
    assert "Corrections: 1 of 3 applied" in run.stdout
    assert "2 corrections no longer fit" in run.stderr
    assert "date “Nobody ever wrote this sentence anywhere.”: its words are no longer" in run.stderr

    with pytest.warns(FabulaWarning) as said:
        again = fabula.build_storylines(news(), out, jobs=1)
    assert str(said[0].message).startswith("Keeping 3 corrections from")
    assert again.storylines[0].documents == [*FIRE, CRASH[0]]
    assert again.storylines[0].sources[-1].confirmed == "Ann"

    fabula.build_storylines(news().subset(FIRE), jobs=1).save(out)
    assert file.read(out / "corrections.jsonl") == made
    assert file.read(again.save(tmp_path / "copy") / "corrections.jsonl") == made


def test_episodes_follow_their_entries(correct):
    (story,) = correct().storylines
    first, second, third, *_, last = (entry for entry in story.chronology if entry.date)
    ids = [entry.event for entry in story.chronology if entry.date]
    story.episodes = [
        Episode(first.date, second.date, first.event, ids[:2]),
        Episode(third.date, last.date, last.event, ids[2:]),
    ]
    second.date = next(event for event in story.events if event.id == second.event).date = "2030"
    settle(story, struck=[last.event], deposed=ids[2:])
    assert story.episodes == [
        Episode(first.date, first.date, first.event, ids[:1]),
        Episode(third.date, "2030", second.event, [*ids[2:-1], second.event]),
    ]
