import pytest

from fabula.errors import InputError
from fabula.formats import safexml


def test_an_external_entity_is_refused_unread(tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("the ferry", encoding="utf-8")
    with pytest.raises(InputError, match="has the entity &e;") as raised:
        safexml.parse(f'<!DOCTYPE a [<!ENTITY e SYSTEM "{private.as_uri()}">]><a>&e;</a>'.encode())
    assert "ferry" not in str(raised.value)


def test_a_dtd_is_not_loaded(tmp_path):
    dtd = tmp_path / "a.dtd"
    dtd.write_text("<!not a DTD, so loading it would fail", encoding="utf-8")
    assert safexml.parse(f'<!DOCTYPE a SYSTEM "{dtd.as_uri()}"><a>&amp;</a>'.encode()).text == "&"


@pytest.mark.parametrize("use", ["<a>&e9;</a>", '<a b="&e9;"/>'])
def test_entities_that_multiply_are_refused(use):
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    with pytest.raises(InputError):
        safexml.parse(f'<!DOCTYPE a [<!ENTITY e0 "row">{entities}]>{use}'.encode())


@pytest.mark.parametrize("content", ["x " * 5_100_000, "<a>" * 300 + "</a>" * 300], ids=len)
def test_the_limits_are_named(content):
    with pytest.raises(InputError, match="past the limits for XML"):
        safexml.parse(f"<a>{content}</a>".encode())
