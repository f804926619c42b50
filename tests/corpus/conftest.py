import pytest

from fabula.corpus import update


@pytest.fixture
def a_shard_each(monkeypatch):
    monkeypatch.setattr(update, "_SHARD_CHARACTERS", (1, 1))
