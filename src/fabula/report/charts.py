"""The geometry of a line chart, for templates/chart.html to draw."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 48, 428, 10, 228  # of the plot, in a picture of 440 by 270

Point = tuple[float, float]


class Line(NamedTuple):
    """A series. Its style is a class; only those with a `number` get a colour and a symbol."""

    label: str
    points: Sequence[Point]
    style: str = "solid"
    number: int | None = None
    deviations: Sequence[float] = ()


@dataclass(frozen=True)
class Chart:
    """Its vertical axis is a score, and starts at 0."""

    lines: Sequence[Line]
    ticks: Sequence[float]  # of the horizontal axis, from end to end
    x_label: str
    y_label: str
    ceiling: float

    left, right, top, bottom = LEFT, RIGHT, TOP, BOTTOM

    def x(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(LEFT + share * (RIGHT - LEFT), 1)

    def y(self, value: float) -> float:
        return round(BOTTOM - min(max(value / self.ceiling, 0), 1) * (BOTTOM - TOP), 1)

    def levels(self) -> list[float]:
        step = 0.1 if self.ceiling < 0.65 else 0.2
        return [n * step for n in range(int(self.ceiling / step + 1e-6) + 1)]

    def path(self, points: Sequence[Point]) -> str:
        return " ".join(f"{self.x(x)},{self.y(y)}" for x, y in points)

    def band(self, line: Line) -> str:
        """The outline of one deviation either side of a line."""
        spread = list(zip(line.points, line.deviations, strict=True))
        upper, lower = ([(x, y + sign * d) for (x, y), d in spread] for sign in (1, -1))
        return self.path(upper + lower[::-1])


def ceiling(lines: Sequence[Line]) -> float:
    """The next fifth above every point."""
    highest = max(y for line in lines for _, y in line.points)
    return min(math.floor(highest * 5 + 1) / 5, 1.0)
