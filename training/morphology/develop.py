"""Cross-validation on the model-labelled tales alone, on which settings are chosen.

python -m training.morphology.develop CORPORA WORK
"""

import sys
from pathlib import Path

import numpy as np

from fabula.annotators.tales import cast, functions, valence
from fabula.annotators.tales.linear import Array, sigmoid
from fabula.document.propp import POOR_FIT, ROLES
from fabula.morphology.evaluation import scored_class
from training.morphology import order, recipes
from training.morphology.examples import Tale, tales
from training.morphology.recipes import held_out

FOLDS = 5


def f1(found: Array, truth: Array, ignored: object = False) -> float:
    right = ((found == truth) & (truth != ignored)).sum()
    return round(float(2 * right / ((found != ignored).sum() + (truth != ignored).sum())), 3)


def personae(labelled: list[Tale], news: list[Tale]) -> None:
    examples = [tale.characters[1] for tale in labelled]
    first = {role: [] for role in ROLES[:2]}
    scored = held_out(examples + [text.characters[1] for text in news], recipes.PERSONAE, FOLDS)
    for tale, example, scores in zip(labelled, examples, scored, strict=False):
        tale.give_cast(scores)
        for role, hits in enumerate(first.values()):
            if example.targets[:, role].any():
                named = [n for n, own, _ in cast.choose(scores) if own == role]
                hits.append(example.targets[named[:1], role].any())
    for role, hits in first.items():
        print(f"{role}: {sum(hits)} of {len(hits)}")
    heroes = [[c for _, role, c in cast.choose(scores) if role == 0] for scores in scored]
    for kind, own in (("tales", heroes[: len(labelled)]), ("news", heroes[len(labelled) :])):
        given = [confidence for hero in own for confidence in hero]
        mean = sum(given) / max(len(given), 1)
        print(f"{kind}: a hero in {len(given)} of {len(own)}, with mean confidence {mean:.2f}")


def events(labelled: list[Tale]) -> None:
    valences, named = zip(*(tale.events() for tale in labelled), strict=True)
    truth = np.sign(np.concatenate([example.targets.argmax(axis=1) - 3 for example in valences]))
    found = np.sign(valence.choose(np.vstack(held_out(valences, recipes.VALENCES, FOLDS))))
    print("valence F1:", {sign: f1(found == sign, truth == sign) for sign in (-1, 0, 1)})
    classes = np.array(["", *(scored_class(symbol) or "" for symbol in functions.SYMBOLS)])
    truth = np.concatenate([classes[example.targets.argmax(axis=1)] for example in named])
    orders = [
        order.transitions(recipes.string(t) for n, t in enumerate(labelled) if n % FOLDS != fold)
        for fold in range(FOLDS)
    ]
    scores = list(enumerate(held_out(named, recipes.FUNCTIONS, FOLDS)))
    for weight in (0, functions.ORDER_WEIGHT, 1):
        shares = np.vstack([functions.decode(s, orders[n % FOLDS], weight) for n, s in scores])
        best, confidence = shares.argmax(axis=1) + 1, shares.max(axis=1)
        by_threshold = {
            t: f1(classes[best * (confidence > t)], truth, "") for t in (0.15, 0.2, 0.3)
        }
        print(f"function F1 by threshold, with order weight {weight}:", by_threshold)
    for low, high in ((functions.LIKELY, 0.35), (0.35, 0.6), (0.6, 1)):
        shares = np.vstack([functions.decode(s, orders[n % FOLDS]) for n, s in scores])
        within = (low < shares.max(axis=1)) & (shares.max(axis=1) <= high)
        right = np.vstack([e.targets for e in named])[within, shares[within].argmax(axis=1) + 1]
        print(f"uncalibrated probability {low} to {high}: {right.mean():.0%} of {len(right)} right")


def fit(labelled: list[Tale], news: list[Tale]) -> None:
    scores = held_out(recipes.fit_examples(labelled + news), recipes.FIT, FOLDS)
    poor = sigmoid(np.ravel(scores[: len(labelled)])) < POOR_FIT
    for kind in ("good", "partial", "poor"):
        own = poor[[tale.label["fit"] == kind for tale in labelled]]
        print(f"labelled {kind}: {own.sum()} of {len(own)} called poor")


if __name__ == "__main__":
    _, labelled, news = tales(*map(Path, sys.argv[1:3]))
    personae(labelled, news)
    events(labelled)
    fit(labelled, news)
