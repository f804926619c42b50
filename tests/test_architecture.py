import ast
from pathlib import Path

import fabula

LEVELS = [
    {"document", "metrics"},
    {"formats", "annotators"},
    {"corpus"},
    {"schemas", "storylines", "morphology"},
    {"patterns"},
    {"report"},
    {"api"},
    {"cli"},
]
LEVEL = {package: level for level, packages in enumerate(LEVELS) for package in packages}


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_point_only_to_the_left():
    edges = {
        (package, name.split(".")[1], path.name)
        for package in LEVEL
        for path in Path(fabula.__file__).with_name(package).rglob("*.py")
        for name in imported(path)
        if name.startswith("fabula.")
    }
    assert len(edges) > 100
    assert {e for e in edges if e[1] != e[0] and LEVEL.get(e[1], -1) >= LEVEL[e[0]]} == set()
