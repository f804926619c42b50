"""The page of storylines, in a real browser, and the layout of its graph."""

from itertools import combinations

import made_results
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from news import build, report, story, worked_example

from fabula.report.plot_graph import BOX_HEIGHT, BOX_WIDTH, arrange, lay_out
from fabula.report.storylines import View, in_words, page
from fabula.storylines.result import Claim, Link, Settings, StorylineSet


@pytest.fixture(scope="module")
def result():
    flood = report("river", "The river [flooded=flood] the valley.")
    flood.categories, flood.title = ["flood"], "Valley under water"
    settings = Settings(climax="paper")
    found = build([*worked_example(), flood], settings)
    return StorylineSet(settings=settings, storylines=found, documents=3)


def test_several_stories_open_on_an_index_that_leads_to_each(visit, result):
    tab = visit(page(result))
    assert tab.locator("#index").is_visible()
    assert not tab.locator("#s1").is_visible()
    tab.fill("#find", "onE")
    tab.locator("#index li:visible a").press("Enter")
    tab.locator("#s1").wait_for()
    assert not tab.locator("#index").is_visible()
    tab.go_back()
    tab.locator("#index").wait_for()


def test_an_events_sentences_and_disagreements_are_one_click_away(visit, result):
    tab = visit(page(replace(result, storylines=result.storylines[:1])))
    assert not tab.locator("#index").count()
    peak = tab.locator(".account .peak")
    assert "2 sources" in peak.inner_text()
    assert "also dated 10 Mar 2013" in peak.inner_text()
    for link in (peak.locator("a"), tab.locator(".arc a.peak"), tab.locator(".graph a.peak")):
        link.press("Enter")
        shown = tab.locator("dialog[open]").inner_text()
        assert "Two officers shot and killed" in shown
        assert "the patrol opened fire" in shown
        assert "Comes after “" in shown
        assert "in 2 sources, alleged or uncertain in 1" in shown
        tab.keyboard.press("Escape")
        assert link.evaluate("link => link === document.activeElement")


def test_stories_beyond_the_limit_are_listed_and_not_told(result):
    html = page(result, most=1)
    assert 'id="s1"' in html
    assert 'id="s2"' not in html
    assert 'select("s2")' in html


def test_lesser_events_are_shown_on_request_and_by_a_link_to_one(visit):
    html = made_results.storylines().to_html()
    tab = visit(html, "#s2")
    main = tab.locator(".entry:visible").count()
    tab.locator("#s2 .more").press("Space")
    assert main < tab.locator(".entry:visible").count() == 18
    assert visit(html, "#s2e17").locator("#s2e17 blockquote").first.is_visible()


def test_the_saved_arc_names_the_event_of_each_number(visit, save):
    _, svg = save(visit(made_results.storylines(stories=1).to_html()).locator(".figure:has(.arc)"))
    assert "4 af ef if of uf flood" in " ".join(" ".join(svg.itertext()).split())


def test_a_chain_stays_straight_beside_a_link_that_passes_it():
    corners = arrange([(0, 1), (0, 3), (1, 2), (2, 3)], 100, 30, 60).corners
    assert len({round(x) for x, _ in corners.values()}) == 1


def test_events_of_one_day_share_a_number_unless_a_link_orders_them():
    text = "Ann [sold=a] the farm, Bo [wrote=b] a book, Cy [built=c] a boat and Di [won=d] a prize."
    days = ", ".join(f"2020-05-01 CONTAINS {name}" for name in "abcd")
    found = story(report("a", text, times=f"{days}, a BEFORE c, b BEFORE c, c BEFORE d"))
    assert list(View(found).numbers.values()) == ["1a", "1b", "2", "3"]


@pytest.fixture(scope="module")
def events():
    model = story(*worked_example()).events[0]
    return [replace(model, id=str(number)) for number in range(20)]


@given(st.sets(st.tuples(st.integers(0, 19), st.integers(0, 19)), max_size=80))
def test_the_boxes_of_a_graph_never_overlap_and_causes_stand_above(events, edges):
    claims = [Claim("a", "PRECONDITION", "ACTUAL", None, [0])]
    links = [Link(str(a), str(b), "PRECONDITION", claims) for a, b in edges if a != b]
    if graph := lay_out(events, links, 16):
        for one, other in combinations(graph.boxes, 2):
            assert abs(one.x - other.x) >= BOX_WIDTH or abs(one.y - other.y) >= BOX_HEIGHT
        assert all(0 <= box.x <= graph.width - BOX_WIDTH for box in graph.boxes)
        heights = {box.event.id: box.y for box in graph.boxes}
        assert all(heights[a.link.cause] < heights[a.link.effect] for a in graph.arrows)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("2013-03-09", "9 March 2013"),
        ("2013-03", "March 2013"),
        ("2013-W10", "week of 4 March 2013"),
        ("2013-WI", "winter 2013"),
        ("199X", "the 1990s"),
        (None, "undated"),
    ],
)
def test_dates_in_words(value, words):
    assert in_words(value) == words
