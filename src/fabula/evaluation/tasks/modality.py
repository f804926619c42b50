"""Events that are not actual, against TimeML's subordinating links."""

from fabula.annotators.entities.mentions import head_token
from fabula.annotators.events import factuality
from fabula.annotators.events import modality as modalities
from fabula.annotators.events.modality import is_denied
from fabula.document import Event
from fabula.evaluation import gold
from fabula.evaluation.bench import Bench
from fabula.evaluation.rows import Tally
from fabula.metrics.table import Evaluation

_NAME = "events that are not actual"


def score(bench: Bench) -> Evaluation:
    keys, tally = bench.having("time_links", gold.is_new_timeml), Tally("events")
    for key, parsed, tree in bench.parsed(keys, "triggers"):
        truth = [x.target.index for x in key.time_links if x.relation in ("MODAL", "CONDITIONAL")]
        heads = list(enumerate(head_token(parsed, tree, event) for event in key.events))
        parsed.events = [
            Event(x.start, x.end, negated=is_denied(tree, heads[n][1]))
            for n, x in enumerate(key.events)
        ]
        modalities.annotate(parsed, tree)
        factuality.mark(parsed, tree)
        ruled = [n for n, event in enumerate(parsed.events) if event.modality != "ACTUAL"]
        found = [n for n, event in enumerate(parsed.events) if event.stance != "ACTUAL"]
        modal = [n for n, head in heads if any(tree.tag[c] == "MD" for c in tree.children[head])]
        if truth:  # AQUAINT's texts have no such links
            tally.match(_NAME, "fabula", truth, found)
            tally.match(_NAME, "the rules alone", truth, ruled)
            tally.match(_NAME, "every event", truth, range(len(heads)))
            tally.match(_NAME, "every event with a modal verb", truth, modal)
    protocol = "An event is not actual if a MODAL or CONDITIONAL link subordinates it."
    return bench.result(f"{gold.TIMEML} {protocol}", tally.documents, tally.rows())
