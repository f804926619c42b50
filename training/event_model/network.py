"""The event model in PyTorch. `fabula.models` runs the same sums without it."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel

from fabula.annotators.events.network import CLASSES
from fabula.models import encoder, event_encoder, heads
from training.event_model.lessons import UNKNOWN


class Base(NamedTuple):
    """A published encoder with BERT's word pieces, and how it is fine-tuned."""

    name: str
    revision: str
    frozen: int  # its lowest layers, which stay as they are
    rate: float


BASES = {
    "MiniLM-L6": Base(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        *(1, 2e-4),
    ),
    "MiniLM-L12": Base(
        "sentence-transformers/all-MiniLM-L12-v2",
        "a50ef00143b4d5391434df20ae11632588ac25be",
        *(2, 1.6e-4),
    ),
    "BERT-base": Base(
        "google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594", 7, 1e-4
    ),
}
_MASK, _MASKED = 103, 0.04  # a word piece that hides another, and how often

# Besides those that are shipped, outputs that only teach the encoder.
_QUESTIONS = {name: (head, len(labels)) for name, (head, labels) in heads.OUTPUTS.items()} | {
    "wikinews order": ("events", 3),
    "labelled order": ("events", 4),
    "meci cause": ("events", 3),
    "timebank cause": ("events", 3),
    "news cause": ("events", 3),
    "ecb same": ("events", 2),
}
_TAGS = {"trigger": 3, "timeml trigger": 3, "meci trigger": 3, "role": 3, "tense": 4}
_TAGS |= {"class": len(CLASSES), "labelled trigger": 2}
_WEIGHTS = {  # of one label
    "verdict": 2,
    "date": 1.5,
    "reason": 2.5,
    "part": 0.8,
    "holds": 0.7,
    "order": 1,
    "wikinews order": 0.3,
    "labelled order": 1,
    "same": 0.4,
    "ecb same": 0.4,
    "instance": 0.25,
    "factuality": 0.6,
    "dating": 0.3,
    "within": 0.5,
    "labelled trigger": 0.15,
    "cause": 1.2,
    "link": 0.6,
    "meci cause": 1,
    "timebank cause": 0.7,
    "news cause": 0.7,
    "trigger": 0.8,
    "class": 0.3,
    "timeml trigger": 0.2,
    "meci trigger": 0.15,
    "role": 0.05,
    "tense": 0.3,
}


class Head(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.roles = nn.Linear(size, 5 * heads.HIDDEN)
        self.codes = nn.Embedding(heads.CODES, heads.HIDDEN)
        nn.init.zeros_(self.codes.weight)

    def forward(self, states, words, codes):
        one, left, other, right, passing = self.roles(states).float().chunk(5, 1)
        first, second, start, last = words.unbind(1)
        sums = functional.pad(passing.cumsum(0), (0, 0, 1, 0))
        hidden = one[first] + other[second] + left[first] * right[second]
        hidden = hidden + (sums[last + 1] - sums[start]) / (last + 1 - start)[:, None]
        return functional.relu(
            hidden + functional.embedding_bag(codes, self.codes.weight, mode="sum")
        )


class EventModel(nn.Module):
    def __init__(self, base):
        super().__init__()
        self.base, self.frozen, self.rate = _published(base), base.frozen, base.rate
        size, layers = self.base.config.hidden_size, self.base.config.num_hidden_layers
        if size == encoder.SIZE:  # the two are near relatives, and users fetch the smaller anyway
            self.base.embeddings = _published(BASES["MiniLM-L6"]).embeddings
        self.base.embeddings.requires_grad_(False)
        self.base.encoder.layer[: self.frozen].requires_grad_(False)
        self.depths = 2, 2 * layers // 3, layers
        self.meaning = nn.Linear(len(self.depths) * size, heads.MEANING, bias=False)
        self.sameness = nn.Parameter(torch.tensor([1.0, -0.7]))
        self.kinds = nn.Embedding(event_encoder.KINDS, size)
        nn.init.zeros_(self.kinds.weight)
        self.heads = nn.ModuleDict({head: Head(size) for head, _ in _QUESTIONS.values()})
        self.labels = nn.ModuleDict(
            {x: nn.Linear(heads.HIDDEN, n) for x, (_, n) in _QUESTIONS.items()}
        )
        self.tags = nn.ModuleDict({name: nn.Linear(size, n) for name, n in _TAGS.items()})

    def states(self, windows):
        """Of the words, at each depth. Windows lie end to end, since padding would waste time."""
        lengths = [len(window.pieces) for window in windows]
        pieces, kinds = (torch.tensor([x for w in windows for x in w[n]]) for n in (0, 1))
        if self.training:
            pieces[(torch.rand(len(pieces)) < _MASKED) & (pieces > 1100)] = _MASK
        table, places = self.base.embeddings, torch.cat([torch.arange(n) for n in lengths])
        x = table.word_embeddings(pieces) + table.position_embeddings(places)
        x = table.LayerNorm(x + table.token_type_embeddings.weight[0])
        kept = []
        for depth, layer in enumerate(self.base.encoder.layer):
            if depth == self.frozen:
                x = x + self.kinds(kinds)
            x = self._layer(layer, x, lengths)
            kept += [x.float()] * (depth + 1 in self.depths)
        starts = np.cumsum(lengths) - lengths
        rows = [
            np.arange(n + w.start, n + len(w.pieces) - 1)
            for n, w in zip(starts, windows, strict=True)
        ]
        counts = torch.tensor([len(word) for window in windows for word in window.words])
        rows = torch.from_numpy(np.concatenate(rows))
        return [functional.embedding_bag(rows, x, counts.cumsum(0) - counts) for x in kept]

    def _layer(self, layer, x, lengths):
        own, count = layer.attention.self, self.base.config.num_attention_heads
        narrow = x.bfloat16() if torch.is_autocast_enabled("cpu") else x
        query, key, value = (
            part(narrow).view(len(x), count, -1) for part in (own.query, own.key, own.value)
        )
        parts = (query * query.shape[2] ** -0.5, key, value)
        # PyTorch's own attention takes three times as long on such short windows.
        with torch.autocast("cpu", enabled=False):
            split = (part.float().transpose(0, 1).split(lengths, 1) for part in parts)
            mixed = [(q @ k.mT).softmax(2) @ v for q, k, v in zip(*split, strict=True)]
        joined = torch.cat([one.transpose(0, 1) for one in mixed]).flatten(1)
        x = layer.attention.output.LayerNorm(x + layer.attention.output.dense(joined))
        return layer.output.LayerNorm(x + layer.output.dense(layer.intermediate(x)))

    def forward(self, passages):
        """By output, the scores and the right labels."""
        depths = self.states([window for passage in passages for window in passage.windows])
        states = functional.dropout(depths[-1], 0.15, self.training)
        tagged, asked, start = defaultdict(list), defaultdict(list), 0
        for passage in passages:
            for name, labels in passage.tags.items():
                known = np.flatnonzero(labels != UNKNOWN)
                tagged[name].append((known + start, labels[known]))
            for name, ((words, codes), labels) in passage.asked.items():
                asked[name].append((words + start, codes, labels))
            start += sum(len(window.words) for window in passage.windows)
        found = {}
        for name, parts in tagged.items():
            rows, labels = _joined(parts)
            if name == "instance":
                found[name] = self._compared(torch.cat([x[rows] for x in depths], 1), labels)
            else:
                found[name] = self.tags[name](states[rows]).float(), labels
        for name, parts in asked.items():
            words, codes, labels = _joined(parts)
            hidden = self.heads[_QUESTIONS[name][0]](states, words, codes)
            found[name] = (
                self.labels[name](functional.dropout(hidden, 0.1, self.training)).float(),
                labels,
            )
        return found

    def _compared(self, states, instances):
        """Whether each two mentions of a story are one event, by the cosine of their vectors."""
        vectors = self.meaning(functional.dropout(states, 0.15, self.training)).float()
        vectors, stories = functional.normalize(vectors), instances >> 32
        first, second = (stories[:, None] == stories).triu(1).nonzero().unbind(1)
        with torch.autocast("cpu", enabled=False):
            odds = 10 * (self.sameness[0] * (vectors @ vectors.T)[first, second] + self.sameness[1])
        return functional.pad(odds[:, None], (1, 0)), (instances[first] == instances[second]).long()


def _published(base):
    return AutoModel.from_pretrained(base.name, revision=base.revision, add_pooling_layer=False)


def losses(found):
    """By output, the weighted sum over its labels."""
    return {
        name: _WEIGHTS[name] * functional.cross_entropy(scores, labels, reduction="sum")
        for name, (scores, labels) in found.items()
    }


def _joined(parts):
    return [torch.from_numpy(np.concatenate(column)) for column in zip(*parts, strict=True)]
