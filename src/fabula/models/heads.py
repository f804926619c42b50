"""The heads of the event model. Each answers a kind of question from the encoder's states."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from fabula.models.encoder import unit
from fabula.models.event_encoder import SCALE
from fabula.models.overlay import weights_file

Array = NDArray[Any]
FILE = "story/heads.npz"
HIDDEN, MEANING = 128, 128  # the width of a head, and of the vector that tells events apart
CODES = 4096  # strings are hashed to this many numbers

OUTPUTS = {
    "order": ("events", ("before", "after", "equal", "vague")),
    "cause": ("events", ("none", "forward", "backward")),
    "same": ("events", ("no", "yes")),
    "holds": ("time", ("no", "yes")),  # as a reference time, by the Wikinews graphs
    "within": ("time", ("no", "yes")),  # plainly so, to a careful reader
    "dating": ("event", ("unknown", "published", "named")),
    "factuality": ("event", ("ACTUAL", "negated", "UNCERTAIN", "HYPOTHETICAL", "GENERIC")),
    "verdict": ("statement", ("ok", "W", "E")),
    "date": ("date", ("no", "yes")),
    "reason": ("reason", ("no", "yes")),
    "link": ("link", ("none", "forward", "backward")),  # "cause", where there is no parse
    "part": (
        "part",
        (
            *("main", "consequence", "previous", "context", "history"),
            *("anecdote", "evaluation", "expectation", "none"),
        ),
    ),
}
"""The head that gives each output, and its labels."""


class Questions(NamedTuple):
    """A row for each question, which is about two words and a stretch of words."""

    words: Array  # the two, then the first and the last of the stretch
    codes: Array  # of what else is known


@lru_cache(maxsize=100_000)
def code(text: str) -> int:
    return crc32(text.encode(errors="replace")) % CODES


def scores(output: str, states: Array, questions: Questions) -> Array:
    """For each question and label, the log of its probability, up to a constant for the row."""
    return labels(output, hidden(OUTPUTS[output][0], states, questions))


def labels(output: str, values: Array) -> Array:
    """`scores`, from the `hidden` values of the output's head."""
    weights = shipped()
    return values @ weights[f"{output}.labels"] + weights[f"{output}.biases"]


def hidden(head: str, states: Array, questions: Questions) -> Array:
    """What a head makes of each question, and all its outputs read."""
    if not len(questions.words):
        return np.zeros((0, HIDDEN))
    weights, low = shipped(), questions.words.min()
    # In 64 bits, processors differ by far less than any figure that is kept.
    read = states[low : questions.words.max() + 1, -1] / SCALE
    cuts = [2 * HIDDEN, 4 * HIDDEN]
    early, late, passing = np.split(weights[f"{head}.roles"], cuts, axis=1)
    shifts = np.split(weights[f"{head}.shifts"], cuts)
    first, second, start, last = (questions.words - low).T
    one, left = np.split(_mapped(read, first, early) + shifts[0], 2, axis=1)
    other, right = np.split(_mapped(read, second, late) + shifts[1], 2, axis=1)
    sums = np.concatenate([np.zeros_like(read[:1]), read.cumsum(axis=0)])
    stretch = (sums[last + 1] - sums[start]) / (last + 1 - start)[:, None]
    values = one + other + left * right + stretch @ passing + shifts[2]
    for column in questions.codes.T:
        values += weights[f"{head}.codes"][column]
    return np.maximum(values, 0)


def _mapped(states: Array, words: Array, matrix: Array) -> Array:
    """Only the words that are asked about, and each once."""
    own, places = np.unique(words, return_inverse=True)
    return (states[own] @ matrix)[places]


def meanings(states: Array) -> Array:
    """For the states of some mentions' head words, vectors that are close if they are one event."""
    weights = shipped()["meaning"]
    return unit(states.reshape(len(states), len(weights)) @ weights)


def shipped() -> dict[str, Array]:
    return load(weights_file(FILE))


@cache
def load(path: Path) -> dict[str, Array]:
    with np.load(path) as file:
        return {name: file[name].astype(np.float64) for name in file.files}
