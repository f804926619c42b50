"""The network that learns the conventions of ECB+ and ESC from the event model's states."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fabula.annotators.events import network as reader
from fabula.models import encoder, event_encoder, heads
from training.event_model.lessons import UNKNOWN
from training.story_layers.examples import Example

STATE, _PAIR, _CODE = 128, 64, 16
_WORDS = 0.5  # how much two words count beside what is known of the pair; they overfit sooner
_BATCH = 700  # tokens


def _dropped(values: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout with the rows of a small mask, since drawing the whole costs more than a layer."""
    if not training:
        return values
    masks = (torch.rand(32, values.shape[1]) > rate).to(values.dtype) / (1 - rate)
    return values * masks[torch.randint(32, (len(values),))]


class Tokens(nn.Module):
    """Each token looks twice at its neighbours in the sentence and in the parse."""

    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Linear(len(event_encoder.DEPTHS) * encoder.SIZE, STATE)
        self.codes = nn.Embedding(heads.CODES, _CODE)
        nn.init.normal_(self.codes.weight, std=0.02)
        self.traits = nn.Linear(reader.TRAITS * _CODE, STATE)
        self.norms = nn.ModuleList(nn.LayerNorm(STATE) for _ in range(3))
        self.looks = nn.ModuleList(nn.Linear(5 * STATE, STATE) for _ in range(2))
        self.labels = nn.Linear(STATE, 3 + len(reader.CLASSES))

    def forward(self, vectors: Tensor, codes: Tensor, neighbours: Tensor) -> list[Tensor]:
        words = _dropped(vectors.flatten(1).float() / event_encoder.SCALE, 0.3, self.training)
        if self.training:  # without its word a token must be read from syntax, as in a new topic
            words = words * (torch.rand(len(words), 1) > 0.15)
        traits = _dropped(5 * self.codes(codes).flatten(1), 0.2, self.training)
        states = self.words(words) + self.traits(traits)
        rows = (neighbours + 1).flatten()
        for norm, look in zip(self.norms, self.looks, strict=False):
            seen = _dropped(norm(states), 0.2, self.training)
            around = functional.pad(seen, (0, 0, 1, 0)).index_select(0, rows).view(-1, 4 * STATE)
            states = states + functional.relu(look(torch.cat([seen, around], 1)))
        states = self.norms[-1](states).float()
        labels = self.labels(_dropped(states, 0.2, self.training)).float()
        return [states, *labels.split([3, len(reader.CLASSES)], 1)]


class PairScores(nn.Module):
    def __init__(self, numbers: int) -> None:
        super().__init__()
        self.roles = nn.Linear(STATE, 5 * _PAIR)
        self.codes = nn.Embedding(heads.CODES, _CODE)
        nn.init.normal_(self.codes.weight, std=0.02)
        self.traits = nn.Linear(_CODE + numbers + heads.HIDDEN, _PAIR)
        self.hidden = nn.Linear(_PAIR, _PAIR)
        self.labels = nn.Linear(_PAIR, 3 + 2)

    def forward(
        self, states: Tensor, anchors: Tensor, codes: Tensor, numbers: Tensor, hidden: Tensor
    ) -> list[Tensor]:
        roles = self.roles(_dropped(states, 0.5, self.training)).float()
        early, late, passing = roles.split([2 * _PAIR, 2 * _PAIR, _PAIR], 1)
        first, second = anchors.unbind(1)
        one, left = early.index_select(0, first).chunk(2, 1)
        other, right = late.index_select(0, second).chunk(2, 1)
        sums = passing.cumsum(0)
        between = sums.index_select(0, second) - sums.index_select(0, first)
        inside = between / (second - first).clamp(min=1)[:, None] * (numbers[:, 2:3] == 0)
        traits = self.traits(torch.cat([2 * self.codes(codes).sum(1), numbers, hidden], 1))
        joined = functional.relu(_WORDS * (one + other + left * right + inside) + traits)
        joined = joined + functional.relu(self.hidden(_dropped(joined, 0.2, self.training)))
        return list(self.labels(joined).float().split([3, 2], 1))


class Network(nn.Module):
    def __init__(self, numbers: int) -> None:
        super().__init__()
        self.tokens, self.pairs = Tokens(), PairScores(numbers)

    def forward(self, batch: Sequence[Example]) -> list[tuple[Tensor, Tensor]]:
        """Scores and labels: places, classes, links and coreference."""
        starts = np.cumsum([0] + [len(one.kept) for one in batch])[:-1]
        placed = list(zip(batch, starts, strict=True))
        states, *scores = self.tokens(
            _joined(one.vectors for one in batch),
            _joined(one.codes for one in batch),
            _joined(np.where(one.neighbours < 0, -1, one.neighbours + n) for one, n in placed),
        )
        labels = list(_joined(one.labels for one in batch).unbind(1))
        if parts := [(one.labelled, one.kept, n) for one, n in placed if one.labelled]:
            scores += self.pairs(
                states,
                _joined(np.searchsorted(kept, part.pairs.anchors) + n for part, kept, n in parts),
                _joined(part.pairs.codes for part, _, _ in parts),
                _joined(part.pairs.numbers for part, _, _ in parts),
                _joined(part.pairs.hidden for part, _, _ in parts),
            )
            for name in ("links", "same"):
                labels.append(_joined(getattr(part, name) for part, _, _ in parts))
        return list(zip(scores, labels, strict=True))


_WEIGHTS = (1.0, 0.3, 0.7, 0.4)  # of one label of each task


def train(news: list[Example], epochs: int, seed: int = 0) -> Network:
    torch.manual_seed(seed)
    shuffler = random.Random(seed)
    network = Network(next(one.labelled for one in news if one.labelled).pairs.numbers.shape[1])
    batches = [b for _ in range(epochs) for b in _batches(shuffler.sample(news, len(news)))]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 2.5e-3, len(batches), pct_start=0.1, anneal_strategy="linear"
    )
    for batch in batches:
        with torch.autocast("cpu", torch.bfloat16):
            tasks = network(batch)
        losses = [
            weight * functional.cross_entropy(*task, ignore_index=UNKNOWN, reduction="sum")
            for weight, task in zip(_WEIGHTS, tasks, strict=False)
        ]
        optimizer.zero_grad()
        (torch.stack(losses).sum() / _BATCH).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        schedule.step()
    return network.eval()


def _batches(examples: list[Example]) -> Iterator[list[Example]]:
    batch: list[Example] = []
    for one in examples:
        batch.append(one)
        if sum(len(member.kept) for member in batch) >= _BATCH:
            yield batch
            batch = []
    if batch:
        yield batch


def _joined(arrays: Iterator[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(list(arrays)))
