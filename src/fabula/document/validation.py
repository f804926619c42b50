"""The rules that a document from outside must keep before any analysis relies on them."""

from collections.abc import Sequence


def is_forest(heads: Sequence[int]) -> bool:
    """Whether every token leads, by way of its governors, to a root."""
    if any(not 0 <= head < len(heads) for head in heads):
        return False
    reached_from = [-1] * len(heads)
    for first in range(len(heads)):
        index = first
        while reached_from[index] < 0:
            reached_from[index] = first
            index = heads[index]
        if reached_from[index] == first and heads[index] != index:
            return False
    return True
