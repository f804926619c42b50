"""The network as two ONNX graphs, and trees as compressed text."""

import lzma
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from training.coreference.export import _save as save
from training.story_layers.examples import Example
from training.story_layers.network import STATE, Network


class _Probabilities(nn.Module):
    """Without the outputs that only training needs."""

    def __init__(self, module: nn.Module, plain: int, count: int) -> None:
        super().__init__()
        self.module, self.plain, self.count = module, plain, count

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = self.module(*inputs)[: self.count]
        return *outputs[: self.plain], *(scores.softmax(1) for scores in outputs[self.plain :])


def export_network(network: Network, sample: Example, folder: Path) -> None:
    assert sample.labelled is not None
    tokens = {name: getattr(sample, name) for name in ("vectors", "codes", "neighbours")}
    inputs = {name: (torch.from_numpy(array), 0) for name, array in tokens.items()}
    outputs = ["states", "places", "classes"]
    save(_Probabilities(network.tokens, 1, 3).eval(), inputs, outputs, folder / "tokens.onnx")
    pairs = sample.labelled.pairs._asdict()
    inputs = {"states": (torch.zeros(pairs["anchors"].max() + 1, STATE), 0)}
    inputs |= {name: (torch.from_numpy(array), 0) for name, array in pairs.items()}
    outputs = ["links", "orders", "same"]
    save(_Probabilities(network.pairs, 0, 3).eval(), inputs, outputs, folder / "pairs.onnx")


def export_trees(models: dict[str, Any], folder: Path) -> None:
    for name, model in models.items():
        (folder / f"{name}.txt.xz").write_bytes(lzma.compress(model.model_to_string().encode()))
