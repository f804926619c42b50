"""Labels say what a sentence says, and no more."""

import pytest
from news import event, report, story

from fabula.storylines.labels import repeats


@pytest.mark.parametrize(
    ("sentence", "label"),
    [
        ("On Monday the police [shot=e] Tom Gray.", "police shot Tom Gray"),
        ("Gray was [shot=e] by the police on Monday.", "Gray was shot by police"),
        ("They discussed the [shooting=e] of Tom Gray.", "shooting of Tom Gray"),
        ("A strong [earthquake=e] struck Chile on Friday.", "strong earthquake struck Chile"),
        ("The mayor did not [sign=e] the order.", "mayor did not sign order"),
        ("The guard allegedly [stole=e] the keys.", "guard allegedly stole keys"),
        ("The guard tried to [open=e] the safe.", "guard tried to open safe"),
        ("Gray was arrested and [charged=e] with fraud.", "Gray was charged with fraud"),
        ("Gray was accused of [stealing=e] a car.", "Gray was accused of stealing car"),
        ("Prosecutors claim that Gray [stole=e] a car.", "Gray stole car (unconfirmed)"),
        ("Tom Gray met Sam Hill. He [stole=e] a car.", "He stole car"),
        ("The firm [offered=e] £410 million for it.", "firm offered £410 million for it"),
        ("The fire [cost=e] more than $1.2 billion.", "fire cost more than $1.2 billion"),
        ("A 6. 1-magnitude [quake=e] struck Aceh.", "6. 1-magnitude quake struck Aceh"),
        ("Two firms [merged=e] in an all-stock deal.", "Two firms merged in all-stock deal"),
        ("Shares [fell=e] 12 percent on Monday.", "Shares fell 12 percent"),
        ("Cranes [stood=e] idle at the port.", "Cranes stood idle at port"),
    ],
)
def test_label(sentence, label):
    assert story(report("a", sentence)).events[0].label == label


def test_a_plea_keeps_its_not():
    assert (
        "not guilty" in story(report("a", "Gray pleaded not [guilty=e] to arson.")).events[0].label
    )


def test_of_several_mentions_the_plainest_gives_the_label():
    found = story(
        report("a", "Nobody expected the [collapse=e]."),
        report("b", "The old bridge [collapsed=e] into the river."),
        report("c", "It [collapsed=e] at once."),
    )
    (event,) = found.events
    assert event.label == "old bridge collapsed into river"
    assert (event.mentions[0].document, event.sources) == ("b", 3)


def test_that_a_quake_happened_repeats_the_quake():
    found = story(
        report("a", "A [quake=q] struck a remote farming valley."),
        report("b", "The powerful quake [struck=s] northern Varda. The quake [broke=b] a dam."),
    )
    assert repeats(event(found, "struck"), event(found, "quake"))
    assert not repeats(event(found, "broke"), event(found, "quake"))
