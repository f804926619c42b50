"""What holds for every command."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress

import pytest
import typer

from fabula.api.options import Options
from fabula.cli import app
from fabula.cli.command import Command
from fabula.cli.options import Input


def walk(command, words=()):
    yield words, command
    for name, child in getattr(command, "commands", {}).items():
        yield from walk(child, (*words, name))


COMMANDS = dict(walk(typer.main.get_command(app)))


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_the_help_has_an_example_that_parses(fabula, monkeypatch, words):
    status, out, _ = fabula(*words, "--help")
    examples = re.findall(r"Example: +fabula (.*?)\n\n", out + "\n", re.DOTALL)
    assert status == 0 and examples
    run = []
    monkeypatch.setattr(Command, "invoke", lambda _, context: run.append(context.command_path))
    for example in examples:
        assert fabula(*shlex.split(example)) == (0, "", "")
        assert run.pop().startswith(" ".join(["fabula", *words]))


def test_whatever_has_workers_takes_a_cluster():
    options = {words: {p.name for p in command.params} for words, command in COMMANDS.items()}
    assert ["scheduler" in names for names in options.values() if "jobs" in names].count(True) > 10
    assert [w for w, names in options.items() if "jobs" in names and "scheduler" not in names] == []
    assert Input([]).options().keys() == Options.__annotations__.keys()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    trial = "Police arrested {0}. They charged {0}. A jury convicted {0}. A judge jailed {0}."
    names = ["Ann", "Bob", "Cid", "Dan", "Eve", "Fay", "Gus", "Hal", "Ida", "Joe", "Kim", "Lee"]
    years = ["c. 1921"] * 6 + ["3 May 1935"] * 5 + [""]
    rows = [f"{year},{trial.format(name)}\n" for year, name in zip(years, names, strict=True)]
    (tmp_path / "trials.csv").write_text("date,text\n" + "".join(rows))
    (tmp_path / "by_name.py").write_text(
        "import re\n"
        "def resolve(document):\n"
        "    name = document.text.split()[2].strip('.')\n"
        "    return [[match.span() for match in re.finditer(name, document.text)]]\n"
    )
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / "json.py").touch()
    (tmp_path / "unsound.py").write_text("import no_such_module")
    yield tmp_path
    sys.modules.pop("by_name", None)


def test_decades_and_a_users_coreference(fabula, folder):
    own = "--annotator", "entities=by_name.py:resolve"
    status, out, errors = fabula(
        "schemas", "trials.csv", "-o", "out", "--by", "decade", *own, "--no-order", "--json"
    )
    result = json.loads(out)
    sizes = {name: category["documents"] for name, category in result["categories"].items()}
    assert (status, sizes) == (0, {"1920s": 6, "1930s": 5, "unknown decade": 1})
    assert result["by"] == ["decade"] and result["models"]["entities"][0].startswith("own: resolve")
    assert "'unknown decade' (1)" in errors and "\x1b" not in errors


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ("trial.csv", "did you mean 'trials.csv'"),
        ("*.csv", "name the folder"),
        ("https://example.org/news", "save the page"),
        ("trials.csv --text-column txet", "did you mean 'text'"),
        ("trials.csv --category-column decade", "take a period with --by"),
        ("trials.csv --by decades", "did you mean 'decade'"),
        ("trials.csv --annotator by_name.py", "as in entities=coref.py:resolve"),
        ("trials.csv --annotator entities=coref.py:resolve", "check the path"),
        ("trials.csv --annotator entities=by_name.py:solve", "defines no 'solve'"),
        ("trials.csv --annotator entities=unsound.py:resolve", "no_such_module"),
        ("trials.csv --annotator entities=code/json.py:loads", "rename it"),
        ("trials.csv --annotator coreference=by_name.py:resolve", "entities"),
    ],
)
def test_a_newcomers_mistake_gets_one_line_with_the_cure(fabula, folder, arguments, cure):
    status, out, errors = fabula("schemas", *arguments.split(), "-o", "out")
    assert (status, out, errors.count("\n")) == (1, "", 1) and cure in errors


def test_a_terminal_shows_progress_and_the_result_stays_clean(folder):
    reader, writer = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "fabula", "annotate", "trials.csv", "-o", "corpus"]
    env = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=writer, env=env) as process:
        os.close(writer)
        shown = b""
        with os.fdopen(reader, "rb", buffering=0) as terminal, suppress(OSError):
            while piece := terminal.read(4096):
                shown += piece
        assert process.stdout.read() == b"12 documents in corpus; 12 new or changed.\n", shown
    assert b"Working" in shown and b"Annotating" in shown
    assert shown.rfind(b"\x1b[?25h") > shown.rfind(b"\x1b[?25l")  # the cursor is back


def test_one_long_text_gets_the_option_that_cuts_it(fabula, tmp_path):
    (tmp_path / "book.txt").write_text("The miller sold a cow to the king." + " " * 30_000)
    _, _, err = fabula("schemas", tmp_path / "book.txt", "-o", tmp_path / "out", "--no-order")
    assert "--split headings" in err
