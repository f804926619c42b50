"""The settings of each model, and training them in the order in which they run.

Those for personae, valences, functions and fit were chosen by cross-validation on the
model-labelled tales alone (`python -m training.morphology.develop`). Only Finlayson's tales have
senses and subordination, so each fold chooses these two penalties among its own training tales.
"""

from collections.abc import Sequence

import numpy as np

from fabula.annotators.tales.functions import decode
from fabula.annotators.tales.linear import Array, Linear, Models
from fabula.document.propp import plain
from training.morphology import order
from training.morphology.examples import Tale, Texts
from training.morphology.fitting import Example, Recipe, fit

PERSONAE = Recipe("each", 40, 3, (128, 32, 32, 24), 10, plain=2, rivalry=2)
VALENCES = Recipe("classes", 8, 3, (96, 48, 24), 5, plain=0.7)
FUNCTIONS = Recipe("classes", 8, 3, (96, 48, 24), 5, 50, plain=0.7)
FIT = Recipe("each", 3, 3, (48, 48, 48), 12)
SENSES = [Recipe("ranking", penalty, 1) for penalty in (0.3, 1, 3)]
SUBORDINATION = [Recipe("each", penalty, 2, (48,)) for penalty in (0.3, 1, 3)]


def train(
    gold: list[Tale], labelled: list[Tale], news: list[Tale], appendix: list, fitting: Linear
) -> Models:
    tales = gold + labelled
    personae = fit([tale.characters[1] for tale in tales + news], PERSONAE)
    # The later models learn from the cast as it is predicted, errors and all.
    for tale in tales:
        tale.give_cast(personae(tale.characters[1].rows))
    valences, functions = zip(*(tale.events() for tale in tales), strict=True)
    return Models(
        senses=_best([tale.senses for tale in gold], SENSES),
        subordination=_best([tale.subordination for tale in gold], SUBORDINATION),
        personae=personae,
        valences=fit([example for example in valences if example.weights.any()], VALENCES),
        functions=fit(functions, FUNCTIONS),
        fit=fitting,
        order=order.transitions([*appendix, *map(string, labelled)]),
    )


def fit_examples(texts: Texts, folds: int = 3) -> list[Example]:
    """Of `labelled`, `news` and `others`, described by models that have not seen them."""
    every = texts.labelled + texts.news + texts.others
    steps, found = order.transitions(map(string, texts.labelled)), {}
    for fold in range(folds):
        known = [tale for n, tale in enumerate(texts.labelled) if n % folds != fold]
        news = [text for n, text in enumerate(texts.news, len(texts.labelled)) if n % folds != fold]
        personae = fit([text.characters[1] for text in known + news], PERSONAE)
        for text in known + every[fold::folds]:
            text.give_cast(personae(text.characters[1].rows))
        functions = fit([tale.events()[1] for tale in known], FUNCTIONS)
        for n in range(fold, len(every), folds):
            found[n] = every[n].fit(decode(functions(every[n].events()[1].rows), steps))
    return [found[n] for n in range(len(every))]


def string(tale: Tale) -> list[str]:
    return [plain(symbol) for symbol, _, _ in tale.label["functions"]]


def held_out(examples: Sequence[Example], recipe: Recipe, folds: int = 3) -> list[Array]:
    """The scores of each example from a model that was trained without it."""
    models = [
        fit([example for n, example in enumerate(examples) if n % folds != fold], recipe)
        for fold in range(folds)
    ]
    return [models[n % folds](example.rows) for n, example in enumerate(examples)]


def _best(examples: list[Example], recipes: list[Recipe]) -> Linear:
    def right(recipe: Recipe) -> int:
        return sum(map(_right, examples, held_out(examples, recipe)))

    return fit(examples, max(recipes, key=right))


def _right(example: Example, scores: Array) -> int:
    if example.groups is None:
        return ((scores > 0) == example.targets).sum()
    ranked = np.lexsort((-scores[:, 0], example.groups))
    return (example.targets[ranked[np.diff(example.groups, prepend=-1) != 0]] > 0).sum()
