"""Makes inputs of any size in the current folder: `inputs.py KIND ARGUMENT...`. Rows call it as `make_input`."""

import gzip
import re
import struct
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]  # longitude + latitude * 1j


def grid(tile: str) -> None:
    """A whole 3" tile as one grid for terrafit, and as a 16-bit picture for hmm."""
    heights = np.fromfile(tile, ">i2").reshape(1201, 1201)
    header = struct.pack("<7i", 0x54474152, 0, 0, 1201, 3, 1201, 3)
    Path("0.arr.gz").write_bytes(gzip.compress(header + heights[::-1].T.astype("<i2").tobytes()))
    lines = b"".join(b"\0" + line.tobytes() for line in (heights - heights.min()).astype(">u2"))
    chunks = b"IHDR" + struct.pack(">2I5B", 1201, 1201, 16, 0, 0, 0, 0), b"IDAT" + zlib.compress(lines), b"IEND"
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    Path("heights.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def tiles(tile: str, count: str) -> None:
    """Links to one tile, in rows of ten degrees."""
    for index in range(int(count)):
        Path(f"N{30 + index // 10}E{10 + index % 10:03}.hgt").symlink_to(tile)


def write_layer(template: str, shapes: Iterable[Points]) -> None:
    with open("layer.csv", "w") as table:
        table.write("WKT,id\n")
        for index, shape in enumerate(shapes):
            points = ",".join(f"{point.real:.7f} {point.imag:.7f}" for point in shape.tolist())
            table.write(f'"{template.format(points)}",{index}\n')
    options = "-a_srs EPSG:4326 -oo KEEP_GEOM_COLUMNS=NO --config OGR_CSV_MAX_LINE_SIZE -1"
    subprocess.run(["ogr2ogr", *options.split(), "layer.shp", "layer.csv"], check=True)


def coast(vertices: str) -> None:
    """One ragged polygon, four degrees across."""
    angles = np.linspace(0, 2 * np.pi, int(vertices), endpoint=False)
    ring = 12 + 12j + (2 + sum(np.sin(5**scale * angles) / 3**scale for scale in range(1, 7))) * np.exp(1j * angles)
    write_layer("POLYGON(({}))", [np.append(ring, ring[0])])


def roads(count: str) -> None:
    """Winding lines of ten points, in one square degree."""
    random = np.random.default_rng(1)
    starts = 10 + 12j + random.random((int(count), 1)) + 1j * random.random((int(count), 1))
    headings = 2 * np.pi * random.random((int(count), 1)) + random.normal(0, 0.3, (int(count), 10)).cumsum(axis=1)
    write_layer("LINESTRING({})", starts + 0.0005 * np.exp(1j * headings).cumsum(axis=1))


def plots(count: str) -> None:
    """Overlapping octagons that cover about half of one tile, whatever their number."""
    random = np.random.default_rng(2)
    middles = 10.01 + 12.01j + 0.105 * (random.random((int(count), 1)) + 1j * random.random((int(count), 1)))
    write_layer("POLYGON(({}))", middles + 0.05 / int(count) ** 0.5 * np.exp(2j * np.pi * (np.arange(9) % 8) / 8))


def project(tile: str, count: str) -> None:
    """A scenery.toml of tiles about as dense as Oahu's: mountains, land and 1,500 overlapping plots in each."""
    random, rows = np.random.default_rng(3), int(count) // 4
    tiles(tile, "1")
    for lat in range(31, 30 + (rows + 7) // 8):
        Path(f"N{lat}E010.hgt").symlink_to(tile)
    middles = 10 + 30j + random.random((1500 * int(count), 1)) + 1j * rows / 8 * random.random((1500 * int(count), 1))
    land = 10 + 30j + np.array([0, 1, 1 + 1j * rows / 8, 1j * rows / 8, 0])
    write_layer("POLYGON(({}))", [land, *(middles + 0.002 * np.exp(2j * np.pi * (np.arange(9) % 8) / 8))])
    Path("scenery.toml").write_text(
        f"area = {{ west = 10, south = 30, east = 11, north = {30 + rows / 8} }}\n"
        "elevation = { files = ['*.hgt'], max-nodes = 20000, max-error = 10 }\n"
        "[[vectors]]\nsource = 'layer.shp'\n"
        """rule = [{ where = "id = '0'" }, { where = "id <> '0'", area-type = "Town" }]\n"""
    )


def degree(tile: str) -> None:
    """A work folder of N43E006, all land: heights at 1", and 48,000 overlapping plots of six types, lakes among them."""
    warp = "-r cubic -ts 3601 3601 -te 5.99986111111 42.99986111111 7.00013888889 44.00013888889"
    subprocess.run(["gdalwarp", "-q", *warp.split(), tile, "heights.tif"], check=True)
    subprocess.run(["gdalchop", "work/Heights", "heights.tif"], check=True)
    subprocess.run(["terrafit", "-x", "20000", "-e", "5", "work/Heights"], check=True)
    random, octagon = np.random.default_rng(4), np.exp(2j * np.pi * (np.arange(9) % 8) / 8)
    layers = {"Default": np.array([[6 + 43j, 7 + 43j, 7 + 44j, 6 + 44j, 6 + 43j]])}
    counts = {"Lake": 500, "Town": 7500, "Vineyard": 10000, "Scrub": 10000, "Grassland": 10000, "EvergreenForest": 10000}
    for area_type, count in counts.items():
        layers[area_type] = 6 + 43j + random.random((count, 1)) + 1j * random.random((count, 1)) + 0.002 * octagon
    for area_type, shapes in layers.items():
        write_layer("POLYGON(({}))", shapes)
        subprocess.run(["ogr-decode", "--area-type", area_type, "work/Cover", "layer.shp"], check=True)
        for part in Path().glob("layer.*"):
            part.unlink()
    Path("heights.tif").unlink()


def copies(extract: str, count: str, arrangement: str) -> None:
    """An OpenStreetMap extract repeated with new ids, as copies.osm.pbf: "beside" itself, a degree apart in rows of
    twenty, or "over" itself, about 10 m further east each time."""
    renumber = ["osmium", "renumber", "--start-id=10000000", "--output-format=opl,add_metadata=false", extract]
    lines = subprocess.run(renumber, check=True, capture_output=True).stdout.splitlines(keepends=True)
    write = ["osmium", "cat", "--input-format=opl", "--output-format=pbf,add_metadata=false", "-o", "copies.osm.pbf"]
    write.append("--output-header=sorting=Type_then_ID")  # as in Geofabrik's extracts
    with subprocess.Popen(write, stdin=subprocess.PIPE) as writer:
        assert writer.stdin
        for kind in b"nwr":
            text = b"".join(line for line in lines if line[0] == kind)
            # A zero byte marks where each id gets the number of its copy.
            text = re.sub(rb"(?m)(^[nwr]|(?<= [NM])[nwr]|,[nwr])(?=\d{8})", b"\\1\0", text)
            degrees = set(re.findall(rb" ([xy])(\d+)\.", text))
            for copy in range(int(count)):
                moved = text.replace(b"\0", b"%d" % (copy + 1))
                if arrangement == "over":
                    moved = re.sub(rb" x([\d.]+)", lambda lon: b" x%.7f" % (float(lon[1]) + copy / 9000), moved)
                else:
                    for axis, degree in sorted(degrees, key=lambda pair: -int(pair[1])):
                        step = copy % 20 if axis == b"x" else copy // 20
                        moved = moved.replace(b" %s%s." % (axis, degree), b" %s%d." % (axis, int(degree) + step))
                writer.stdin.write(moved)
    if writer.returncode:
        sys.exit("osmium could not write the copies")


if __name__ == "__main__":
    makers: list[Callable[..., None]] = [grid, tiles, coast, roads, plots, project, degree, copies]
    {maker.__name__: maker for maker in makers}[sys.argv[1]](*sys.argv[2:])
