"""Stretches of text, and tokens with their syntax."""

from bisect import bisect_left, bisect_right

from msgspec import Struct


class Span(Struct, gc=False):
    """`text[start:end]` of a document."""

    start: int
    end: int


class Tokens(Struct):
    """Parallel columns with one item for each token, in text order. A missing column is empty."""

    start: list[int] = []
    end: list[int] = []
    lemma: list[str] = []
    tag: list[str] = []  # Penn Treebank
    head: list[int] = []  # index of the governor among the document's tokens; a root has its own
    dep: list[str] = []  # spaCy, Universal Dependencies or Stanford labels, as the source has them

    def __len__(self) -> int:
        return len(self.start)

    def at(self, offset: int) -> int:
        """The index of the token that holds a character, or of the last token before it."""
        return max(bisect_right(self.start, offset) - 1, 0)

    def within(self, start: int, end: int) -> range:
        """The indexes of the tokens that overlap `text[start:end]`."""
        return range(bisect_right(self.end, start), bisect_left(self.start, end))
