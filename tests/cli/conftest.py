import pytest

from fabula.cli import main


@pytest.fixture
def fabula(monkeypatch, capsys):
    """Run the command, and return its exit status, output and errors."""

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["fabula", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run
