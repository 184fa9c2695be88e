//! Cliff lines, from `cliff-decode` or `tg-build` through `rectify_height` to the mesh.

use tg_core::bucket::Bucket;
use tg_core::geodesy::{LonLat, Position, metres_per_degree, wrap_lon};
use tg_core::grid::Ground;
use tg_core::polygon;

use super::scenery::Scenery;
use super::work::{Sides, TILE, TWO_TILES, Work, grown, rectangle, tiles};
use crate::gdalchop::fixtures::CORNER;
use crate::support::{Scratch, assert_near};

const FOUR_TILES: Sides = [10.0, 12.0, 10.25, 12.25];

type Place = (f64, f64);

/// Metres to the left of the straight line through two places.
fn left_of([from, to]: [Place; 2], (lon, lat): Place) -> f64 {
    let [east, north] = metres_per_degree(from.1.midpoint(to.1));
    let offset = |(lon, lat): Place| (wrap_lon(lon - from.0, 0.0) * east, (lat - from.1) * north);
    let (along, out) = (offset(to), offset((lon, lat)));
    (along.0 * out.1 - along.1 * out.0) / along.0.hypot(along.1)
}

/// 300 m on the left and 200 m on the right, blurred over `blur` metres to each side.
fn step(metres_left: f64, blur: f64) -> f64 {
    250.0 + 50.0 * (metres_left / blur).clamp(-1.0, 1.0)
}

fn write_lines(scratch: &Scratch, lines: &[&[Place]]) {
    let lines: Vec<Vec<[f64; 2]>> = lines.iter().map(|line| line.iter().map(|&at| at.into()).collect()).collect();
    scratch.write("cliffs.geojson", serde_json::json!({"type": "MultiLineString", "coordinates": lines}).to_string());
}

fn decode(work: &Work, lines: &[&[Place]]) {
    write_lines(work, lines);
    work.line("cliff-decode work/Ground cliffs.geojson").succeeds();
}

/// Expects level ground at 300 and 200 m, and all of the drop within 15 m, in faces of this total length.
#[track_caller]
fn assert_sharp(scenery: &Scenery, metres_left: impl Fn(Place) -> f64, length: f64) {
    scenery.assert_watertight();
    let left = |position: Position| metres_left((position.place.lon, position.place.lat));
    for corners in scenery.triangles("Default") {
        let right = if corners.iter().map(|corner| left(corner.position)).sum::<f64>() > 0.0 { 300.0 } else { 200.0 };
        assert!(corners.iter().all(|corner| (corner.position.height - right).abs() < 1.0), "{corners:?}");
    }
    assert!(scenery.triangles("Cliffs").flatten().all(|corner| left(corner.position).abs() < 7.5));
    assert_near(scenery.area("Cliffs") / 8.0, length, 0.02 * length);
}

fn length(line: [Place; 2]) -> f64 {
    let [from, to] = line.map(|(lon, lat)| LonLat::new(lon, lat).at_height(0.0).to_ecef());
    (to - from).length()
}

#[test]
fn a_cliff_is_sharp_across_borders_at_any_angle_and_drawn_either_way() {
    let mut random = fastrand::Rng::with_seed(17);
    let mut lat = || 12.01 + 0.23 * random.f64();
    // Also through the corner of four tiles, along a border, and 20 m beside one.
    let lats = [[lat(), lat()], [lat(), lat()], [12.124, 12.126], [12.125; 2], [12.1252; 2]];
    for (index, [west, east]) in lats.into_iter().enumerate() {
        let line = [(10.0, west), (10.25, east)];
        let work = Work::with_land(grown(FOUR_TILES, 0.01), |lon, lat| step(left_of(line, (lon, lat)), 1.0));
        let mut drawn = [(9.975, west - 0.1 * (east - west)), (10.275, east + 0.1 * (east - west))];
        drawn.rotate_left(index % 2);
        decode(&work, &[&drawn]);
        assert_sharp(&work.build(FOUR_TILES, ""), |place| left_of(line, place), length(line));
        work.line("tg-inspect check --strict out").succeeds();
        work.construct(TILE, "alone", "").succeeds();
        let tile = "e010n10/e010n12/3119488.btg.gz";
        assert!(work.read(format!("alone/{tile}")) == work.read(format!("out/{tile}")));
    }
}

#[test]
fn a_cliff_crosses_longitude_180() {
    let (sides, line) = ([179.875, 12.0, 180.125, 12.125], [(179.875, 12.05), (-179.875, 12.07)]);
    let work = Work::with_land(grown(sides, 0.01), |lon, lat| step(left_of(line, (lon, lat)), 1.0));
    decode(&work, &[&[(179.85, 12.048), (-179.85, 12.072)]]);
    assert_sharp(&work.build(sides, ""), |place| left_of(line, place), length(line));
}

#[test]
fn a_mesa_is_level_into_its_corners() {
    let corners = rectangle([10.1103, 12.0502, 10.1401, 12.0704]);
    let sides: Vec<[Place; 2]> = (0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).collect();
    let inside = |place: Place| sides.iter().map(|&side| left_of(side, place)).fold(f64::INFINITY, f64::min);
    let work = Work::with_land(TWO_TILES, |lon, lat| step(inside((lon, lat)), 1.0));
    decode(&work, &[&[&corners[..], &corners[..1]].concat()]);
    assert_sharp(&work.build(TWO_TILES, ""), inside, sides.iter().copied().map(length).sum());
}

#[test]
fn a_winding_line_in_several_parts_gives_an_even_top_and_foot() {
    let (axis, tilt) = ([(10.0, 12.06), (10.125, 12.06)], |lon: f64, lat: f64| (lon - 10.0 + lat - 12.0) * 20_000.0);
    let work = Work::with_land(grown(TILE, 0.01), |lon, lat| tilt(lon, lat) + step(left_of(axis, (lon, lat)), 50.0));
    let mut random = fastrand::Rng::with_seed(17);
    let line: Vec<Place> = (0..500).map(|at| (9.99 + f64::from(at) * 3e-4, 12.0599 + random.f64() * 2e-4)).collect();
    let backwards: Vec<Place> = line[200..].iter().rev().copied().collect();
    decode(&work, &[&line[..=200], &backwards]);
    for corner in work.build(TILE, "").triangles("Default").flatten() {
        let Position { place, height } = corner.position;
        assert_near((height - tilt(place.lon, place.lat) - 250.0).abs(), 50.0, 3.0);
    }
}

#[test]
fn a_line_makes_no_drop_that_the_data_lacks_and_no_land() {
    let hillside = |lon: f64, _| 100.0 + (lon - 10.0) * 24_000.0;
    let work = Work::new();
    work.ground(TILE, hillside);
    work.area("Default", &rectangle([10.01, 12.01, 10.1, 12.1]));
    let before = work.build(TILE, "").area("Default");
    let zigzag: Vec<Place> =
        (0..40).map(|at| (10.05 + f64::from(at % 2) * 5e-4, 12.05 + f64::from(at) * 3e-4)).collect();
    decode(&work, &[&zigzag]);
    let level = work.build(TILE, "");
    assert_eq!((level.area("Cliffs"), level.area("Default")), (0.0, before));

    // The line is the coast, so only the inner half of its face is land.
    let coast = [(10.01, 12.1), (10.01, 12.01)];
    work.ground(TILE, |lon, _| if lon > 10.0101 { 100.0 } else { 0.0 });
    decode(&work, &[&coast]);
    let scenery = work.build(TILE, "");
    assert_near(scenery.area("Cliffs") + scenery.area("Default"), before, 100.0);
    assert_near(scenery.area("Cliffs"), 4.0 * length(coast), 500.0);
    assert_near(scenery.heights("Cliffs").1, 100.0, 0.1);
    assert_near(scenery.heights("Ocean").1, 0.0, 0.01);
}

#[test]
fn cliff_decode_cuts_lines_to_buckets_and_adds_all_or_nothing() {
    let scratch = Scratch::new();
    write_lines(&scratch, &[&[(10.1, 12.0), (10.15, 12.1)]]);
    let options = "--threads 1 --log-level warn --continue-on-errors --start-record 0 --spat 9 11 11 13";
    scratch.line(&format!("cliff-decode {options} dem cliffs.geojson")).succeeds();
    let points = |name: &str| {
        let lines = polygon::read(&scratch.path(name)).unwrap();
        assert_eq!((lines.len(), &*lines[0].area_type), (1, "Cliffs"));
        lines[0].rings[0].points.iter().map(|at| (at.place.lon, at.place.lat)).collect::<Vec<_>>()
    };
    assert_eq!(points("dem/e010n10/e010n12/3119488.1.cliffs"), [(10.1, 12.0), (10.125, 12.05)]);
    assert_eq!(points("dem/e010n10/e010n12/3119489.2.cliffs"), [(10.125, 12.05), (10.15, 12.1)]);
    // The line is 12.3 km long, so it gets 13 parts, and the border cuts the seventh.
    scratch.line("cliff-decode --max-segment 1000 dem cliffs.geojson").succeeds();
    assert_eq!(points("dem/e010n10/e010n12/3119488.3.cliffs").len(), 8);

    write_lines(&scratch, &[&[(10.1, 12.0), (10.15, 12.1)], &[(10.1, 12.0), (10.1, 95.0)]]);
    scratch.line("cliff-decode none cliffs.geojson").fails(1, &["cliffs.geojson", "95"]);
    scratch.line("cliff-decode none absent.shp").fails(1, &["absent.shp"]);
    scratch.write("peak.geojson", r#"{"type": "Point", "coordinates": [10.1, 12.1]}"#);
    assert!(scratch.line("cliff-decode none peak.geojson").succeeds().stderr.contains("there are no cliffs"));
    assert!(scratch.tree("none").is_empty());
}

#[test]
fn rectify_height_undoes_a_wide_blur_and_changes_nothing_further_out() {
    let line = [(10.0, 12.03), (10.25, 12.09)];
    let blurred = |lon, lat| step(left_of(line, (lon, lat)), 280.0);
    let work = Work::with_land(grown(TWO_TILES, 0.01), blurred);
    decode(&work, &[&[(9.975, 12.024), (10.275, 12.096)]]);
    let options = "--work-dir=work --height-dir=Ground --min-dist=300";
    let rectify = format!("rectify_height {options} --min-lon=9.9 --max-lon=10.25 --min-lat=12 --max-lat=12.1");
    assert!(work.line(&rectify).succeeds().stderr.contains("4 grids rectified"));
    let first = work.tree("work/Ground");
    work.line(&rectify).succeeds();
    assert!(work.tree("work/Ground") == first);
    let file = |bucket: Bucket, extension| bucket.file(&work.path("work/Ground"), extension);
    for bucket in tiles(TWO_TILES) {
        let ground = Ground::read(&file(bucket, "arr.rectified.gz")).unwrap().unwrap();
        for (at, &height) in (0..).zip(ground.grid().heights()) {
            let left =
                left_of(line, (ground.grid().columns().degrees(at / 151), ground.grid().rows().degrees(at % 151)));
            assert!(left.abs() < 0.2 || f64::from(height) == step(left, 0.2), "{height} at {left} m");
        }
    }
    work.line("terrafit -e 5 work/Ground").succeeds();
    assert_sharp(&work.build(TWO_TILES, ""), |place| left_of(line, place), length(line));

    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    std::fs::File::open(file(tiles(TILE)[0], "arr.gz")).unwrap().set_modified(later).unwrap();
    assert!(work.line("terrafit work/Ground").succeeds().stderr.contains("run rectify_height again"));
    work.line("rectify_height --height-dir=work/Ground").fails(2, &["--tile-id"]);
    work.line("rectify_height --height-dir=absent --tile-id=3119488").fails(1, &["absent"]);
    work.write("work/Ground/e010n10/e010n12/3119488.9.cliffs", "damaged");
    work.line(&format!("rectify_height {options} --tile-id=3119488")).fails(1, &["3119488.9.cliffs"]);
}

#[test]
fn rectify_height_keeps_a_fine_grid() {
    let scratch = Scratch::new();
    scratch.raster("dem", CORNER, 3, [151, 151], "", |_| 100.3);
    scratch.line("gdalchop --resample dem dem.vrt").succeeds();
    scratch.line("rectify_height --height-dir=dem --tile-id=3119488").succeeds();
    for extension in ["arr.gz", "arr.rectified.gz"] {
        let ground = Ground::read(&tiles(TILE)[0].file(&scratch.path("dem"), extension)).unwrap().unwrap();
        assert_near(ground.height(LonLat::new(10.05, 12.05)), 100.3, 0.001);
    }
}

#[test]
fn tg_build_takes_the_cliffs_of_openstreetmap_and_follows_an_edit() {
    let (scratch, line) = (Scratch::new(), [(10.0, 12.03), (10.25, 12.09)]);
    scratch.raster("dem", [35_960, 43_200], 1, [981, 451], "", |[x, y]| {
        step(left_of(line, (f64::from(x) / 3600.0, f64::from(y) / 3600.0)), 45.0) as f32
    });
    let area = "[area]\nwest = 10\nsouth = 12\neast = 10.25\nnorth = 12.125\n[tiles]\nland = 'all'\n";
    let sources = "[elevation]\nfiles = ['dem.vrt']\n[[vectors]]\nsource = 'map.osm'\nrules = 'osm'\n";
    scratch.write("scenery.toml", [area, sources].concat());
    let build = |natural: &str| {
        let nodes = r#"<node id="1" lon="9.975" lat="12.024"/><node id="2" lon="10.275" lat="12.096"/>"#;
        let way = format!(r#"<way id="1"><nd ref="1"/><nd ref="2"/><tag k="natural" v="{natural}"/></way>"#);
        scratch.write("map.osm", format!(r#"<osm version="0.6">{nodes}{way}</osm>"#));
        scratch.line("tg-build").succeeds();
        Scenery::read(&scratch.path("scenery/Terrain"))
    };
    assert_sharp(&build("cliff"), |place| left_of(line, place), length(line));
    assert_eq!(build("ridge").area("Cliffs"), 0.0);
}
