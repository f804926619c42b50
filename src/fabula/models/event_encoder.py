"""The encoder of the event model: all-MiniLM-L12-v2, fine-tuned.

It reads a passage at a time, and each on its own, so no text changes the states of another.
`training/event_model` trains it, and `training/encoder.py` builds its graph.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabula.models import encoder
from fabula.models.fetching import session
from fabula.models.overlay import weights_file

GRAPH = "story/encoder.onnx"
DEPTHS = (2, 8, 12)  # the layers whose states are kept; the lower know more of words and form
KINDS = 12  # of word piece: by case, whether it opens a sentence, and whether it is only context
SCALE = 24  # states are kept as bytes, in steps of one over this
LONGEST, _CONTEXT = 128, 40  # the most pieces in a window, and in its context

Words = Sequence[str]


class Window(NamedTuple):
    """What the encoder reads at once: any context, and then the words that it gives states for."""

    pieces: list[int]
    kinds: list[int]
    start: int  # of those words, among the pieces
    words: list[list[int]]  # the pieces of each


def windows(sentences: Sequence[Words], context: Sequence[Words] = ()) -> Iterator[Window]:
    """As many whole sentences as fit in each. Only one that fits in none is cut."""
    seen = [(p, kind + KINDS // 2) for word, kind in _split(context) for p in word][:_CONTEXT]
    opening = [(encoder.OPEN, 0), *seen, *[(encoder.CLOSE, KINDS // 2)] * bool(seen)]
    room = LONGEST - len(opening) - 1
    runs: list[list[tuple[list[int], int]]] = []
    used = room
    for sentence in sentences:
        words = _split([sentence])
        length = sum(len(word) for word, _ in words)
        for part in [words] if length <= room else [[word] for word in words]:
            size = sum(len(word) for word, _ in part)
            if used + size > room:
                runs.append([])
                used = 0
            if part:
                runs[-1] += part
            used += size
    for run in runs:
        pairs = [*opening, *((p, kind) for word, kind in run for p in word), (encoder.CLOSE, 0)]
        pieces, kinds = map(list, zip(*pairs, strict=True))
        yield Window(pieces, kinds, len(opening), [word for word, _ in run])


def read(sentences: Sequence[Words], context: Sequence[Words] = ()) -> NDArray[np.int8]:
    """The states of all the words, with the shape (words, `DEPTHS`, `encoder.SIZE`)."""
    states = np.empty((sum(map(len, sentences)), len(DEPTHS), encoder.SIZE), np.int8)
    done = 0
    for window in windows(sentences, context):
        inputs = {"pieces": np.array([window.pieces]), "kinds": np.array([window.kinds])}
        layers = np.stack(_session().run(None, inputs), axis=2)[0, window.start : -1]
        words = np.rint(encoder.pooled(layers, window.words) * SCALE).clip(-127, 127)
        states[done : (done := done + len(words))] = words
    return states


def _split(sentences: Sequence[Words]) -> list[tuple[list[int], int]]:
    """The pieces of each word, and its kind. The pieces alone know nothing of capitals."""
    return [
        (encoder.word_pieces(word), 3 * (place == 0) + word[:1].isupper() + word[1:].isupper())
        for place, word in chain.from_iterable(map(enumerate, sentences))
    ]


@cache
def _session() -> Any:
    return session(weights_file(GRAPH), tensors=encoder.folder(), fuse=False)
