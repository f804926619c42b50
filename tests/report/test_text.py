from hypothesis import given
from hypothesis import strategies as st

from fabula.document import Span
from fabula.report.text import LONGEST_PASSAGE, clip, excerpt, listed, pieces


def test_pieces_keep_the_whole_text_whatever_the_marks():
    marks = [Span(18, 30), Span(12, 15), Span(10, 14), Span(2, 11), Span(16, 16), Span(16, 18)]
    cut = [(text, mark is not None) for text, mark in pieces("0123456789", marks, 10) if text]
    assert cut == [("0123", True), ("45", False), ("67", True), ("89", False)]


@given(st.integers(0, 600), st.integers(0, 600))
def test_an_excerpt_has_whole_words_around_its_mark_and_shows_where_it_is_cut(before, after):
    text = "early " * before + "MARK" + " later" * after
    found = list(excerpt(text, [Span(50 + 6 * before, 54 + 6 * before)], 50))
    words = "".join(piece for piece, _ in found).split()
    assert [piece for piece, mark in found if mark] == ["MARK"]
    assert set(words) <= {"early", "MARK", "later", "…"}
    assert len(" ".join(words)) <= LONGEST_PASSAGE + 4
    assert (words[0] == "…") == (words.count("early") < before)
    assert (words[-1] == "…") == (words.count("later") < after)


def test_what_is_cut_is_said():
    assert (clip("abcde", 5), clip("abcdef", 5)) == ("abcde", "abcd…")
    assert listed(list("abcde"), 2) == "a, b and 3 more"
