import re
from itertools import combinations

import numpy as np
import pytest

from fabula.report.frame import style
from fabula.report.symbols import COLOURS, role_classes

# Normal sight, protanopia, deuteranopia and tritanopia (Machado, Oliveira and Fernandes 2009).
SIGHTS = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]
XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
ROLES = [f"c{number}" for number in range(COLOURS)]


@pytest.fixture(params=["light", "dark"])
def colours(request):
    """Each variable of the style sheet in linear RGB."""
    light, dark = style().split("prefers-color-scheme: dark")
    sheet = light if request.param == "light" else dark.split("}")[0]
    found = {}
    for name, code in re.findall(r"--(\w+): #(\w+)", sheet):
        rgb = np.array(list(bytes.fromhex(code if len(code) == 6 else code * 2))) / 255
        found[name] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return found


def test_text_and_symbols_have_the_contrast_that_wcag_asks(colours):
    def contrast(*names):
        low, high = sorted(XYZ[1] @ colours[name] + 0.05 for name in names)
        return high / low

    for ground in ("paper", "card"):
        assert min(contrast(role, ground) for role in ROLES) >= 3
    for ground in ("paper", "card", "wash"):
        assert min(contrast(text, ground) for text in ("ink", "muted", "accent")) >= 4.5


@pytest.mark.parametrize("sight", SIGHTS)
def test_roles_differ_in_colour_for_every_kind_of_sight(colours, sight):
    def lab(role):
        x, y, z = np.cbrt(XYZ @ np.clip(sight @ colours[role], 0, 1) / XYZ.sum(axis=1))
        return np.array([116 * y, 500 * (x - y), 200 * (y - z)])

    assert min(np.linalg.norm(lab(a) - lab(b)) for a, b in combinations(ROLES, 2)) > 10


def test_no_two_roles_of_the_largest_schema_look_alike():
    assert len(set(map(role_classes, range(45)))) == 45
