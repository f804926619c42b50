"""How much each of the event model's answers counts beside the logistic model of a statement."""

from collections import defaultdict

import numpy as np
from scipy import sparse
from scipy.special import expit
from scipy.stats import rankdata

from fabula.annotators.events import judgements
from fabula.annotators.syntax.tree import Tree
from training.chronology import logistic
from training.event_model.statements import items
from training.event_model.texts import is_held_out


def stacks(documents, labels):
    """The weights are fitted on the articles that the encoder never saw."""
    found = defaultdict(list)
    for document in (one for one in documents if one.id in labels):
        own = defaultdict(list)
        for item in items(document, Tree(document), labels[document.id]):
            if item.is_event or item.output == "verdict":
                own[item.statement.head].append(item)
        for some in own.values():
            odds = _odds(document, some) if is_held_out(document.id) else [None] * len(some)
            for item, values in zip(some, odds, strict=True):
                right = item.label == (item.output != "verdict")
                found[item.output].append((document.id, item.features, float(right), values))
    return {
        f"{output}.stack": _stack(output, *zip(*rows, strict=True))
        for output, rows in found.items()
    }


def _odds(document, some):
    """An item's statement has just the date or the reason that it asks about."""
    excerpts = [judgements.excerpt(document, item.statement) for item in some]
    return judgements.answers(excerpts[0]._replace(doubts=[x.doubts[-1] for x in excerpts]))[1]


def _stack(output, ids, features, right, deep):
    ids, right, read = np.array(ids), np.array(right), np.array([x is not None for x in deep])
    table, _ = logistic.matrix(features, 3)
    tried = (logistic.held_out(table, right, ids, penalty) for penalty in (1, 3, 10))
    plain = min(tried, key=lambda odds: _loss(odds, right))
    ids, right, plain = ids[read], right[read], plain[read]
    every = np.column_stack([np.ones(len(right)), plain, [x for x in deep if x is not None]])
    print(f"{output}: {len(right)} held out, {right.mean():.2f} right")
    for name, own in (("logistic", every[:, :2]), ("its head", every[:, :3]), ("all", every)):
        _report(name, logistic.held_out(sparse.csr_array(own), right, ids, 1), right)
    return logistic.solve(sparse.csr_array(every), right, 1)


def _loss(odds, right):
    return (np.logaddexp(0, odds) - odds * right).mean()


def _report(name, odds, right):
    yes = right.sum()
    area = (rankdata(odds) @ right - yes * (yes + 1) / 2) / yes / (len(right) - yes)
    shares = (
        f"from {low}: {right[above].mean():.2f} right, recall {right[above].sum() / yes:.2f}"
        for low in (0.5, 0.7, 0.8, 0.9)
        if (above := expit(odds) >= low).any()
    )
    print(f"  {name}: area {area:.3f}, loss {_loss(odds, right):.3f}", *shares, sep="; ")
