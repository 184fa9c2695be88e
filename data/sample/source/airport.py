"""The island's airport, in the apt.dat format."""

import island

SOLID_YELLOW, RUNWAY_HOLD, GREEN_LIGHTS, BLUE_LIGHTS = 1, 4, 101, 102


def at(along: float, north: float) -> str:
    """The latitude and longitude of a place so many metres along the runway from its middle, and north of it."""
    lon, lat = island.lon_lat(island.AIRPORT + complex(along, north) * island.RUNWAY_DIRECTION)
    return f"{lat:.8f} {lon:.8f}"


def taxiway(along: float) -> list[str]:
    """From the apron to the runway, with rounded corners and a hold line."""
    west, east = along - 10, along + 10
    return [
        "110 1 0.25 170.00 Taxiway",
        f"111 {at(west - 25, 15)}",
        f"111 {at(east + 25, 15)} {BLUE_LIGHTS}",
        f"112 {at(east, 45)} {at(east, 70)} {BLUE_LIGHTS}",
        f"111 {at(east, 112)}",
        f"111 {at(west, 112)} {BLUE_LIGHTS}",
        f"114 {at(west, 45)} {at(west, 20)} {BLUE_LIGHTS}",
        "120 Hold line",
        f"111 {at(west, 75)} {RUNWAY_HOLD}",
        f"115 {at(east, 75)}",
    ]


def taxi_line() -> list[str]:
    """Off the runway, across the apron and back."""
    codes = f"{SOLID_YELLOW} {GREEN_LIGHTS}"
    bends = [(-110, 40, -110, 62), (-110, 120, -110, 136), (-80, 150, -64, 150)]
    bends += [(80, 150, 96, 150), (110, 120, 110, 104), (110, 40, 110, 18)]
    return [
        "120 Taxi line",
        f"112 {at(-150, 1)} {at(-128, 1)} {codes}",
        *(f"112 {at(x, y)} {at(towards_x, towards_y)} {codes}" for x, y, towards_x, towards_y in bends),
        f"116 {at(150, 1)} {at(172, 1)}",
    ]


def apt_dat() -> str:
    rows = [
        "I",
        "1100 A made-up airport for the TerraGear sample",
        "",
        f"1 {round(island.AIRPORT_LEVEL / 0.3048)} 0 0 XTGS Sample Island",
        f"100 40.00 1 1 0.25 1 2 0 08 {at(-900, 0)} 0 40 2 0 0 1 26 {at(900, 0)} 90 40 2 0 0 1",
        f"102 H1 {at(210, 170)} 80.00 22.00 22.00 2 0 0 0.25 1",
        "110 2 0.25 80.00 Apron",
        *(f"111 {at(x, y)}" for x, y in ((-160, 110), (160, 110), (160, 215))),
        f"113 {at(-160, 215)}",
        *taxiway(-110),
        *taxiway(110),
        *taxi_line(),
        f"21 {at(-600, 45)} 2 80.00 3.00 08 PAPI",
        f"21 {at(510, -45)} 2 260.00 3.00 26 PAPI",
        f"19 {at(-260, 80)} 1 Windsock",
        f"18 {at(-200, 200)} 1 Beacon",
        f"20 {at(-88, 78)} 170.00 0 2 {{@R}}08-26",
        "",
        "99",
    ]
    return "\n".join(rows) + "\n"
