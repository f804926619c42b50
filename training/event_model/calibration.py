"""Calibrating each output on held-out texts of several genres, read as the product reads them."""

from collections import defaultdict

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from fabula.annotators.events import judgements, network
from fabula.document import Span
from fabula.models import event_encoder, heads
from training.event_model.texts import is_scored

_SOURCES = {
    "order": ("order", "labelled order"),
    "cause": ("cause", "meci cause", "timebank cause", "news cause"),
    **{x: (x,) for x in ("same", "holds", "within", "dating", "factuality", "link", "part")},
}
"""For each shipped output, those that it is made of. The first two also give it held-out labels."""


def calibrated(weights, lessons):
    """Each output becomes a weighted sum of its sources, with a bias for each label."""
    found = defaultdict(list)
    for lesson in (x for x in lessons if x.held_out and not is_scored(x.document.id)):
        for output, hidden, labels, place in _answers(lesson):
            own = [heads.labels(name, hidden) for name in _SOURCES[output]]
            found[output].append((np.stack(own, -1), labels, np.full(len(labels), place)))
    weights = dict(weights)
    for output, rows in found.items():
        scores, labels, places = map(np.concatenate, zip(*rows, strict=True))
        shares, biases = _fit(scores, labels, places)
        for part in ("labels", "biases"):
            own = [weights.pop(f"{name}.{part}") for name in _SOURCES[output]]
            weights[f"{output}.{part}"] = np.stack(own, -1) @ shares
        if output == "part":
            weights["part.places"] = biases
        else:
            weights[f"{output}.biases"] += biases[0]
        print(f"{output}: {len(labels)} held out, weighted {shares.round(2)}")
    shipped = {*heads.OUTPUTS, *(head for head, _ in heads.OUTPUTS.values()), "meaning"}
    return {name: x for name, x in weights.items() if name.partition(".")[0] in shipped}


def _answers(lesson):
    """For each output that a lesson has labels for: hidden values, labels, and a part's place."""
    states, tokens = None, lesson.document.tokens
    for output, sources in _SOURCES.items():
        for source in sources[:2]:
            if source not in lesson.asked or output == "part":
                continue
            if states is None:
                sentences = network.sentences(lesson.tree)
                last = max(lesson.questions(name)[0].words.max() for name in lesson.asked)
                states = event_encoder.read(
                    [lesson.tree.words[s] for s in sentences if s.start <= last]
                )
            questions, labels = lesson.questions(source)
            yield output, heads.hidden(heads.OUTPUTS[output][0], states, questions), labels, 0
    for questions, labels in lesson.asked.get("part", ()):
        first, last = questions.words[0, :2]
        one = judgements.sentence_excerpt(
            lesson.document, Span(tokens.start[first], tokens.end[last])
        )
        asked = one.part._replace(words=one.part.words - one.first)
        states = event_encoder.read([one.words], one.context)
        yield "part", heads.hidden("part", states, asked), labels, one.place


def _fit(scores, labels, places):
    """The share of each source, and the biases at each place."""
    count, truth = scores.shape[-1], np.eye(scores.shape[1])[labels]
    at = np.eye(places.max() + 1)[places]
    penalty = 5 / at.shape[1]

    def loss(x):
        biases = x[count:].reshape(at.shape[1], -1)
        logs = log_softmax(scores @ x[:count] + at @ biases, axis=1)
        errors = np.exp(logs) - truth
        slopes = np.einsum("nl,nls->s", errors, scores), at.T @ errors + 2 * penalty * biases
        return penalty * (biases**2).sum() - (logs * truth).sum(), np.append(*slopes)

    start = np.append(np.full(count, 1 / count), np.zeros(at.shape[1] * scores.shape[1]))
    best = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return best[:count], best[count:].reshape(at.shape[1], -1)
