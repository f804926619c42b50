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
from training.morphology.examples import Tale
from training.morphology.fitting import Example, Recipe, fit

PERSONAE = Recipe("each", 40, 3, (48, 24, 24, 24), 7, plain=2, rivalry=2)
VALENCES = Recipe("classes", 8, 3, (96, 48, 24), 5, plain=0.7)
FUNCTIONS = Recipe("classes", 8, 3, (96, 48, 24), 5, plain=0.7)
FIT = Recipe("each", 12, 3, (16, 16), 7)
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
        valences=fit(valences, VALENCES),
        functions=fit(functions, FUNCTIONS),
        fit=fitting,
        order=order.transitions([*appendix, *map(string, labelled)]),
    )


def fit_examples(texts: list[Tale]) -> list[Example]:
    """A text is described by models that have not seen it, as a new one will be."""
    casts = held_out([text.characters[1] for text in texts], PERSONAE)
    for text, scores in zip(texts, casts, strict=True):
        text.give_cast(scores)
    steps = order.transitions(map(string, texts))
    scored = held_out([text.events()[1] for text in texts], FUNCTIONS)
    return [text.fit(decode(scores, steps)) for text, scores in zip(texts, scored, strict=True)]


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
