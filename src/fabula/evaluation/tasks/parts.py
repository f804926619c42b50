"""Each sentence's part in the story of its article, against NewsDiscourse."""

from scipy.special import softmax

from fabula.annotators.events import judgements
from fabula.errors import InputError
from fabula.evaluation.bench import Bench
from fabula.evaluation.rows import Tally
from fabula.formats.annotated import newsdiscourse
from fabula.metrics.table import Evaluation

_MAIN, _EVERY = "sentences that tell the main event", "the part of a sentence, one of eight"
_LEAST = 0.25  # the F1 of calibrated scores is highest with a threshold of half that F1


def score(bench: Bench) -> Evaluation:
    articles, tally = list(newsdiscourse.read(bench.folder)), Tally("sentences")
    if not articles:
        raise InputError(f"{bench.folder} has no .ann files; name the test folder of NewsDiscourse")
    keys = [key for key, _ in articles]
    for (_, parsed, _), (_, labelled) in zip(
        bench.parsed(keys, "statements", ("times",)), articles, strict=True
    ):
        told = [(span, part) for span, part in labelled if part != "none"]
        excerpts = (judgements.sentence_excerpt(parsed, span) for span, _ in told)
        chances = [softmax(judgements.answers(one)[0][:-1]) for one in excerpts]
        found = [judgements.PARTS[row.argmax()] for row in chances]
        truth = [part for _, part in told]
        main = [n for n, part in enumerate(truth) if part == "main"]
        said = [n for n, row in enumerate(chances) if row[0] >= _LEAST]
        tally.match(_MAIN, "fabula", main, said)
        tally.match(_MAIN, "the first two sentences", main, range(len(truth))[:2])
        tally.match(_MAIN, "the first sentence", main, range(len(truth))[:1])
        for system, parts in (("fabula", found), ("always evaluation", ["evaluation"] * len(told))):
            right = sum(one == other for one, other in zip(truth, parts, strict=True))
            tally.add(_EVERY, system, "accuracy", right, len(told), len(told))
    protocol = "Sentences with no part, such as captions, are left out, for the baselines too."
    return bench.result(protocol, tally.documents, tally.rows())
