"""Outlines and routes, found on a square lattice of places."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

Line = list[complex]
Edge = tuple[complex, complex]

SPACING = 40  # metres
LATTICE = [complex(x, y) for x in range(-6400, 6401, SPACING) for y in range(-4800, 4801, SPACING)]


def sides(ring: Sequence[complex]) -> Iterator[Edge]:
    return zip(ring, [*ring[1:], ring[0]])


def area(ring: Line) -> float:
    """Above 0 if the ring turns anticlockwise."""
    return sum((a.conjugate() * b).imag for a, b in sides(ring)) / 2


def encloses(ring: Line, place: complex) -> bool:
    crossing = ((a, b) for a, b in sides(ring) if (a.imag > place.imag) != (b.imag > place.imag))
    return sum((a + (b - a) * (place - a).imag / (b - a).imag).real > place.real for a, b in crossing) % 2 == 1


def rings(values: dict[complex, float]) -> Iterator[Line]:
    """The lines where `values` pass 0, with what is above 0 on their left (marching squares)."""
    following: dict[Edge, Edge] = {}
    for corner in LATTICE:
        cell = list(sides([corner + SPACING * step for step in (0, 1, 1 + 1j, 1j)]))
        crossed = [(a, b) for a, b in cell if (values.get(a, -1) > 0) != (values.get(b, -1) > 0)]
        for index, (a, b) in enumerate(crossed):
            if values.get(a, -1) > 0:
                outside, inside = crossed[index - 1]
                following[a, b] = inside, outside
    while following:
        edge, ring = next(iter(following)), []
        while edge in following:
            a, b = edge
            ring.append(a + (b - a) * min(max(values[a] / (values[a] - values.get(b, -SPACING)), 0.02), 0.98))
            edge = following.pop(edge)
        yield ring


def polygons(values: dict[complex, float], least_area: float = 12_000) -> list[list[Line]]:
    """Each is an outline and its holes."""
    found = [ring for ring in rings(values) if abs(area(ring)) >= least_area]
    outlines = [[ring] for ring in sorted(found, key=area) if area(ring) > 0]
    for hole in (ring for ring in found if area(ring) < 0):
        next(polygon for polygon in outlines if encloses(polygon[0], hole[0])).append(hole)
    return outlines


def route(stops: Sequence[complex], cost: Callable[[complex, complex], float]) -> Line:
    """The cheapest way through `stops`, with its corners rounded."""
    nodes = [complex(round(stop.real / SPACING), round(stop.imag / SPACING)) * SPACING for stop in stops]
    line = nodes[:1] + [node for start, end in pairwise(nodes) for node in cheapest(start, end, cost)]
    for _ in range(5):
        line = [line[0], *((a + 2 * b + c) / 4 for a, b, c in zip(line, line[1:], line[2:])), line[-1]]
    return line


def cheapest(start: complex, end: complex, cost: Callable[[complex, complex], float]) -> Line:
    """The nodes after `start`, by Dijkstra's search."""
    steps = [SPACING * step * turn for step in (1, 1 + 1j, 2 + 1j, 1 + 2j) for turn in (1, 1j, -1, -1j)]
    came_from: dict[complex, complex] = {}
    pending, count = [(0.0, 0, start, start)], 0
    while end not in came_from:
        spent, _, node, before = heapq.heappop(pending)
        if node not in came_from:
            came_from[node] = before
            for step in steps:
                count += 1
                heapq.heappush(pending, (spent + cost(node, node + step), count, node + step, node))
    way = [end]
    while came_from[way[-1]] != start:
        way.append(came_from[way[-1]])
    return way[::-1]
