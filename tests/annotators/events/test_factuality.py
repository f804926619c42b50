"""Whether an event happened, by the event model. The sentences are model-written."""

import numpy as np
import pytest

from fabula.annotators.events import factuality
from fabula.annotators.layers import erase
from fabula.annotators.pipeline import SCHEMA_LAYERS, Pipeline
from fabula.document import GOLD, Document, Event, Factuality, weakest

FACT, DENIAL = [0.8, 0.05, 0.05, 0.05, 0.05], [0.1, 0.6, 0.1, 0.1, 0.1]


def read(text, layers=("triggers",)):
    return Pipeline(layers)(Document(id="x", text=text))


@pytest.mark.parametrize(
    ("text", "lemma", "modality", "negated"),
    [
        ("An explosion destroyed the mill on Monday.", "explosion", "ACTUAL", False),
        ("The union has called for a strike next month.", "strike", "HYPOTHETICAL", False),
        ("Ministers are preparing for next year's election.", "election", "HYPOTHETICAL", False),
        ("A clerk was charged with fraud on Monday.", "fraud", "UNCERTAIN", False),
        ("Police said that nobody was injured.", "injure", "ACTUAL", True),
    ],
)
def test_an_event_is_a_fact_only_if_the_text_gives_it_as_one(text, lemma, modality, negated):
    [found] = (event for event in read(text).events if event.lemma == lemma)
    assert (found.stance, found.negated) == (modality, negated)
    assert (found.factuality.score > 0.5) == (modality == "ACTUAL" and not negated)


def test_a_fact_must_be_likelier_than_all_else_together():
    found = factuality.decided(np.log([0.4, 0.05, 0.2, 0.3, 0.05]), Event(0, 1))
    assert found == Factuality("HYPOTHETICAL", 0.4)


@pytest.mark.parametrize(
    ("chances", "rules", "found"),
    [
        (FACT, {"modality": "UNCERTAIN"}, "UNCERTAIN"),
        (FACT, {"modality": "HYPOTHETICAL"}, "ACTUAL"),
        (DENIAL, {"modality": "HYPOTHETICAL", "negated": True}, "HYPOTHETICAL"),
        (DENIAL, {"modality": "ACTUAL"}, "UNCERTAIN"),
    ],
)
def test_the_model_drops_no_hedge_and_denies_nothing(chances, rules, found):
    assert factuality.decided(np.log(chances), Event(0, 1, **rules)).modality == found


def test_a_link_goes_by_the_model_where_that_has_read_its_events():
    plain = Event(0, 1, modality="ACTUAL")
    doubted = Event(2, 3, modality="ACTUAL", factuality=Factuality("UNCERTAIN", 0.2))
    assert (weakest(plain, plain), weakest(plain, doubted)) == ("ACTUAL", "UNCERTAIN")


def test_an_annotated_modality_stands():
    events, layers = [Event(14, 20, modality="ACTUAL")], {"events": GOLD, "modality": GOLD}
    document = Document(id="x", text="The road will reopen.", events=events, layers=layers)
    [event] = Pipeline(("triggers",))(document).events
    assert (event.factuality, event.stance) == (None, "ACTUAL")


def test_it_goes_with_the_layer_and_leaves_the_rules_answers_alone():
    text = "The union threatened to strike after talks failed."
    document = read(text, (*SCHEMA_LAYERS, "triggers"))
    assert all(event.factuality for event in document.events)
    erase(document, ["triggers"])
    assert document.events == read(text, SCHEMA_LAYERS).events
