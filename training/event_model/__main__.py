"""Rebuild every weight of the event model: python -m training.event_model CORPORA

The encoder and its heads are trained together, and calibrated. Then come the small networks that
read it: those of training.story_layers, and those of training.storylines. The state of training is
saved in `--cache`, and a run that was stopped resumes from it.
"""

import argparse
from pathlib import Path

import torch

from fabula.models import heads
from training.chronology import sheets
from training.event_model import calibration, export, learning, stacks, syllabus
from training.event_model.network import BASES, EventModel
from training.event_model.passages import Cutter
from training.story_layers import stages
from training.storylines import stages as storyline_stages

_BASE, _EPOCHS = "MiniLM-L12", 3


def train_encoder(corpora, cache):
    lessons = syllabus.lessons(corpora, syllabus.labelled_articles(corpora, cache))
    cutters = [Cutter(lesson) for lesson in lessons if not lesson.held_out]
    model = learning.train(EventModel(BASES[_BASE]), cutters, _EPOCHS, cache / "state.pt")
    export.save_encoder(model)
    weights = export.head_weights(model)
    export.save_heads(weights)
    export.save_heads(calibration.calibrated(weights, lessons))


def weigh_statements(corpora, cache):
    articles = syllabus.labelled_articles(corpora, cache)
    export.save_heads(heads.shipped() | stacks.stacks(articles, sheets.labelled()))


_STAGES = {
    "encoder": train_encoder,
    "statements": weigh_statements,  # again after training.chronology
    "story-layers": stages.train,
    "storylines": storyline_stages.train,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of unpacked corpora")
    parser.add_argument("--cache", type=Path, default=Path("build/event-model"))
    parser.add_argument("--stages", nargs="+", choices=_STAGES, default=[*_STAGES])
    options = parser.parse_args()
    torch.set_num_threads(1)
    for name in options.stages:
        torch.manual_seed(0)
        _STAGES[name](options.corpora, options.cache)


if __name__ == "__main__":
    main()
