"""The training loop. It saves its state as it goes, and resumes from that."""

import time
from collections import Counter
from random import Random
from zlib import crc32

import numpy as np
import torch

from training.event_model.network import losses
from training.event_model.passages import batches

_RATE = 1.5e-3  # of the heads
_WARM, _SAVED = 0.04, 250  # the share of the steps that warm up; steps between savings


def optimizer_of(model):
    groups, rates = {"base": [], "rest": []}, {"base": model.rate, "rest": _RATE}
    for name, values in model.named_parameters():
        if values.requires_grad:
            groups["base" if name.startswith("base.") else "rest"].append(values)
    settings = [{"params": own, "peak": rates[name]} for name, own in groups.items()]
    return torch.optim.AdamW(settings, betas=(0.9, 0.98), weight_decay=0.05, fused=True)


def step(model, optimizer, batch, progress):
    for group in optimizer.param_groups:
        group["lr"] = group["peak"] * min(progress / _WARM, (1 - progress) / (1 - _WARM))
    with torch.autocast("cpu", torch.bfloat16):
        found = model(batch)
    own = losses(found)
    optimizer.zero_grad()
    (sum(own.values()) / 100).backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
    optimizer.step()
    return {name: (own[name].item(), len(labels)) for name, (_, labels) in found.items()}


def train(model, cutters, epochs, path):
    random, optimizer, done = Random(0), optimizer_of(model.train()), 0
    every = [batch for _ in range(epochs) for batch in batches(cutters, random)]
    course = _fingerprint(model, every)
    if path.exists():
        state = torch.load(path, weights_only=True)
        if state["course"] != course:
            raise SystemExit(
                f"{path} is of another model or other lessons; delete it to start anew"
            )
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["steps"]
    sums, counts = Counter(), Counter()
    for number, batch in enumerate(every[done:], done + 1):
        torch.manual_seed(number)
        for name, (loss, count) in step(model, optimizer, batch, number / (len(every) + 1)).items():
            sums[name] += loss
            counts[name] += count
        if number % _SAVED == 0 or number == len(every):
            state = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
            torch.save(state | {"steps": number, "course": course}, path.with_suffix(".draft"))
            path.with_suffix(".draft").replace(path)
            means = (f"{name} {sums[name] / counts[name]:.3f}" for name in sorted(+counts))
            print(f"{number}/{len(every)}, {time.process_time():.0f} s:", *means, flush=True)
            sums, counts = Counter(), Counter()
    return model.eval()


def _fingerprint(model, every):
    """Of the model's shape, and of all that it will read and be taught."""
    found = crc32(str(model).encode())
    for passage in (passage for batch in every for passage in batch):
        read = (window.pieces for window in passage.windows)
        for values in (*read, *passage.tags.values(), *(x for _, x in passage.asked.values())):
            found = crc32(np.asarray(values).tobytes(), found)
    return found
