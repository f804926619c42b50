import pytest

from fabula.annotators import models
from fabula.annotators.pipeline import Pipeline
from fabula.document import Document
from fabula.errors import ModelError


@pytest.fixture
def offline(monkeypatch):
    async def refuse(name, scratch):
        (scratch / "package").mkdir()
        raise ConnectionError("no route")

    monkeypatch.setattr(models, "_download", refuse)
    monkeypatch.setattr(models, "find_spec", lambda name: None)


def test_with_nothing_cached_the_message_says_what_to_fetch_and_where(
    offline, tmp_path, monkeypatch
):
    monkeypatch.setenv("FABULA_CACHE", str(tmp_path))
    with pytest.raises(ModelError, match=r"no route.*en_core_web_sm-3.8.0") as error:
        models.parser_folder("en_core_web_sm")
    assert str(tmp_path) in str(error.value)
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


def test_a_cached_model_or_a_folder_needs_no_request(offline, tmp_path, monkeypatch):
    monkeypatch.setenv("FABULA_CACHE", str(tmp_path))
    folder = tmp_path / "en_core_web_sm-3.8.0"
    folder.mkdir()
    (folder / "config.cfg").touch()
    assert models.parser_folder("en_core_web_sm") == folder
    assert models.parser_folder(str(folder)) == folder


def test_an_unknown_parser_is_named():
    with pytest.raises(ModelError, match="en_core_web_xl is no spaCy pipeline"):
        models.parser_folder("en_core_web_xl")


def test_another_pipeline_runs_through_spacy_itself(tmp_path):
    import spacy

    nlp = spacy.load(models.parser_folder(models.DEFAULT_PARSER))
    nlp.meta["name"] = "mine"
    nlp.to_disk(tmp_path)
    document = Pipeline(parser=str(tmp_path))(Document(id="a", text="Ann sold it.\n\nShe left."))
    assert [event.lemma for event in document.events] == ["sell", "leave"]
    assert document.layers["dependencies"].startswith("en_mine 3.8.0, weights ")
