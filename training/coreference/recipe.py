"""The settings that made the shipped weights: teachers on gold, then a student on their labels."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from fabula.annotators.coreference import ANTECEDENTS
from fabula.annotators.features import spelling
from training.coreference.examples import Example, Text
from training.coreference.learning import (
    Network,
    Opinion,
    opinions,
    pooled,
    train,
    tuning_scores,
)
from training.coreference.network import Links, Mentions, TableWords, TransformerWords

TRANSFORMER = "sentence-transformers/all-MiniLM-L12-v2"
_PIECES = 4


class Words(NamedTuple):
    spellings: list[str]  # numbered from 1; the student knows the first `known`
    known: int
    pieces: Tensor
    ends: tuple[int, int]

    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.spellings, 1)}


def words(texts: Sequence[Text], tokenizer: Any) -> Words:
    """The student knows the commoner words of the texts and all of the transformer's own."""
    counts = Counter(word for text in texts for word in {*map(spelling, text.parsed.words())})
    known = {word for word in tokenizer.get_vocab() if word.isascii() and word.isalpha()}
    known |= {word for word, count in counts.items() if count >= 4 and word.isprintable()}
    spellings = sorted(known) + sorted(counts.keys() - known)
    unknown = [tokenizer.unk_token_id]
    split = [unknown, *tokenizer(spellings, add_special_tokens=False)["input_ids"]]
    pieces = torch.tensor([[*(ids or unknown), *[0] * _PIECES][:_PIECES] for ids in split])
    return Words(spellings, len(known), pieces, (tokenizer.cls_token_id, tokenizer.sep_token_id))


def word_vectors(words: Words, transformer: Any) -> Tensor:
    """The mean of each known word's pieces, before any context."""
    pieces = words.pieces[: words.known + 1]
    table = transformer.get_input_embeddings().weight.detach().cpu()
    vectors = (table[pieces] * (pieces > 0)[..., None]).sum(1) / (pieces > 0).sum(1, keepdim=True)
    return (vectors - vectors.mean(0)) / vectors.std()


def teacher(
    words: Words,
    transformer: Any,
    gold: Sequence[Example],
    epochs: int,
    seed: int,
    rate: float = 1e-4,
) -> Network:
    _seed(seed)
    mentions = Mentions(TransformerWords(transformer, words.pieces, words.ends), 192, 512, 1, 0.3)
    network = Network(mentions, Links(512, 256, 40, 0.2))
    learnt = [example for example in gold if not example.text.tuning]
    batches = [[e] for _ in range(epochs) for e in random.sample(learnt, len(learnt))]
    for step in train(network, batches, 6e-4, (150, 380), rate):
        _log(f"teacher {seed}, step {step}", network, gold, 350)
    return network


def student(
    vectors: Tensor,
    gold: Sequence[Example],
    silver: Sequence[Example],
    epochs: int,
    sizes: tuple[int, int, int, int] = (128, 128, 256, 128),
    dropout: float = 0.1,
    share: float = 0.1,
) -> Network:
    """`share` of each batch is gold."""
    _seed(0)
    word, hidden, mention, pair = sizes
    mentions = Mentions(TableWords(vectors, word), hidden, mention, 2, dropout)
    network = Network(mentions, Links(mention, pair, ANTECEDENTS, 0.0))
    learnt = [example for example in gold if not example.text.tuning]
    batches = []
    for _ in range(epochs):
        extra = random.choices(learnt, k=round(share * len(silver)))
        batches += _batches([*silver, *extra])
    for step in train(network, batches, 3e-3, (100, 200)):
        _log(f"student, step {step}", network, gold, 3000)
    return network


def _batches(examples: list[Example], tokens: int = 16_000) -> list[list[Example]]:
    """Documents of about one length go together, which wastes less on padding."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda e: len(e.tokens) * random.uniform(0.6, 1.4)):
        if sum(len(e.tokens) for e in batches[-1]) > tokens:
            batches.append([])
        batches[-1].append(example)
    return random.sample(batches, len(batches))


def teachers_opinions(network: Network, examples: Sequence[Example], seed: int) -> list[Opinion]:
    """Each teacher cuts the text at other places, so that no seam is in all of them."""
    return opinions(network, examples, 380 - 37 * (seed % 4), 4)


def _log(name: str, network: Network, gold: Sequence[Example], width: int) -> None:
    tuning = [example for example in gold if example.text.tuning]
    said = [pooled([opinion]) for opinion in opinions(network, tuning, width, 1)]
    print(name, tuning_scores(tuning, said), flush=True)


def _seed(seed: int) -> None:
    random.seed(seed)
    torch.manual_seed(seed)
    torch.set_float32_matmul_precision("high")
