import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabula.metrics import Score, bootstrap
from fabula.metrics.coreference import conll_f1, coreference_counts


def scores(key, response):
    return [Score.of(*counts) for counts in coreference_counts(key.split(), response.split())]


def test_the_worked_example_of_pradhan_and_others_2014():
    muc, b_cubed, ceaf_e = scores("abc defg", "ab cd fghi")
    assert muc == pytest.approx((0.40, 0.40, 0.40))
    assert b_cubed == pytest.approx((0.50, 35 / 84, 5 / 11))
    assert ceaf_e == pytest.approx((1.3 / 3, 0.65, 0.52))


# Figure 1 and table 1 of Luo (2005): the F1 of MUC, B-cubed and CEAF-e.
@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("12345 6789ABC", (0.947, 0.865, 0.733)),
        ("1234589ABC 67", (0.947, 0.737, 0.667)),
        ("123456789ABC", (0.900, 0.545, 0.294)),
        ("1 2 3 4 5 6 7 8 9 A B C", (0.0, 0.400, 0.178)),
    ],
)
def test_the_systems_of_luo_2005(response, expected):
    found = [score.f1 for score in scores("12345 67 89ABC", response)]
    assert found == pytest.approx(expected, abs=0.001)


partitions = st.lists(st.integers(0, 3), min_size=1, max_size=12).map(
    lambda labels: [[n for n, x in enumerate(labels) if x == label] for label in set(labels)]
)


@given(partitions, partitions)
def test_swapping_key_and_response_swaps_precision_and_recall(key, response):
    there, back = coreference_counts(key, response), coreference_counts(response, key)
    assert np.allclose(there, np.roll(back, 2, axis=1))


def test_nothing_found_scores_nothing_and_the_key_scores_one():
    assert conll_f1(coreference_counts(["abc"], [])) == 0
    assert conll_f1(coreference_counts([], [])) == 0
    assert conll_f1(coreference_counts(["abc", "de"], ["de", "abc"])) == 1


def test_an_interval_is_seeded_holds_the_score_and_narrows_with_more_documents():
    def share(total):
        return total[0] / total[1]

    few, many = ([[n % 2, 1] for n in range(count)] for count in (20, 2000))
    (low, high), (near_low, near_high) = bootstrap(few, share), bootstrap(many, share)
    assert low < near_low < 0.5 < near_high < high
    assert near_high - near_low == pytest.approx(2 * 1.96 * 0.5 / 2000**0.5, rel=0.15)
    assert bootstrap(few, share) == (low, high)
