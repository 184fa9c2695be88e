#!/usr/bin/env python3
"""Writes the sample's elevation, land cover, roads and airport into the folder above this script."""

import json
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import airport
import island
import shapes
from shapes import Line

WEST, NORTH, SIDE = -140.25, 10.25, 901  # four whole tiles at one arc-second
SHORT, LONG, DOUBLE = (3, "H"), (4, "I"), (12, "d")  # TIFF's types, with their codes for `struct`

Feature = dict[str, object]


def elevation() -> bytes:
    """A GeoTIFF of one deflated strip."""
    places = (island.place_of(WEST + x / 3600, NORTH - y / 3600) for y in range(SIDE) for x in range(SIDE))
    strip = zlib.compress(struct.pack(f"<{SIDE * SIDE}h", *(round(island.height(place)) for place in places)), 9)
    strip += b"\0" * (len(strip) % 2)
    tags: dict[int, tuple[tuple[int, str], list[float]]] = {
        256: (SHORT, [SIDE]),  # columns
        257: (SHORT, [SIDE]),  # rows
        258: (SHORT, [16]),  # bits
        259: (SHORT, [8]),  # deflate
        262: (SHORT, [1]),  # grey
        273: (LONG, [8]),  # where the strip starts
        278: (SHORT, [SIDE]),  # its rows
        279: (LONG, [len(strip)]),
        339: (SHORT, [2]),  # signed
        33550: (DOUBLE, [1 / 3600, 1 / 3600, 0]),  # pixel size
        33922: (DOUBLE, [0.5, 0.5, 0, WEST, NORTH, 0]),  # the middle of the first pixel
        34735: (SHORT, [1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326]),  # WGS84
    }
    body, directory = strip, struct.pack("<H", len(tags))
    for tag, ((kind, code), values) in tags.items():
        data = struct.pack(f"<{len(values)}{code}", *values)
        if len(data) > 4:
            data, body = struct.pack("<I", 8 + len(body)), body + data
        directory += struct.pack("<HHI4s", tag, kind, len(values), data)
    return b"II*\0" + struct.pack("<I", 8 + len(body)) + body + directory + bytes(4)


def coordinates(line: Line) -> list[list[float]]:
    return [[round(degrees, 6) for degrees in island.lon_lat(place)] for place in line]


def feature(geometry: str, points: object, **properties: object) -> Feature:
    return {"type": "Feature", "properties": properties, "geometry": {"type": geometry, "coordinates": points}}


def land_cover() -> Iterator[Feature]:
    fields: dict[str, dict[complex, float]] = defaultdict(dict)
    for place in shapes.LATTICE:
        for name, value in island.cover(place).items():
            fields[name][place] = value
    for name, values in fields.items():
        for polygon in shapes.polygons(values):
            yield feature("Polygon", [coordinates(ring + ring[:1]) for ring in polygon], type=name)


def road_cost(start: complex, end: complex) -> float:
    """Roads shun slopes, water, beaches and the airport."""
    grade = abs(island.height(end) - island.height(start)) / abs(end - start)
    is_barred = island.inland(end) < 110 or island.from_lake(end) < 50 or island.from_airport(end) < 30
    return abs(end - start) * (1 + (grade / 0.07) ** 2 + 100 * is_barred)


def stream_cost(start: complex, end: complex) -> float:
    """Streams wind, and do not climb."""
    climb = max(island.height(end) - island.height(start), 0)
    return abs(end - start) * (1 + 30 * abs(island.noise(end, 600, 71, 1))) + 200 * climb


def lines() -> Iterator[Feature]:
    terminal = island.AIRPORT + 320j * island.RUNWAY_DIRECTION
    ring_road = [island.HARBOUR, 4300 - 1400j, 3100 + 1700j, 600 + 3300j, island.VILLAGE, -3300 - 400j, terminal]
    for stops, name, width in (
        ([*ring_road, island.HARBOUR], "Road", 10),
        ([island.HARBOUR, -400 - 300j, island.VOLCANO - 520], "Road", 7),
    ):
        yield feature("LineString", coordinates(shapes.route(stops, road_cost)), type=name, width=width)
    for stops in ([1700 + 200j, 2100 - 2900j], [100 + 1500j, -1800 + 3200j]):
        course = [place for place in shapes.route(stops, stream_cost) if island.inland(place) > -30]
        yield feature("LineString", coordinates(course), type="Stream", width=9)


def geojson(features: Iterator[Feature]) -> str:
    rows = ",\n".join(json.dumps(each, separators=(",", ":")) for each in features)
    return f'{{"type":"FeatureCollection","features":[\n{rows}\n]}}\n'


if __name__ == "__main__":
    folder = Path(__file__).resolve().parent.parent
    (folder / "elevation.tif").write_bytes(elevation())
    (folder / "landcover.geojson").write_text(geojson(land_cover()))
    (folder / "lines.geojson").write_text(geojson(lines()))
    (folder / "apt.dat").write_text(airport.apt_dat())
