"""A text with what is asked of it, and the right answers."""

from collections import defaultdict
from dataclasses import dataclass, field
from zlib import crc32

import numpy as np

from fabula.annotators.entities.mentions import head_token
from fabula.annotators.events import network
from fabula.annotators.syntax.tree import Tree
from fabula.document import Document
from fabula.models.heads import Questions

UNKNOWN = -100  # a label that teaches nothing


@dataclass
class Lesson:
    document: Document  # parsed from its raw text, as a user's would be
    tree: Tree
    held_out: bool = False  # from training, for calibration
    repeats: float = 1  # how often it is seen in an epoch
    asked: dict = field(default_factory=lambda: defaultdict(list))  # by output
    tags: dict = field(default_factory=dict)  # by output, a label for each token
    story: str | None = None  # shared by the texts whose instances are numbered alike

    def ask(self, output, questions, labels):
        if len(questions.words):
            self.asked[output].append((questions, np.atleast_1d(labels).astype(np.int64)))

    def questions(self, output):
        questions, labels = zip(*self.asked[output], strict=True)
        return Questions(*map(np.concatenate, zip(*questions, strict=True))), np.concatenate(labels)

    def tag(self, output):
        return self.tags.setdefault(output, np.full(len(self.tree.words), UNKNOWN))

    def heads(self, events):
        return np.array([head_token(self.document, self.tree, one) for one in events], np.int64)

    def mark_instances(self, story, events):
        self.story = story
        for event, head in zip(events, self.heads(events), strict=True):
            self.mark_instance(head, event.instance or f"{self.document.id} {head}")

    def mark_instance(self, token, name):
        """The high bits say which mentions can be compared, and the low ones which are one."""
        story = crc32((self.story or self.document.id).encode()) >> 1
        self.tag("instance")[token] = story << 32 | crc32(name.encode())

    def mark_triggers(self, output, gold):
        """A sentence without events was not annotated, and stays unknown."""
        places, tokens = self.tag(output), self.document.tokens
        for sentence in gold.sentences or self.document.sentences:
            if any(sentence.start <= event.start < sentence.end for event in gold.events):
                places[tokens.within(sentence.start, sentence.end)] = 0
        for event in gold.events:
            first = (event.parts or [event])[0]
            if span := tokens.within(first.start, first.end):
                places[span], places[span[0]] = 2, 1
                if output == "trigger" and event.label in network.CLASSES:
                    self.tag("class")[span] = network.CLASSES.index(event.label)
