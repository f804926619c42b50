"""The page of schemas, in a real browser."""

import pytest

from fabula.api.schemas import Schemas
from fabula.report.schemas import page
from fabula.results import LeftOut
from fabula.schemas.result import Category, Mark, Passage, Presence, Role, Schema, SchemaSet
from fabula.schemas.settings import DEFAULTS

MARKUP = '</script></title>"><img src=x><script>document.title="ran"</script>{{7*7}}&amp;'


def schema(first, second, word="thief", title="A theft"):
    text = f"The {word} was {first}ed and then {second}ed."
    marks = [Mark(104, 104 + len(word), first, 0)]
    for verb in (first, second):
        start = 100 + text.rindex(f"{verb}ed")
        marks.append(Mark(start, start + len(verb) + 2, verb))
    return Schema(
        [first, second],
        [
            Role([(first, "OBJ"), (second, "OBJ")], [word, "PERSON"]),
            Role([(first, "SUBJ"), (second, "PREP")], ["police"]),
        ],
        lone_slots=[(second, "SUBJ")],
        support=7,
        examples=[Passage(title, 100, 100 + len(text), text, title, marks)] * 2,
        most_present=[Presence(title, 0.25, title)],
    )


def result(**categories):
    categories = categories or {
        "courts": [schema("arrest", "convict"), schema("question", "pardon")],
        "sport": [schema("train", "question", "antidisestablishmentarian" * 3)],
    }
    categories = {name: Category(9, schemas) for name, schemas in categories.items()}
    categories["pets"] = Category(1, [], "too few")
    return SchemaSet(settings=DEFAULTS, categories=categories, documents=19)


def titles(tab):
    return tab.locator(".schema:visible h3").all_text_contents()


def test_the_grid_has_a_row_for_each_event_and_a_symbol_for_each_role(visit):
    tab = visit(page(result()))
    card = tab.locator(".schema").first
    assert card.locator(".grid tbody tr").evaluate_all(
        """rows => rows.map(row => [...row.cells].map(
            cell => cell.querySelector("i")?.ariaLabel ?? cell.textContent))"""
    ) == [["role 2", "arrest", "role 1", ""], ["in no role", "convict", "role 1", "role 2"]]
    look = """(e, part) => {
        const style = getComputedStyle(e, part);
        return [style.backgroundColor, style.clipPath];
    }"""
    first, second = (symbol.evaluate(look) for symbol in card.locator(".roles .symbol").all())
    assert first[0] != second[0]
    assert first[1] != second[1]
    passage = card.locator("blockquote").first
    assert passage.locator("mark").evaluate(look, "::before") == first
    assert passage.locator("mark, .event").all_text_contents() == ["thief", "arrested", "convicted"]
    assert "pets: too few" in tab.locator("#too-small").text_content()


def test_picking_and_searching_by_keyboard(visit):
    tab = visit(page(result()))
    assert titles(tab) == ["arrest · convict", "question · pardon"]
    tab.focus("#category")
    tab.keyboard.press("ArrowDown")
    assert titles(tab) == ["train · question"]
    tab.keyboard.press("Tab")
    tab.keyboard.type("Arrested")
    assert titles(tab) == []
    assert tab.text_content("#status") == "0 schemas with “arrested”"
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    assert titles(tab) == ["arrest · convict"]
    tab.fill("#search", "quest")
    assert titles(tab) == ["question · pardon", "train · question"]
    tab.fill("#search", "question, train")
    assert titles(tab) == ["train · question"]


def test_links_open_their_category(visit):
    tab = visit(page(result()), "#c2-1")
    assert titles(tab) == ["train · question"]
    tab.click(".overview a")
    assert len(titles(tab)) == 2


def test_everything_shows_without_scripts(visit):
    tab = visit(page(result()), java_script_enabled=False)
    assert len(titles(tab)) == 3
    assert not tab.is_visible(".toolbar")


def test_it_fits_a_phone(visit):
    tab = visit(page(result()), viewport={"width": 320, "height": 640})
    tab.select_option("#category", "")
    for summary in tab.locator(".schema summary").all():
        summary.click()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    assert tab.locator(".schema").evaluate_all(
        "all => all.every(e => e.scrollWidth <= e.clientWidth)"
    )


def test_print_has_the_schemas_and_methods_but_no_controls(visit):
    tab = visit(page(result()))
    tab.emulate_media(media="print")
    assert not tab.is_visible(".toolbar")
    assert len(titles(tab)) == 2
    methods = tab.inner_text("#methods")
    assert all(words in methods for words in ("counter-training", "Chambers", "type_weight"))


@pytest.mark.parametrize("notebook", [False, True])
def test_markup_in_texts_stays_text(visit, notebook):
    data = result(**{MARKUP: [schema(MARKUP, "convict", MARKUP, MARKUP)], "b": [schema("x", "y")]})
    data.left_out, data.models = [LeftOut(MARKUP, MARKUP)], {"entities": [MARKUP]}
    tab = visit(Schemas(data)._repr_html_() if notebook else page(data))
    frame = tab.frames[-1]
    assert frame.title() == "Narrative schemas · fabula"
    assert (frame.locator("img").count(), frame.locator("script").count()) == (0, 1)
    assert frame.locator("mark").first.text_content() == MARKUP
    assert frame.locator("option").first.text_content() == MARKUP
    frame.locator(".overview a").last.click()
    assert titles(frame) == ["x · y"]


def test_a_large_result_is_shared_out_and_says_what_it_leaves_out():
    data = result(few=[schema("a", "b")] * 2, many=[schema("c", "d")] * 50)
    html = page(data, most=12)
    assert (html.count("<h3>a · b"), html.count("<h3>c · d")) == (2, 10)
    assert "the first 10 of the 50 schemas" in html
    assert "1 smaller category with schemas did not fit" in page(data, most=1)
