"""A made-up project of any number of degrees, north and east of 0 E 40 N: `continent.py DEGREES` in an empty folder.

Every degree is all land and alike: hills at 1", land cover at 10 m, and roads as dense as Liechtenstein's.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inputs import write_layer

SOUTH = 40

# Liechtenstein has 2.2 km of public roads to the km2, with a point every 19 m. A degree has about 8,700 km2.
ROADS_PER_DEGREE, POINTS_PER_ROAD, ROAD_STEP_DEGREES = 54_000, 20, 0.0002

PROJECT = """area = {{ west = 0, south = {south}, east = {degrees}, north = {north}, margin = 0 }}
elevation = {{ files = ['heights'], max-nodes = 30000, max-error = 5 }}
tiles.land = 'all'

[[vectors]]
source = {covers}
rules = 'worldcover'

[[vectors]]
source = 'roads'
over = true
rule = [{{ area-type = 'Road', line-width = 6, texture-lines = true }}]
"""


def noise(seed: int, size: int, roughness: float, longest: float) -> NDArray[np.float64]:
    """Fractal noise that repeats after `size` samples, with no wave much over `longest` and a deviation of 1."""
    frequency = np.hypot(np.fft.fftfreq(size, 1)[:, None], np.fft.rfftfreq(size, 1)[None, :])
    white = np.fft.rfft2(np.random.default_rng(seed).normal(size=(size, size)))
    field = np.fft.irfft2(white / (frequency + 1 / longest) ** roughness)
    return np.asarray((field - field.mean()) / field.std())


def write_heights() -> None:
    heights = np.pad(700 + 120 * noise(1, 3600, 2.2, 600), (0, 1), "wrap")
    heights.round().astype(">i2").tofile("degree.hgt")


def write_cover() -> None:
    """WorldCover's crops, grass, trees, towns and water, in patches from a few pixels to a few km across."""
    fields, others = noise(2, 3000, 2.6, 150), noise(3, 3000, 2.6, 300)
    classes = np.select([others > 2.6, others < -1.7, fields > 0.4, fields > -0.3], [80, 50, 10, 30], 40)
    np.tile(classes.astype("u1"), (4, 4)).tofile("cover.bil")
    Path("cover.hdr").write_text("NROWS 12000\nNCOLS 12000\nNBITS 8\n")
    options = "-q -a_srs EPSG:4326 -a_ullr 0 1 1 0 -co TILED=YES -co COMPRESS=DEFLATE"
    subprocess.run(["gdal_translate", *options.split(), "cover.bil", "degree.tif"], check=True)
    Path("cover.bil").unlink()


def write_roads() -> None:
    random, shape = np.random.default_rng(4), (ROADS_PER_DEGREE, 1)
    headings = 2 * np.pi * random.random(shape) + random.normal(0, 0.2, (shape[0], POINTS_PER_ROAD)).cumsum(axis=1)
    courses = ROAD_STEP_DEGREES * np.exp(1j * headings).cumsum(axis=1)
    write_layer("LINESTRING({})", random.random(shape) + 1j * random.random(shape) + courses)


def copy_roads(path: Path, lon: int, lat: int) -> None:
    """A moved copy. All records have one size, so the shapefile is an array."""
    record = np.dtype([("head", "V12"), ("box", "<c16", 2), ("parts", "V12"), ("points", "<c16", POINTS_PER_ROAD)])
    for ending in ".shx", ".dbf", ".prj", ".shp":
        shutil.copy(f"layer{ending}", path.with_suffix(ending))
    records = np.memmap(path, record, "r+", offset=100)
    for places in records["box"], records["points"], np.memmap(path, "<c16", "r+", offset=36, shape=2):
        places += complex(lon, lat)


def main(degrees: int) -> None:
    write_heights()
    write_cover()
    write_roads()
    for folder in "heights", "cover", "roads":
        Path(folder).mkdir()
    for lon, lat in ((lon, SOUTH + row) for lon in range(degrees) for row in range(degrees)):
        name = f"N{lat}E{lon:03}"
        Path(f"heights/{name}.hgt").symlink_to("../degree.hgt")
        shutil.copy("degree.tif", f"cover/{name}.tif")
        corners = map(str, (lon, lat + 1, lon + 1, lat))
        subprocess.run(["gdal_edit.py", "-a_ullr", *corners, f"cover/{name}.tif"], check=True)
        copy_roads(Path(f"roads/{name}.shp"), lon, lat)
    covers = sorted(map(str, Path("cover").iterdir()))
    Path("scenery.toml").write_text(PROJECT.format(south=SOUTH, north=SOUTH + degrees, degrees=degrees, covers=covers))


if __name__ == "__main__":
    main(int(sys.argv[1]))
