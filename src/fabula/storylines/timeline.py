"""One order for the events of a story, in which events with no known order share an index."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from graphlib import TopologicalSorter

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from fabula.storylines.dates import Dated
from fabula.storylines.result import FIRM
from fabula.storylines.story import Edge, Story, support

_TANGLE = 2000  # edges weighed in one knot of cycles; the weaker ones are dropped unseen


def precedence(story: Story) -> dict[Edge, float]:
    """The support for "this came before that", from time links and from causes and effects."""
    edges: defaultdict[Edge, float] = defaultdict(float)
    for edge, evidence in story.time_links.items():
        if before := [piece for piece in evidence if piece.label == "BEFORE"]:
            edges[edge] += support(before)
    for edge, evidence in story.plot_links.items():
        edges[edge] += support(evidence)
    return {edge: weight for edge, weight in edges.items() if weight >= FIRM}


def against_dates(edge: Edge, dates: Sequence[Dated]) -> bool:
    earlier, later = dates[edge[0]].period, dates[edge[1]].period
    return bool(earlier and later and earlier.first > later.last)


def cycles(edges: Iterable[Edge]) -> list[list[int]]:
    """The sets of nodes that can all be reached from each other."""
    inner = list(edges)
    for _ in range(3):  # most small graphs are gone once their loose ends are cut off
        sources, targets = {a for a, _ in inner}, {b for _, b in inner}
        inner = [(a, b) for a, b in inner if a in targets and b in sources]
    if not inner:
        return []
    ends = np.array(inner, dtype=np.int32).T
    size = ends.max() + 1
    graph = sparse.csr_array((np.ones(ends.shape[1]), tuple(ends)), shape=(size, size))
    found = defaultdict(list)
    for node, part in enumerate(connected_components(graph, connection="strong")[1].tolist()):
        found[part].append(node)
    return [nodes for nodes in found.values() if len(nodes) > 1]


def acyclic(edges: Mapping[Edge, float]) -> dict[Edge, float]:
    """Drop the weaker of two opposite edges, or both if they tie, and then break longer cycles.

    The edges among the nodes of a cycle are taken strongest first, unless they would close it.
    """
    net = {(a, b): w - edges.get((b, a), 0) for (a, b), w in edges.items()}
    net = {edge: weight for edge, weight in net.items() if weight > 1e-9}
    cycle = {node: number for number, nodes in enumerate(cycles(net)) for node in nodes}
    tangles = defaultdict(list)
    for a, b in sorted(net, key=lambda edge: (-net[edge], edge)):
        if cycle.get(a, -1) == cycle.get(b, -2):
            tangles[cycle[a]].append((a, b))
    dropped = set()
    for tangle in tangles.values():
        nodes = dict.fromkeys(node for edge in tangle[:_TANGLE] for node in edge)
        place = {node: number for number, node in enumerate(nodes)}
        reaches = np.eye(len(place), dtype=bool)
        for a, b in tangle[:_TANGLE]:
            if reaches[place[b], place[a]]:
                dropped.add((a, b))
            elif not reaches[place[a], place[b]]:
                reaches[reaches[:, place[a]]] |= reaches[place[b]]
        dropped.update(tangle[_TANGLE:])
    return {edge: weight for edge, weight in net.items() if edge not in dropped}


def sorted_nodes(edges: Iterable[Edge]) -> list[tuple[int, list[int]]]:
    """Each node of an acyclic graph with its predecessors, after all of them."""
    before: defaultdict[int, list[int]] = defaultdict(list)
    for a, b in edges:
        before[b].append(a)
    return [(node, before[node]) for node in list(TopologicalSorter(before).static_order())]


def depths(edges: Iterable[Edge]) -> dict[int, int]:
    """The length of the longest path to each node of an acyclic graph."""
    found: dict[int, int] = {}
    for node, before in sorted_nodes(edges):
        found[node] = max((found[other] + 1 for other in before), default=0)
    return found


def closure(edges: Iterable[Edge]) -> set[Edge]:
    """A before B and B before C give A before C. The graph must be acyclic."""
    ancestors: dict[int, set[int]] = {}
    for node, before in sorted_nodes(edges):
        ancestors[node] = set(before).union(*(ancestors[other] for other in before))
    return {(other, node) for node, others in ancestors.items() for other in others}


def indexes(dates: Sequence[Dated], edges: Mapping[Edge, float]) -> list[int]:
    """The place of each event on the timeline, from 1: by date, and within a date by links.

    An event with no date goes where its links allow, as near as may be to its likeliest day. Within
    a day, each goes as late as its links allow: most of what articles add is aftermath.
    """
    kept = acyclic({edge: w for edge, w in edges.items() if not against_dates(edge, dates)})
    days = _days(dates, kept)
    ahead = depths((b, a) for a, b in kept if days[a] == days[b])
    keys = [(day, -ahead.get(event, 0)) for event, day in enumerate(days)]
    numbers = {key: number for number, key in enumerate(sorted(set(keys)), 1)}
    return [numbers[key] for key in keys]


def _days(dates: Sequence[Dated], edges: Iterable[Edge]) -> list[int]:
    guesses = Counter(date.guess for date in dates if date.guess is not None)
    usual = max(sorted(guesses), key=guesses.__getitem__, default=0)
    days = [usual if date.guess is None else date.guess for date in dates]
    order = sorted_nodes(edges)
    latest = {n: date.period.first for n, date in enumerate(dates) if date.period}
    for event, before in reversed(order):
        for other in before if event in latest else ():
            if not dates[other].period:
                latest[other] = min(latest.get(other, latest[event]), latest[event])
    for event, before in order:
        if not dates[event].period:
            day = min(days[event], latest.get(event, days[event]))
            days[event] = max([day, *(days[other] for other in before)])
    return days
