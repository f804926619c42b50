"""The questions of the five-way narrative cloze test, and the parts that they are drawn from."""

import hashlib
import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from fabula.schemas.settings import PAPER_STOP_VERBS
from fabula.schemas.table import Array, Events, EventTable, owners, starts_of

CHOICES = 5
MIN_CHAIN = 3  # distinct slots
MAX_CHAIN = 200  # a longer one, such as a novel's hero's, is cut up: the work is quadratic
DRAWS = 50  # from which the first four different wrong choices are taken


class Questions(NamedTuple):
    """Slots are numbered as in the table that the questions came from."""

    context: Array  # question `q` shows `context[starts[q]:starts[q + 1]]`
    starts: Array
    choices: Array  # a row for each question; the first is the slot that was left out
    document: Array


def split(table: Events, seed: int = 0) -> dict[str, Events]:
    """Training, development and test parts of 80, 10 and 10%. A document's id decides its part."""
    digests = (hashlib.sha256(f"{seed} {id}".encode()).digest() for id in table.ids)
    tenth = np.array([int.from_bytes(digest[:8]) % 10 for digest in digests], np.int64)
    parts = {"training": tenth >= 2, "development": tenth == 1, "test": tenth == 0}
    return {name: table.select(np.flatnonzero(rows)) for name, rows in parts.items()}


def ask(table: EventTable, seed: int = 0) -> Questions:
    """Leave out each slot of each chain in turn, and hide it among slots from outside the chain.

    Those are drawn as often as they occur. The paper's stop verbs are left out, whatever the
    settings of induction, so that no setting can ease the test.
    """
    random = np.random.default_rng(seed)
    kept = ~np.isin(table.fillers["slot"] // 3, table.numbers_of(PAPER_STOP_VERBS))
    fillers, document = table.fillers[kept], owners(table.filler_starts)[kept]
    pool = fillers["slot"]
    entities: dict[tuple[int, int], dict[int, None]] = defaultdict(dict)
    for row, entity, slot in np.column_stack([document, fillers["entity"], pool]).tolist():
        entities[row, entity][slot] = None
    contexts, choices, documents = [], [], []
    for (row, _), filled in entities.items():
        if len(filled) < MIN_CHAIN:
            continue
        for chain in np.array_split(list(filled), math.ceil(len(filled) / MAX_CHAIN)):
            for answer in chain:
                drawn = pool[random.integers(len(pool), size=DRAWS)].tolist()
                wrong = [slot for slot in dict.fromkeys(drawn) if slot not in filled]
                if len(wrong) >= CHOICES - 1:
                    contexts.append(chain[chain != answer])
                    choices.append([answer, *wrong[: CHOICES - 1]])
                    documents.append(row)
    return Questions(
        np.concatenate([np.empty(0, np.int64), *contexts]),
        starts_of(np.array([len(context) for context in contexts], np.int64)),
        np.array(choices, np.int64).reshape(-1, CHOICES),
        np.array(documents, np.int64),
    )


def credit(scores: Array) -> Array:
    """For each question, the chance of being right when ties are broken at random."""
    best = scores == scores.max(axis=1, keepdims=True)
    return best[:, 0] / best.sum(axis=1)
