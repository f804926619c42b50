import runpy

import numba

MODULE = """
from fabula.compiled import kernel

@kernel
def double(x):
    return 2 * x
"""


def run_twice(tmp_path, monkeypatch, user_cache):
    """How often a second import finds compiled code. Not even root can make a folder in a file."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(user_cache))
    (tmp_path / "__pycache__").touch()
    (tmp_path / "loop.py").write_text(MODULE)
    for _ in range(2):
        double = runpy.run_path(str(tmp_path / "loop.py"), run_name=__name__)["double"]
        assert double(21) == 42
    return sum(double.stats.cache_hits.values())


def test_a_read_only_package_keeps_its_kernels_in_the_users_cache(tmp_path, monkeypatch):
    assert run_twice(tmp_path, monkeypatch, tmp_path / "home") == 1


def test_kernels_run_where_nothing_can_be_written(tmp_path, monkeypatch):
    assert run_twice(tmp_path, monkeypatch, tmp_path / "loop.py") == 0
