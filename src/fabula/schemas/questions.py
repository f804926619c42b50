"""The questions of the five-way narrative cloze test, and the parts that they are drawn from."""

import hashlib
from typing import NamedTuple

import numpy as np

from fabula.schemas.settings import PAPER_STOP_VERBS
from fabula.schemas.table import Array, EventTable, owners, starts_of

CHOICES = 5
MIN_CHAIN = 3  # distinct slots
DRAWS = 4  # questions on each chain, so that every chain weighs the same
MAX_REDRAWS = 50


class Questions(NamedTuple):
    """Slots are numbered as in the table that the questions came from."""

    context: Array  # question `q` shows `context[starts[q]:starts[q + 1]]`
    starts: Array
    choices: Array  # a row for each question; the first is the slot that was left out
    document: Array


def split(table: EventTable, seed: int = 0) -> dict[str, EventTable]:
    """Training, development and test parts of 80, 10 and 10%. A document's id decides its part."""
    digests = (hashlib.sha256(f"{seed} {id}".encode()).digest() for id in table.ids)
    tenth = np.array([int.from_bytes(digest[:8]) % 10 for digest in digests], np.int64)
    parts = {"training": tenth >= 2, "development": tenth == 1, "test": tenth == 0}
    return {name: table.select(np.flatnonzero(rows)) for name, rows in parts.items()}


def ask(table: EventTable, seed: int = 0) -> Questions:
    """Leave one slot out of each chain, and hide it among slots drawn as often as they occur.

    The paper's stop verbs are left out whatever the settings, so that no setting eases the test.
    """
    random = np.random.default_rng(seed)
    stopped = [table.verb_numbers[v] for v in PAPER_STOP_VERBS if v in table.verb_numbers]
    fillers = table.fillers
    rows = np.column_stack([owners(table.filler_starts), fillers["entity"], fillers["slot"]])
    rows = rows[~np.isin(fillers["slot"] // 3, stopped)]
    pool = rows[:, 2]
    rows = np.unique(rows, axis=0)
    owner, first = np.unique(rows[:, :2], axis=0, return_index=True)
    contexts, choices, documents = [], [], []
    for (document, _), chain in zip(owner, np.split(rows[:, 2], first[1:]), strict=False):
        for _ in range(DRAWS if len(chain) >= MIN_CHAIN else 0):
            answer = random.choice(chain)
            taken = set(chain.tolist())
            drawn = pool[random.integers(len(pool), size=MAX_REDRAWS)].tolist()
            wrong = [slot for slot in dict.fromkeys(drawn) if slot not in taken]
            if len(wrong) >= CHOICES - 1:
                contexts.append(chain[chain != answer])
                choices.append([answer, *wrong[: CHOICES - 1]])
                documents.append(document)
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
