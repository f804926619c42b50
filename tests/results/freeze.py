"""Save a corpus and one result of each kind, for all later releases to open. Once for each release.

python tests/results/freeze.py
"""

import json
from importlib.resources import files
from pathlib import Path

import fabula


def demo(name, count):
    """Some of the model-written demo texts."""
    rows = map(
        json.loads, (files("fabula") / f"demo/{name}.jsonl").read_bytes().splitlines()[:count]
    )
    return [
        fabula.Document(
            id=row["id"],
            text=row["text"],
            title=row["title"],
            date=row.get("date"),
            categories=[name],
        )
        for row in rows
    ]


def main():
    folder = Path(__file__).with_name(fabula.__version__)
    folder.mkdir()
    reprint, *_ = demo("courts", 1)
    reprint.id, reprint.categories = "reprint", ["business"]
    fabula.annotate(
        [*demo("courts", 1), *demo("tales", 1), reprint], folder / "corpus", layers="all"
    )
    news = fabula.annotate([*demo("courts", 36), *demo("business", 36)], jobs=1)
    results = {
        "schemas": fabula.induce_schemas(news, jobs=1),
        "homogeneity": fabula.measure_homogeneity(news, jobs=1),
        "storyline": fabula.build_storylines(demo("courts", 5), jobs=1),
        "morphology": fabula.learn_morphology(demo("tales", 4), jobs=1),
    }
    for name, result in results.items():
        (result.save(folder / name) / "report.html").unlink()


if __name__ == "__main__":
    main()
