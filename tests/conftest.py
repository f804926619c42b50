import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("fabula", derandomize=True, deadline=None, database=None)
settings.load_profile("fabula")


@pytest.fixture(scope="session")
def corpora():
    """The folder of unpacked real corpora."""
    folder = os.environ.get("FABULA_CORPORA")
    if not folder:
        pytest.skip("needs real corpora: set FABULA_CORPORA to the folder that holds them")
    return Path(folder)
