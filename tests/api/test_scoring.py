from pkgutil import resolve_name

import pandas as pd
import pytest

import fabula
from fabula.api.demo import NEWS
from fabula.api.scoring import TASKS
from fabula.cli.evaluate import scoring
from fabula.errors import InputError

GOLD = """\
# newdoc id = cow
# global.Entity = eid-etype-head-other
1\tAnn\tAnn\tPROPN\tNNP\t_\t2\tnsubj\t_\tEntity=(e1-person-1)
2\tsold\tsell\tVERB\tVBD\t_\t0\troot\t_\t_
3\ther\tshe\tPRON\tPRP$\t_\t4\tnmod:poss\t_\tEntity=(e1-person-1)
4\tcow\tcow\tNOUN\tNN\t_\t2\tobj\t_\t_

"""


def test_python_has_every_task_of_the_command():
    names = {c.name or c.callback.__name__.replace("_", "-") for c in scoring.registered_commands}
    assert names == TASKS.keys()
    assert all(callable(resolve_name(f"fabula.api.{name}")) for name in TASKS.values())


@pytest.mark.parametrize(("cluster", "f1"), [([(0, 3), (9, 12)], 1), ([(4, 8), (13, 16)], 0)])
def test_a_users_coreference_is_scored(tmp_path, cluster, f1):
    (tmp_path / "gold.conllu").write_text(GOLD)
    own = {"entities": lambda document: {"cow": [cluster]}[document.id]}
    scores = fabula.evaluate("coreference", tmp_path, annotators=own)
    first = scores.to_frame().iloc[0]
    assert (first["name"], first.f1, first.low, first.MUC) == ("own annotator, by head", f1, f1, f1)
    assert scores.data["models"]["entities"][0].startswith("own: ")


def test_nastea_gives_its_curves_and_baselines():
    frame = pd.read_json(NEWS[2], lines=True)
    frame["entities"] = frame.title.str.split(",").str[0]
    scores = fabula.evaluate("nastea", frame, jobs=1)
    first = scores.to_frame().query("top == 1").set_index("method")
    assert list(first.index) == ["schemas", "roles only", "random verbs"]
    assert first.f1["schemas"] == scores.data["categories"]["obituaries"]["top"][0]["f1"] > 0
    assert (scores.to_frame("leads").eval("low <= difference <= high")).all()


def test_the_papers_table_of_functions(corpora):
    scores = fabula.evaluate("functions", corpora / "propplearner", subsets=0)
    assert scores.to_frame("rand").set_index("system").loc["published", "strict"] == 0.511


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["coref", "x"], "one of coreference"),
        (["agreement", "x"], "two"),
        (["cloze"], "got 0"),
        (["coreference", pd.DataFrame()], "from files"),
    ],
)
def test_a_wrong_request(arguments, message):
    with pytest.raises(InputError, match=message):
        fabula.evaluate(*arguments)
