import json
import random
from pathlib import Path

import pytest
from filelock import FileLock

from fabula.annotators import pipeline
from fabula.annotators.pipeline import Pipeline
from fabula.corpus import Corpus, shards, update, write_corpus
from fabula.document import Document
from fabula.document.validation import problems
from fabula.errors import InputError, StoreError

TEXTS = {
    "a": "Ann sold her farm. She moved to Leeds.",
    "b": '"I saw nothing," said Tom.',
    "c": "The dam failed, and engineers closed the road.",
}


def documents(texts=TEXTS, **fields):
    return [Document(id=id, text=text, **fields) for id, text in texts.items()]


def store(folder, texts=TEXTS, **options):
    return write_corpus(documents(texts), folder, Pipeline(), **options)


@pytest.fixture
def a_shard_each(monkeypatch):
    monkeypatch.setattr(update, "_SHARD_CHARACTERS", (1, 1))


def test_what_is_stored_reads_back_equal(tmp_path):
    given = documents(title="T", categories=["x"], date="2020", meta={"k": "v"}, salient=["Ann"])
    write_corpus(given, tmp_path, Pipeline())
    corpus = Corpus.open(tmp_path)
    assert list(corpus) == [Pipeline()(document) for document in given]
    assert corpus["b"].text == TEXTS["b"]
    with pytest.raises(InputError, match="no document with the id 'z'"):
        corpus["z"]


@pytest.mark.parametrize("name", ["propplearner", "esc/annotated_data/v1.0/1", "gum/dev"])
def test_every_gold_layer_survives_the_store(corpora, tmp_path, name):
    from fabula import formats

    given = sorted(
        formats.read(corpora / name, formats.ReadOptions(), formats.Notes()), key=lambda d: d.id
    )
    for stored, gold in zip(write_corpus(given, tmp_path), given, strict=True):
        assert stored == Pipeline(())(gold)


def test_a_second_run_annotates_only_what_is_new_or_changed(tmp_path):
    assert store(tmp_path / "kept").summary.annotated == 3
    assert store(tmp_path / "kept").summary.annotated == 0
    later = {"renamed": TEXTS["a"], "b": "Tom changed his story.", "d": "Nobody came."}
    corpus = store(tmp_path / "kept", later)
    assert corpus.summary.annotated == 2
    assert list(corpus) == list(store(tmp_path / "fresh", later))


def test_a_text_that_leaves_the_input_leaves_the_disk(tmp_path):
    store(tmp_path)
    store(tmp_path, {"a": TEXTS["a"]})
    kept = [shards.read_table(path)["text"].to_pylist() for path in tmp_path.glob("shards/*")]
    assert kept == [[TEXTS["a"]]]


def test_a_new_model_annotates_again(tmp_path, monkeypatch):
    store(tmp_path)
    monkeypatch.setattr(pipeline, "_weights", lambda annotator: ", newer")
    corpus = store(tmp_path)
    assert corpus.summary.annotated == 3
    assert corpus.layers["entities"][0].endswith(", newer")


def test_a_correction_to_a_layer_is_a_change(tmp_path):
    corrected = list(store(tmp_path))
    write_corpus(corrected, tmp_path, Pipeline())
    corrected[0].entities[0].type = "farmer"
    assert write_corpus(corrected, tmp_path, Pipeline())["a"].entities[0].type == "farmer"


def test_repeats_count_once_whatever_the_order(tmp_path):
    given = [
        Document(id="z", text="Ann  sold\nit.", categories=["sport"]),
        Document(id="m", text="Ann sold it.", categories=["tech"]),
        Document(id="m", text="Ann sold it.", categories=["tech"]),
        Document(id="n", text="Tom left."),
    ]
    for seed in range(4):
        corpus = write_corpus(random.Random(seed).sample(given, 4), tmp_path / str(seed))
        assert [(d.id, d.categories) for d in corpus] == [("m", ["sport", "tech"]), ("n", [])]
        assert corpus.summary.repeats == 2


def test_two_texts_with_one_id_are_refused_and_the_corpus_is_kept(tmp_path):
    store(tmp_path)
    clash = [Document(id="a", text=text, source=f"{text}.csv") for text in ("one", "two")]
    with pytest.raises(InputError, match=r"id 'a' \(one.csv and two.csv\)"):
        write_corpus(clash, tmp_path)
    assert len(list(Corpus.open(tmp_path))) == 3


def test_workers_give_the_result_of_one_job(tmp_path, a_shard_each, monkeypatch):
    monkeypatch.setattr(update, "_WORKER_CHARACTERS", 1)
    assert list(store(tmp_path / "two", jobs=2)) == list(store(tmp_path / "one", jobs=1))


def test_a_run_that_is_cut_short_is_taken_up_again(tmp_path, a_shard_each):
    def interrupt(task, done, total):
        if task == "Annotating" and done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store(tmp_path / "cut", progress=interrupt)
    with pytest.raises(StoreError, match="unfinished"):
        Corpus.open(tmp_path / "cut")
    corpus = store(tmp_path / "cut")
    assert corpus.summary.annotated == 1
    assert list(corpus) == list(store(tmp_path / "whole"))


def test_a_damaged_shard_is_reported_and_then_redone(tmp_path, a_shard_each):
    whole = list(store(tmp_path))
    shard = min(tmp_path.glob("shards/*"))
    shard.write_bytes(shard.read_bytes()[:-100])
    with pytest.raises(StoreError, match="damaged"):
        list(Corpus.open(tmp_path))
    corpus = store(tmp_path)
    assert (corpus.summary.annotated, list(corpus)) == (1, whole)


@pytest.mark.parametrize("name", ["thesis.txt", "corpus.json"])
def test_a_folder_that_is_not_ours_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("[]")
    with pytest.raises(StoreError, match="not a fabula corpus"):
        store(tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "[]"}


def test_a_newer_format_is_refused(tmp_path):
    store(tmp_path)
    (tmp_path / "corpus.json").write_text(json.dumps({"fabula_corpus": 99}))
    for attempt in (Corpus.open, store):
        with pytest.raises(StoreError, match="upgrade fabula"):
            attempt(tmp_path)


def test_a_second_writer_is_told_of_the_first(tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(StoreError, match="another run"):
        store(tmp_path)


def test_a_corpus_of_format_1_opens_whole():
    """The folder holds two model-written texts. It must never be written again."""
    dam, tale = Corpus.open(Path(__file__).with_name("format-1"))
    assert (dam.title, dam.date, dam.categories) == ("Dam fails", "2021-07-15", ["news"])
    assert "2021-07-12" in [time.value for time in dam.times]
    assert dam.text[dam.quotes[0].speaker :] == "Reed."
    assert [event.lemma for event in tale.events] == ["carry", "kill", "marry"]
    assert [list(problems(document)) for document in (dam, tale)] == [[], []]
