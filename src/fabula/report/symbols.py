"""The colour and shape that tell a role, a persona or a series from the others."""

from math import cos, pi, sin

COLOURS = 7  # --c0 to --c6 of frame.css

# Outlines in a square of side 100. No two of the first 56 roles have both colour and shape alike.
SHAPES = (
    "8,8 92,8 92,92 8,92",
    " ".join(
        f"{50 + 48 * cos(n * pi / 12):.0f},{50 + 48 * sin(n * pi / 12):.0f}" for n in range(24)
    ),
    "50,2 100,94 0,94",
    "50,0 100,50 50,100 0,50",
    "33,0 67,0 67,33 100,33 100,67 67,67 67,100 33,100 33,67 0,67 0,33 33,33",
    "0,6 100,6 50,98",
    "50,0 65,33 100,38 74,62 81,98 50,80 19,98 26,62 0,38 35,33",
    "0,0 100,0 62,50 100,100 0,100 38,50",
)


def role_classes(number: int) -> str:
    return f"colour-{number % COLOURS} shape-{number % len(SHAPES)}"


def style() -> str:
    """The rules for those classes."""
    colours = (f".colour-{n} {{ --role: var(--c{n}); }}\n" for n in range(COLOURS))
    corners = ("%, ".join(point.replace(",", "% ") for point in s.split()) for s in SHAPES)
    shapes = (f".shape-{n} {{ --shape: polygon({c}%); }}\n" for n, c in enumerate(corners))
    return "".join([*colours, *shapes])
