"""A schema as a flow: its events from top to bottom in their usual order."""

import re
from typing import NamedTuple

from markupsafe import Markup

from fabula.report.frame import fragment
from fabula.report.plot_graph import arrange
from fabula.schemas.result import Cause, Order, Schema
from fabula.storylines.timeline import acyclic, closure

_WIDTH, _HEIGHT, _PITCH = 132, 32, 72
_ROLES, _MOST_QUOTED = 3, 8  # symbols in a box, and arrows with their sentences


class Arrow(NamedTuple):
    pair: Order
    cause: Cause | None


def arrows(schema: Schema) -> list[Arrow]:
    """The cause links, and the pairs of the order that no path through a third event implies."""
    number = schema.events.index
    pairs = {(number(pair.before), number(pair.after)): pair for pair in schema.order}
    edges = closure(acyclic(dict.fromkeys(pairs, 1)))  # an edited result may have a cycle
    causes = {(link.cause, link.effect): link for link in schema.causes}
    found = []
    for (a, b), pair in pairs.items():
        direct = not any((a, c) in edges and (c, b) in edges for c in range(len(schema.events)))
        cause = causes.get((pair.before, pair.after))
        if (a, b) in edges and (direct or cause):
            found.append(Arrow(pair, cause))
    return found


def drawing(schema: Schema) -> Markup:
    """The flow as SVG, or nothing if no two events have an order."""
    number = schema.events.index
    drawn = {(number(x.pair.before), number(x.pair.after)): x for x in arrows(schema)}
    if not drawn:
        return Markup()
    layout = arrange(sorted(drawn), _WIDTH, _HEIGHT, _PITCH)
    boxes = [
        (schema.events[n], round(x), round(y), _roles(schema, schema.events[n]))
        for n, (x, y) in layout.corners.items()
    ]
    return fragment(
        "flow",
        schema=schema,
        layout=layout,
        size=(_WIDTH, _HEIGHT),
        boxes=boxes,
        arrows=[(drawn[edge], path, _middle(path)) for edge, path in layout.paths.items()],
    )


def evidence(schema: Schema) -> Markup:
    """What each arrow rests on, the cause links first, and the events that have no place."""
    drawn = sorted(arrows(schema), key=lambda x: (not x.cause, -x.pair.support))
    placed = {verb for arrow in drawn for verb in (arrow.pair.before, arrow.pair.after)}
    unplaced = [verb for verb in schema.events if verb not in placed]
    context = {"schema": schema, "arrows": drawn, "most": _MOST_QUOTED, "unplaced": unplaced}
    return fragment("flow_evidence", **context) if drawn else Markup()


def _roles(schema: Schema, verb: str) -> list[int]:
    return [n for n, role in enumerate(schema.roles) if verb in dict(role.slots)][:_ROLES]


def _middle(path: str) -> tuple[int, int]:
    """The middle of a path's last curve, which is symmetric."""
    x, _, _, y, end, _ = map(float, re.findall(r"[-\d.]+", path)[-6:])
    return round((x + end) / 2), round(y)
