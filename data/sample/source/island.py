"""The made-up island, as functions of a place. A place is a complex number: metres east and north of its middle."""

import cmath
import math
from functools import cache

CENTRE_LON, CENTRE_LAT = -140.118, 10.121  # open Pacific, beside the corner of four tiles
METRES_PER_LON, METRES_PER_LAT = 109_598.0, 110_609.0

VOLCANO, CRATER_RADIUS, LAKE_LEVEL = 900 + 900j, 620.0, 430.0
AIRPORT, AIRPORT_LEVEL = -2500 - 2250j, 14.0
RUNWAY_DIRECTION = cmath.rect(1, math.radians(10))  # runway 08/26
HARBOUR, VILLAGE = 900 - 1750j, -2300 + 1250j

# Each is a middle and a radius.
LOBES = ((VOLCANO, 3100), (-1700 + 200j, 2300), (3500 - 900j, 1700), (-3100 - 2150j, 1350), (-1500 - 2000j, 1450))
ISLETS = ((5200 + 1900j, 520), (-4700 + 1300j, 380))
# Each is a middle, a radius and a height.
HILLS = ((-1500 + 500j, 1000, 330), (3500 - 800j, 850, 300), (5200 + 1900j, 330, 150), (-4700 + 1300j, 260, 90))


def lon_lat(place: complex) -> tuple[float, float]:
    return CENTRE_LON + place.real / METRES_PER_LON, CENTRE_LAT + place.imag / METRES_PER_LAT


def place_of(lon: float, lat: float) -> complex:
    return complex((lon - CENTRE_LON) * METRES_PER_LON, (lat - CENTRE_LAT) * METRES_PER_LAT)


def ease(value: float, start: float, end: float) -> float:
    """0 at `start`, 1 at `end`, and smooth between them."""
    part = min(max((value - start) / (end - start), 0.0), 1.0)
    return part * part * (3 - 2 * part)


@cache
def gradient(column: int, row: int, seed: int) -> complex:
    mixed = (column * 374_761_393 + row * 668_265_263 + seed * 1_442_695_041) % 2**32
    mixed = (mixed ^ mixed >> 13) * 1_274_126_177 % 2**32
    return cmath.rect(1.4, (mixed ^ mixed >> 16) / 2**32 * math.tau)


def noise(place: complex, size: float, seed: int, octaves: int = 3) -> float:
    """Gradient noise from about -1 to 1, whose largest features are `size` metres across."""
    at = place / size
    column, row = math.floor(at.real), math.floor(at.imag)
    east, north = ease(at.real, column, column + 1), ease(at.imag, row, row + 1)
    total = sum(
        weight_x * weight_y * (gradient(x, y, seed) * (at - complex(x, y))).real
        for x, weight_x in ((column, 1 - east), (column + 1, east))
        for y, weight_y in ((row, 1 - north), (row + 1, north))
    )
    return total + (noise(place * (0.8 + 0.6j), size / 2, seed + 1, octaves - 1) / 2 if octaves > 1 else 0)


def from_airport(place: complex) -> float:
    """Metres outside the level ground that the airport needs."""
    local = (place - AIRPORT) / RUNWAY_DIRECTION
    return math.hypot(max(abs(local.real) - 1000, 0), max(abs(local.imag - 70) - 200, 0))


@cache
def inland(place: complex) -> float:
    """Roughly the metres from the shore; below 0 at sea."""
    smooth = 250 * math.log(sum(math.exp((radius - abs(place - middle)) / 250) for middle, radius in LOBES + ISLETS))
    if smooth < -900:
        return smooth
    bay = 800 * math.exp(-((abs(place - HARBOUR - (250 - 1300j)) / 650) ** 2))
    return max(smooth + 430 * noise(place, 1700, 1, 5) - bay, 220 - from_airport(place))


def from_lake(place: complex) -> float:
    """Roughly the metres from the crater lake's shore; below 0 on the water."""
    return abs(place - VOLCANO) * (1 + 0.22 * noise(place, 600, 11, 2)) - 0.62 * CRATER_RADIUS


@cache
def height(place: complex) -> float:
    shore = inland(place)
    if shore <= 0:
        return 0.0
    cone = 640 * math.exp(-max(abs(place - VOLCANO) - CRATER_RADIUS, 0) / 900)
    hills = sum(top * math.exp(-((abs(place - middle) / radius) ** 2)) for middle, radius, top in HILLS)
    ridges = 1.08 - 0.5 * abs(noise(place, 1100, 21, 4))
    wild = 9 * ease(shore, 0, 140) + shore / 120 + (cone + hills) * ridges * ease(shore, -60, 650) * ease(shore, 0, 60)
    crater = LAKE_LEVEL + (wild - LAKE_LEVEL) * ease(from_lake(place), 30, 330)
    return AIRPORT_LEVEL + (crater - AIRPORT_LEVEL) * max(ease(from_airport(place), 60, 700), 1 - ease(shore, 0, 130))


def steepness(place: complex) -> float:
    return math.hypot(height(place + 40) - height(place - 40), height(place + 40j) - height(place - 40j)) / 80


def cover(place: complex) -> dict[str, float]:
    """For each area type a number that is above 0 where it grows. Where they overlap, the priorities decide."""
    shore = inland(place)
    if shore < -200:
        return {"Default": shore}
    level, slope, patches = height(place), steepness(place), noise(place, 700, 31)
    towns = max(520 - abs(place - HARBOUR), 300 - abs(place - VILLAGE)) + 220 * noise(place, 400, 41, 2)
    clear = from_airport(place) - 200 - 160 * patches
    on_land = {
        "Lake": -from_lake(place),
        "Town": min(towns, shore - 45),
        "Sand": min(45 + 80 * noise(place, 1300, 51, 2) - shore, 18 - level),
        "Rock": min(level - 500 + 70 * patches + 60 * slope, from_lake(place) - 90),
        # FlightGear's shader for the other crops crashes Mesa's software renderer.
        "NaturalCrop": min(75 - level + 30 * patches, 260 * noise(place, 1200, 61, 2) + 30, shore - 160, clear),
        "Grassland": max(60 - clear, level - 400 + 90 * patches),
        "Scrub": 130 + 170 * patches - shore,
        "EvergreenForest": level - 55 + 50 * patches,
    }
    return {"Default": shore} | {name: min(value, shore) for name, value in on_land.items()}
