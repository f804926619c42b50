"""Results that fabula 0.1.0 saved, from the model-written demo texts. Never write them again."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import fabula
from fabula.errors import StoreError

SAVED = Path(__file__).with_name("0.1.0")
KINDS = {
    "schemas": "Schemas",
    "homogeneity": "Homogeneity",
    "storyline": "Storylines",
    "morphology": "Morphology",
}
pytestmark = pytest.mark.parametrize("name", KINDS)


def load(name, folder=None):
    return getattr(fabula, KINDS[name]).load(folder or SAVED / name)


def like(old, new):
    """`new`, less the keys that later versions have added."""
    if isinstance(old, dict):
        return {key: like(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [like(*pair) for pair in zip(old, new, strict=True)]
    return new


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_it_loads_whole(name):
    old = json.loads((SAVED / name / "result.json").read_bytes())
    assert old["fabula_version"] == "0.1.0"
    assert like(old, json.loads(load(name).to_json())) == old


def test_it_renders_and_gives_the_tables_that_it_gave(name, tmp_path):
    result = load(name)
    result.save(tmp_path)
    assert "fabula 0.1.0" in (tmp_path / "report.html").read_text(encoding="utf-8")
    for table in (SAVED / name).glob("*.csv"):
        old = rows(table)
        assert like(old, rows(tmp_path / table.name)) == old, table.name
        assert len(result.to_frame(table.stem)) == len(old)


def test_a_newer_result_is_neither_read_nor_replaced(name, tmp_path):
    shutil.copytree(SAVED / name, tmp_path / name)
    path = tmp_path / name / "result.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format_version": 99}))
    for attempt in (lambda folder: load(name, folder), load(name).save):
        with pytest.raises(StoreError, match="upgrade fabula"):
            attempt(tmp_path / name)
