from pathlib import Path

import pytest

import fabula
from fabula import formats


@pytest.fixture(scope="module")
def result():
    path = Path(fabula.__file__).parent / "demo" / "tales.jsonl"
    documents = list(formats.read(path, formats.ReadOptions(), formats.Notes()))
    return fabula.learn_morphology(documents, jobs=1)


def test_the_page_has_every_function_and_the_whole_text_of_every_tale(visit, result):
    page = visit(result.to_html())
    assert page.locator(".automaton a").count() == len(result.functions)
    assert page.locator(".text").all_text_contents() == [tale.text for tale in result.tales]
    assert page.locator(".text b").count() == sum(len(tale.functions) for tale in result.tales)
    assert page.locator(".accuracy tbody tr").count() == len(result.data.accuracy) > 0


def test_tales_are_found_by_character_and_by_function(visit, result):
    page = visit(result.to_html(), width=390)
    page.fill("#find", "Dragon")
    assert page.locator(".tale:visible").count() == 1
    page.locator(".tale:visible .about a").first.press("Enter")
    page.locator(".tale:focus").wait_for()
    assert page.locator(".tale:visible").count() == len(result.tales)
    page.select_option("#having", label="H, struggle")
    fights = sum("H" in tale.string.split() for tale in result.tales)
    assert page.locator(".matrix tbody tr:visible").count() == fights
