"""Every file of the published corpora loads, with the totals that their makers' files hold."""

from collections import Counter

import pytest
from round_trips import round_trip

from fabula.document.validation import problems
from fabula.formats import Notes, ReadOptions, read


def load(*paths):
    documents = list(read(list(paths), ReadOptions(), Notes()))
    assert [problem for document in documents for problem in problems(document)] == []
    return documents


@pytest.mark.parametrize(
    ("folder", "documents", "mentions", "events", "writer"),
    [
        ("gum", 207, 57_546, 0, "conllu"),
        ("ontogum", 207, 27_138, 0, "conllu"),
        ("litbank/coref", 100, 29_103, 0, "conllu"),
        ("nitf-sample", 1, 0, 0, "jsonl"),
        ("reuters21578", 19_043, 0, 0, "jsonl"),
        ("ecbplus", 982, 14_882, 15_003, "cat"),
        ("esc/annotated_data/v0.9", 258, 5_195, 5_334, "cat"),
        ("esc/annotated_data/v1.0", 258, 5_190, 5_188, "cat"),
        ("esc/annotated_data/v1.5", 258, 5_190, 5_188, "cat"),
        ("timeml/te3-train", 256, 0, 11_129, "timeml"),
        ("propplearner", 15, 6_412, 3_438, "jsonl"),
    ],
)
def test_totals_and_round_trip(corpora, folder, documents, mentions, events, writer):
    found = load(corpora / folder)
    assert len(found) == documents
    assert sum(len(entity.mentions) for d in found for entity in d.entities) == mentions
    assert sum(len(document.events) for document in found) == events
    assert round_trip(found[::5], writer) == found[::5]


def test_corenlp_samples(corpora):
    documents = {document.id: document for document in load(corpora / "corenlp-samples")}
    assert len(documents) == 3
    assert all({"dependencies", "names", "entities"} <= set(d.layers) for d in documents.values())
    original = (corpora / "corenlp-samples/input.txt").read_text(encoding="utf-8")
    assert documents["input.txt.xml"].text == original.strip()


def test_esc_joined_to_ecb_plus(corpora):
    documents = load(corpora / "esc/annotated_data/v1.0", corpora / "ecbplus")
    events = [
        e for document in documents if "plot_links" in document.layers for e in document.events
    ]
    assert (len(documents), len(events)) == (982, 5_188)
    assert len({event.instance or id(event) for event in events}) == 2_864
    assert sum(event.climax for event in events) == 294


def test_the_layers_of_the_tales(corpora):
    tales = load(corpora / "propplearner")
    totals = {"tokens": 23_291, "sentences": 1_302, "frames": 3_812, "valences": 916}
    totals |= {"personae": 111, "functions": 236}
    assert {layer: sum(len(getattr(tale, layer)) for tale in tales) for layer in totals} == totals
    labelled = Counter(
        function.symbol
        for tale in tales
        for function in tale.functions
        if function.marking == "ACTUAL"
        for _ in function.events
    )
    assert (labelled["B"], labelled["Pr"], labelled["Rs"]) == (7, 27, 13)
