import formulas
import pytest
from msgspec.structs import replace

import fabula
from fabula.report.charts import Chart, Line
from fabula.report.homogeneity import MOST_CATEGORIES, page


@pytest.fixture(scope="module")
def result():
    return fabula.measure_homogeneity(formulas.documents(), jobs=1).data


def test_ranking_figures_and_evidence(visit, result):
    report = visit(page(result))
    names = report.locator(".ranking tbody th").all_inner_texts()
    assert names == ["trials", "varied", formulas.HOSTILE]
    assert not report.locator("img").count()
    track, point = (report.locator(f"tbody .{x}").first.bounding_box() for x in ("track", "point"))
    assert (point["x"] - track["x"]) / track["width"] == pytest.approx(6 / 7, abs=0.01)
    for figure in ("#nastea", "#stability", "#spread"):
        assert report.locator(f"{figure} .how").inner_text()
        assert "trials" in report.locator(f"{figure} :is(figcaption, tbody)").inner_text()
    assert "3 most frequent names" in report.locator("#nastea figcaption").inner_text()
    assert {"convict", "fine"} & {*report.locator("#c1 .pair .event").all_inner_texts()}
    assert "convict" in " ".join(report.locator("#c1 h5").all_inner_texts())
    assert "tiny" in report.locator("#too-small").inner_text()


def test_it_fits_a_phone(visit, result):
    report = visit(page(result), viewport={"width": 360, "height": 700})
    assert report.evaluate("document.documentElement.scrollWidth") <= 360


def test_what_is_left_out_is_said(result):
    bare = replace(result.categories["varied"], stability=None, spread=None)
    changes = {"flat": None, "nastea_note": "no gold", "stability_documents": 0}
    html = page(replace(result, categories={"all": bare}, **changes))
    assert "NASTEA was left out: no gold." in html and "Stability was left out, as asked" in html
    assert "the verdict is: heterogeneous" in html


def test_many_categories_leave_a_page_that_opens(result):
    many = {f"topic {n}": result.categories["trials"] for n in range(1000)}
    html = page(replace(result, categories=many))
    assert html.count('<article class="card') == MOST_CATEGORIES and len(html) < 5e6


def test_a_chart_maps_its_corners_and_clips_a_band():
    chart = Chart([], (1, 50), "", "", ceiling=0.5)
    assert chart.path([(1, 0), (50, 0.5)]) == "44.0,228.0 428.0,10.0"
    assert chart.band(Line("", [(1, 0.25)], deviations=[0.4])) == "44.0,10 44.0,228"
