from fabula.document import Span
from fabula.report.symbols import role_classes
from fabula.report.text import pieces


def test_pieces_keep_the_whole_text_whatever_the_marks():
    marks = [Span(18, 30), Span(12, 15), Span(10, 14), Span(2, 11), Span(16, 16), Span(16, 18)]
    cut = [(text, mark is not None) for text, mark in pieces("0123456789", marks, 10) if text]
    assert cut == [("0123", True), ("45", False), ("67", True), ("89", False)]


def test_no_two_roles_of_the_largest_schema_look_alike():
    assert len(set(map(role_classes, range(45)))) == 45
