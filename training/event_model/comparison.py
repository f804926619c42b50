"""Compare encoders at equal training time: python -m training.event_model.comparison CORPORA

Each is scored on the texts that are held out for calibration, and on no test part.
"""

import argparse
import time
from collections import defaultdict
from itertools import chain, count
from pathlib import Path
from random import Random

import numpy as np
import torch

from training.event_model import learning, syllabus
from training.event_model.network import BASES, EventModel
from training.event_model.passages import Cutter, batches
from training.event_model.texts import is_scored

_RARE = ("cause", "meci cause", "same", "instance", "holds", "within", "reason", "date")
_EVEN = ("trigger", "factuality", "order", "labelled order", "verdict", "part")


def trained(base, lessons, seconds):
    """The model, and how many word pieces it read in that time."""
    torch.manual_seed(0)
    model, random = EventModel(base).train(), Random(0)
    cutters = [Cutter(lesson) for lesson in lessons if not lesson.held_out]
    optimizer, pieces, used = learning.optimizer_of(model), 0, 0.0
    for batch in chain.from_iterable(batches(cutters, random) for _ in count()):
        start = time.process_time()
        learning.step(model, optimizer, batch, used / seconds)
        pieces += sum(len(window.pieces) for passage in batch for window in passage.windows)
        if (used := used + time.process_time() - start) >= seconds:
            break
    return model.eval(), pieces


@torch.no_grad()
def scores(model, lessons):
    """Average precision where most answers are "no", and otherwise accuracy."""
    own = [Cutter(x) for x in lessons if x.held_out and not is_scored(x.document.id)]
    found = defaultdict(list)
    for batch in batches(own, Random(0)):
        with torch.autocast("cpu", torch.bfloat16):
            for output, (odds, labels) in model(batch).items():
                found[output].append((odds.softmax(1).numpy(), labels.numpy()))
    for output in (x for x in (*_RARE, *_EVEN) if x in found):
        chances, labels = map(np.concatenate, zip(*found[output], strict=True))
        if output in _EVEN:
            yield output, (chances.argmax(axis=1) == labels).mean()
            continue
        right = (chances[:, 1:].argmax(axis=1) + 1 == labels)[np.argsort(chances[:, 0])]
        precisions = right.cumsum() / np.arange(1, len(right) + 1)
        yield output, precisions @ right / (labels > 0).sum()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of unpacked corpora")
    parser.add_argument("--cache", type=Path, default=Path("build/event-model"))
    parser.add_argument("--minutes", type=float, default=8, help="of training for each")
    parser.add_argument("--encoders", nargs="+", choices=BASES, default=[*BASES])
    options = parser.parse_args()
    torch.set_num_threads(1)
    articles = syllabus.labelled_articles(options.corpora, options.cache)
    lessons = syllabus.lessons(options.corpora, articles)
    for name in options.encoders:
        model, pieces = trained(BASES[name], lessons, 60 * options.minutes)
        found = (f"{output} {value:.3f}" for output, value in scores(model, lessons))
        print(f"{name}, {pieces} pieces:", ", ".join(found), flush=True)


if __name__ == "__main__":
    main()
