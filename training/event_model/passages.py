"""Lessons cut into passages and batches, afresh for each epoch."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

import numpy as np

from fabula.annotators.events import network, statement_questions
from fabula.models import event_encoder
from fabula.models.heads import Questions
from training.event_model.lessons import UNKNOWN

_PASSAGE, _BATCH = 420, 1000  # words, and word pieces
_WITH_CONTEXT = {"verdict", "part"}


class Passage(NamedTuple):
    windows: list[event_encoder.Window]
    tags: dict  # by output, a label for each word
    asked: dict  # by output, questions about those words and their labels


class Cutter:
    """The sentences of a lesson of which something is asked."""

    def __init__(self, lesson):
        self.id, self.repeats, self.tags = lesson.document.id, lesson.repeats, lesson.tags
        self.story = lesson.story
        self.asked = {output: lesson.questions(output) for output in lesson.asked}
        used = np.zeros(len(lesson.tree.words), bool)
        for labels in self.tags.values():
            used |= labels != UNKNOWN
        for questions, _ in self.asked.values():
            used[questions.words] = True
        self.words, starts = lesson.tree.words, lesson.document.tokens.start
        self.sentences = [s for s in network.sentences(lesson.tree) if used[s].any()]
        self.contexts = {
            s.start: statement_questions.context(lesson.document, starts[s.start])
            for s in self.sentences
            if _WITH_CONTEXT & self.asked.keys()
        }

    def passages(self, random):
        ends = np.cumsum([s.stop - s.start for s in self.sentences])
        ends += random.randrange(_PASSAGE) * (ends.max(initial=0) > _PASSAGE)
        for _, some in groupby(range(len(ends)), lambda n: ends[n] // _PASSAGE):
            yield self.passage([self.sentences[n] for n in some], random)

    def passage(self, sentences, random):
        # A statement will be read alone after its context, and a whole text with no context.
        share = 0.4 if "cause" in self.asked else 0.8
        prompted, windows, waiting = self.contexts and random.random() < share, [], sentences
        while waiting:
            count = random.choice((1, 2, 3, 3)) if prompted else len(waiting)
            context = self.contexts[waiting[0].start] if prompted else ()
            first, *rest = event_encoder.windows([self.words[s] for s in waiting[:count]], context)
            lengths = np.cumsum([s.stop - s.start for s in waiting[:count]]).tolist()
            if prompted and len(first.words) in lengths:
                count, rest = lengths.index(len(first.words)) + 1, []
            windows, waiting = [*windows, first, *rest], waiting[count:]
        kept = np.concatenate([np.arange(s.start, s.stop) for s in sentences])
        moved = np.full(len(self.words), -1)
        moved[kept] = np.arange(len(kept))
        asked = {}
        for output, ((words, codes), labels) in self.asked.items():
            if (inside := (moved[words] >= 0).all(axis=1)).any():
                asked[output] = Questions(moved[words[inside]], codes[inside]), labels[inside]
        return Passage(windows, {name: x[kept] for name, x in self.tags.items()}, asked)


def batches(cutters, random):
    """One epoch. Passages of one story stay together, so that their mentions can be compared."""
    stories, runs = defaultdict(list), []
    for cutter in random.sample(cutters, len(cutters)):
        for _ in range(int(cutter.repeats + random.random())):
            if cutter.story:
                stories[cutter.story] += cutter.passages(random)
            else:
                runs += ([passage] for passage in cutter.passages(random))
    runs += (run for own in stories.values() for run in _joined([one] for one in own))
    return _joined(random.sample(runs, len(runs)))


def _joined(runs):
    found, size = [], _BATCH
    for run in runs:
        if size >= _BATCH:
            found.append([])
            size = 0
        found[-1] += run
        size += sum(len(window.pieces) for passage in run for window in passage.windows)
    return found
