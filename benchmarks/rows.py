"""The rows of the benchmark. To add one, yield another `Row`."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

from row import Peer, Row

GRIDS, FITS, MESHES, POLYGONS = "**/*.arr.gz", "**/*.fit.gz", "**/*.btg.gz", "**/[0-9]*.[0-9]*"
ALPS, OLYMPICS = '"$DATA/dem/N43E006.hgt"', '"$DATA/dem/N48W125.hgt.zip"'


def case(name: str, steps: str = "elevation airports vectors construct") -> str:
    return f'STEPS="{steps}" "$CASES/{name}.sh" .'


def beside_terragear(row: Row, published: float | None, target: str) -> Row:
    return replace(row, peer=Peer.TERRAGEAR, published=published, target=target)


def on_two_cores(row: Row) -> Row:
    name = f"{row.name}-2-cores"
    return replace(row, name=name, threads=2, quality="", peer=None, baseline="", target="1.8 times")


def tenfold(name: str, script: str, setup: str, size: int, output: str) -> Iterator[Row]:
    """Two rows, whose `setup` has the `size` and ten times that in place of SIZE."""
    small = Row(f"{name}-{size}", script, setup.replace("SIZE", str(size)), output)
    yield small
    large = setup.replace("SIZE", str(10 * size))
    yield replace(small, name=f"{name}-{10 * size}", setup=large, baseline=small.name, target="time in step")


def islands() -> Iterator[Row]:
    oahu, elba = (
        Row(name, case(name), output=f"Terrain/{MESHES}", quality="scenery Terrain") for name in ("oahu", "elba")
    )
    yield beside_terragear(oahu, 197, "25 times")
    yield replace(oahu, name="oahu-beside-release", peer=Peer.RELEASE, target="1.34 times")
    yield on_two_cores(oahu)
    yield beside_terragear(elba, 50, "20 times")


def elevation() -> Iterator[Row]:
    for name, script, published, target in (
        ("gdalchop-3s", f"gdalchop dem {ALPS}", 0.6, "4 times"),
        ("gdalchop-1s", f"gdalchop dem {OLYMPICS}", 3.1, "10 times"),
        ("gdalchop-1s-elba", 'gdalchop dem "$DATA/elba/N42E010.SRTMGL1.hgt.zip"', 2.55, "10 times"),
        ("hgtchop-1s", f"hgtchop 1 {OLYMPICS} dem", 0.8, "4 times"),
    ):
        yield beside_terragear(Row(name, script, output=GRIDS), published, target)
    for name, options, published in (
        ("defaults", "", 0.45),
        ("10m", "-x 20000 -e 10", 2.34),
        ("5m", "-x 20000 -e 5", 4.8),
    ):
        row = Row(f"terrafit-{name}", f"terrafit {options} dem", f'"$OURS/gdalchop" dem {ALPS}', FITS, "fit dem")
        yield beside_terragear(row, published, "12 times")
    for metres, published in (40, 0.45), (10, 0.96), (5, 2.03):
        row = Row(f"fitter-{metres}m", f"terrafit -x 9999999 -e {metres} .", f"make_input grid {ALPS}", FITS, "fit .")
        hmm = f"hmm -z 1 -e {metres / 65535} heights.png /dev/null"
        yield replace(row, peer=Peer.HMM, peer_script=hmm, published=published, target="2 times")
    tiles = f"make_input tiles {ALPS} SIZE"
    yield from tenfold("gdalchop-tiles", "gdalchop dem *.hgt", tiles, 10, GRIDS)
    mosaic = f"{tiles} && gdalbuildvrt all.vrt *.hgt && gdal_translate all.vrt all.tif"
    yield from tenfold("gdalchop-mosaic", "gdalchop dem all.tif", mosaic, 10, GRIDS)


def vectors() -> Iterator[Row]:
    for name, published, target in ("oahu", 13.7, "4 times"), ("elba", 2.3, ""), ("malta", 7.6, ""):
        row = Row(f"ogr-decode-{name}", case(name, "vectors"), output=POLYGONS, quality="polygons work")
        yield beside_terragear(row, published, target)
    yield from tenfold("ogr-decode-coast", "ogr-decode work layer.shp", "make_input coast SIZE", 100_000, POLYGONS)
    roads = "ogr-decode --line-width 8 --texture-lines work layer.shp"
    yield from tenfold("ogr-decode-roads", roads, "make_input roads SIZE", 5000, POLYGONS)


def rules() -> Iterator[Row]:
    """One selection from Malta's OSM file, by a call for each kind of feature and then by one table."""
    highways = "motorway trunk primary secondary tertiary unclassified residential service track living_street"
    land_uses = "residential industrial commercial farmland forest meadow orchard vineyard quarry cemetery"
    kinds = [("lines", "highway", value) for value in highways.split()]
    kinds += [("multipolygons", "landuse", value) for value in land_uses.split()]
    osm = '"$DATA/malta/malta-2018.osm.pbf"'
    calls = (f"ogr-decode --where \"{key} = '{value}'\" --area-type {value} work/{value} {osm} {layer}" for layer, key, value in kinds)
    yield Row("ogr-decode-20-calls", "; ".join(calls), output=POLYGONS)
    table = "".join(
        f"[[rule]]\nlayer = '{layer}'\nwhere = \"{key} = '{value}'\"\narea-type = '{value}'\n" for layer, key, value in kinds
    )
    script, setup = f"ogr-decode --rules rules.toml work {osm}", f"echo {shlex.quote(table)} >rules.toml"
    yield Row("ogr-decode-20-rules", script, setup, POLYGONS, baseline="ogr-decode-20-calls", target="CPU 0.2 of it")


def downloads() -> Iterator[Row]:
    """OpenStreetMap and land cover as they are downloaded."""
    maltas = 'make_input copies "$DATA/malta/malta-2018.osm.pbf" {} {}'
    decode = "ogr-decode --rules osm work copies.osm.pbf"
    ten = Row("osm-10-maltas", decode, maltas.format(10, "beside"), POLYGONS, target="as fast, as small")
    yield replace(ten, peer=Peer.OSMIUM, peer_script="osmium export copies.osm.pbf -f geojsonseq -o /dev/null -O")
    yield replace(on_two_cores(ten), target="1.7 times")
    tile = Row("osm-tile-of-40-maltas", f"{decode} --spat 14.25 35.875 14.5 36", maltas.format(40, "beside"), POLYGONS)
    yield replace(tile, peer=Peer.OSMIUM, peer_script="osmium fileinfo -e copies.osm.pbf", target="0.8 times")
    yield Row("osm-1-gigabyte", decode, maltas.format(400, "beside"), POLYGONS, target="4 GB")

    # The island's 6,000 by 6,000 pixels: GDAL would spend most of its time on the empty rest of the tile.
    window = 'gdal_translate -projwin 6.35 0.5 6.85 0 -co TILED=YES -co COMPRESS=DEFLATE "$DATA"/sao-tome/ESA_*.tif cover.tif'
    cover = Row("worldcover", "ogr-decode --rules worldcover work cover.tif", window, POLYGONS, target="4 times")
    gdal = "gdal_sieve.py -q -st 20 cover.tif sieved.tif && gdal_polygonize.py -q sieved.tif classes.shp"
    yield replace(cover, peer=Peer.GDAL, peer_script=gdal)
    yield replace(on_two_cores(cover), target="1.7 times")

    script = "tg-construct --work-dir=work --output-dir=Terrain --tile-id=3186553 --ignore-landmass $(ls work)"
    yield from tenfold("tg-construct-maltas", script, f"{maltas.format('SIZE', 'over')} && {decode}", 1, MESHES)


def airports() -> Iterator[Row]:
    genapts = 'genapts850 --threads="$THREADS" --work=work --input="$DATA/apt/{}"'
    hubs = Row("genapts-hubs", genapts.format("hubs.dat"), output=MESHES, quality="airports work/AirportObj")
    yield beside_terragear(hubs, 241, "100 times")
    yield on_two_cores(hubs)
    yield replace(on_two_cores(hubs), name="genapts-one-airport-2-cores", script=f"{hubs.script} --airport=KORD", target="")
    world = replace(hubs, name="genapts-world", script=genapts.format("world.apt.dat.gz"))
    yield replace(world, target="180 s on two cores, 1 GB")
    yield on_two_cores(world)


def construct() -> Iterator[Row]:
    for name, published, target in ("oahu", 144, "6 s"), ("elba", 43, "1.5 s"), ("malta", None, "20 s"):
        setup = case(name, "elevation airports vectors")
        row = Row(f"tg-construct-{name}", case(name, "construct"), setup, f"Terrain/{MESHES}", "scenery Terrain")
        # TerraGear does not finish Malta.
        yield beside_terragear(row, published, target) if published else replace(row, target=target)
        yield on_two_cores(row) if name == "oahu" else replace(on_two_cores(row), target="")
        if name == "oahu":
            yield replace(row, name=f"{row.name}-beside-release", peer=Peer.RELEASE, target="1.5 times")
    script = "tg-construct --work-dir=work --output-dir=Terrain --tile-id=3119488 --ignore-landmass Town"
    setup = "make_input plots SIZE && ogr-decode --area-type Town work/Town layer.shp"
    yield from tenfold("tg-construct-plots", script, setup, 2000, MESHES)


def cells() -> Iterator[Row]:
    """osgdem takes 5.7 s for such a degree, and 2.9 s more to pack it."""
    box = "--min-lon=6 --min-lat=43 --max-lon=7 --max-lat=44"
    script = f'tg-vpb --threads="$THREADS" --work-dir=work --output-dir=scenery {box} Heights Cover'
    row = Row("tg-vpb-degree", script, f"make_input degree {ALPS}", "scenery/vpb/**/*.*", target="3 s, 500 MB")
    yield row
    yield replace(row, name="tg-vpb-degree-zipped", script=f"{script} --zip", target="")


def projects() -> Iterator[Row]:
    build = 'tg-build --threads "$THREADS" --work-dir work --output-dir Terrain'
    oahu = Row("tg-build-oahu", f'{build} "$EXAMPLES/oahu.toml"', output=f"Terrain/{MESHES}", baseline="oahu")
    yield replace(oahu, quality="scenery Terrain", target="50 times the original")
    yield on_two_cores(oahu)
    yield Row("tg-build-elba", f'{build} "$EXAMPLES/elba.toml"', output=oahu.output, baseline="elba")
    yield Row("tg-build-nothing", oahu.script, oahu.script, target="0.3 s")
    # Outside the folder that is copied for each run, so that the files keep their times.
    many = "area = { west = 10, south = 0, east = 20, north = 12.5 }\nelevation.files = ['*.hgt']\ntiles.land = 'all'"
    links = f"for tile in N{{00..12}}E0{{10..19}}; do ln -s {ALPS} $tile.hgt; done"
    setup = f"mkdir ../many && cd ../many && {links} && echo {shlex.quote(many)} >scenery.toml && tg-build -j0 && sleep 3 && tg-build"
    yield Row("tg-build-nothing-8000-tiles", "cd ../many && tg-build", setup, target="0.3 s")
    copy = 'sed -e "s|../../shared/data|$DATA|" -e \'s|^file = .*|file = "apt.dat"|\' "$EXAMPLES/oahu.toml" >scenery.toml'
    widen_runway = "sed -i '/ PHNL /,/^100 /s/^100  *[0-9.]*/100 70/' apt.dat"
    setup = f'{copy} && cat "$DATA/oahu/test.apt.dat" >apt.dat && {build} && {widen_runway}'
    yield Row("tg-build-one-airport", build, setup, target="2 s")
    yield from tenfold("tg-build-tiles", build, f"make_input project {ALPS} SIZE", 16, oahu.output)


def others() -> Iterator[Row]:
    gensurf = "gensurf --wave fractal --extents=-8192,-8192,8192,8192 -o out.map --divisions"
    yield Row("gensurf-64", f"{gensurf} 64x64", output="*.map", target="20 ms")
    yield Row("gensurf-512", f"{gensurf} 512x512 --decimate 90", output="*.map", target="1 s, 300 MB")
    yield Row("tg-inspect-check", "tg-inspect check Terrain", case("oahu"), target="2 s")
    yield Row("tg-inspect-render", "tg-inspect render Terrain -w 2000 -o map.png", case("oahu"), "*.png", target="3 s")
    for tool in "hgtchop", "terrafit", "genapts", "tg-construct", "gensurf", "tg-inspect", "gdalchop", "ogr-decode", "tg-build":
        yield Row(f"start-{tool}", f"{tool} --version", calls=100, target="5 ms")


ROWS = [*islands(), *elevation(), *vectors(), *rules(), *downloads(), *airports(), *construct(), *cells(), *projects(), *others()]
