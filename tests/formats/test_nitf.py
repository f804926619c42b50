import pytest
from annotated_samples import NITF, edited, read, read_one

from fabula.errors import InputError


def test_article():
    document, _ = read_one("nitf", NITF)
    assert document.text == "Ines Varga sold the ferry.\n\nIt sank in May."
    assert (document.id, document.title, document.date) == ("41", "Ferry Sold", "1998-03-06")
    assert document.categories == ["Top/News", "Ferries"]
    assert document.salient == ["Ines Varga", "Tom Reed Jr", "Oar, Sail & Co", "Porto"]


def test_a_lead_that_is_not_repeated_is_kept():
    document, _ = read_one("nitf", edited(NITF, "LEAD: Ines Varga sold the ferry.", "LEAD: Alas."))
    assert document.text.startswith("Alas.\n\nInes Varga")


def test_an_article_with_only_a_lead_block_is_refused():
    with pytest.raises(InputError, match="no full text"):
        read("nitf", edited(NITF, "full_text", "correction_text"))
