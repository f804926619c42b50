from pathlib import Path

import pytest

from fabula.report import accuracy
from fabula.results import Header

SCORES = dict.fromkeys([*accuracy.SCHEMAS, *accuracy.HOMOGENEITY, *accuracy.STORYLINES])


@pytest.mark.parametrize("row", SCORES, ids=lambda row: row.step)
def test_each_score_and_its_baseline_are_in_one_table_of_the_manual(row):
    page = (Path(__file__).parents[2] / "docs" / f"{row.page}.md").read_text(encoding="utf-8")
    spellings = (
        lambda share: f"{share:.3f}"[1:],
        lambda share: f" {100 * share:.1f}",
        lambda share: f" {21 * share:.1f} ",  # of ESC's stories with a climax
    )
    assert any(
        spelt(row.score) in table and spelt(row.baseline[0]) in table
        for table in page.split("\n\n")
        for spelt in spellings
    )


def test_no_score_is_given_for_a_layer_that_was_not_fabulas():
    def layers(**models):
        rows = accuracy.bearing_on(Header(analysis="schemas", models=models), accuracy.HOMOGENEITY)
        return [row.layer for row in rows]

    assert layers(entities=["gold", "fabula 0.1.0"]) == ["entities", "dependencies"]
    assert layers(entities=["own: mine, code 1a2b"], dependencies=["gold"]) == []
