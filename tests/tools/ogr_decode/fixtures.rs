//! Small sources to decode, and measures of the result.

use std::collections::BTreeMap;
use std::path::PathBuf;

use tg_core::bucket::Bucket;
use tg_core::polygon::{self, Polygon};

use crate::support::Scratch;

pub(crate) const WGS84: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.017453292519943295]]"#;

/// Square metres in a square degree on the equator, from the published 111,319.5 m and 110,574.3 m.
pub(crate) const SQUARE_DEGREE: f64 = 111_319.5 * 110_574.3;

pub(crate) fn rectangle(west: f64, south: f64, east: f64, north: f64) -> String {
    format!("POLYGON(({west} {south},{east} {south},{east} {north},{west} {north},{west} {south}))")
}

/// Writes `<name>.csv` in WGS84. Each row is a shape in WKT, and its columns `kind` and `width`.
pub(crate) fn write_table(scratch: &Scratch, name: &str, rows: &[(impl AsRef<str>, &str, &str)]) {
    let lines = rows.iter().map(|(shape, kind, width)| format!("\"{}\",{kind},{width}\n", shape.as_ref()));
    scratch.write(format!("{name}.csv"), format!("WKT,kind,width\n{}", lines.collect::<String>()));
    scratch.write(format!("{name}.prj"), WGS84);
}

/// Writes `fields.csv`: `count` squares of 0.001 degree in a row, whose kinds are Sand, Rock and Lake in turn.
pub(crate) fn write_fields(scratch: &Scratch, count: u32) {
    let field = |number: u32| {
        let west = 10.0 + f64::from(number) / 512.0;
        (rectangle(west, 0.01, west + 0.001, 0.011), ["Sand", "Rock", "Lake"][number as usize % 3], "")
    };
    write_table(scratch, "fields", &(0..count).map(field).collect::<Vec<_>>());
}

/// Runs `ogr2ogr` with these words.
pub(crate) fn convert(scratch: &Scratch, words: &str) {
    scratch.line(&format!("ogr2ogr -oo KEEP_GEOM_COLUMNS=NO {words}")).succeeds();
}

/// The polygons under `folder`, by the folder of their file and their bucket, oldest first.
pub(crate) fn by_tile(scratch: &Scratch, folder: &str) -> BTreeMap<(PathBuf, Bucket), Vec<Polygon>> {
    let mut tiles = BTreeMap::new();
    for path in scratch.tree(folder).into_keys().filter(|path| polygon::is_polygon_file(path)) {
        let (root, bucket) = (path.ancestors().nth(3).unwrap().to_owned(), Bucket::of_file(&path).unwrap());
        let files = polygon::files_of(&scratch.path(folder).join(&root), bucket).unwrap();
        tiles.insert((root, bucket), files.iter().flat_map(|file| polygon::read(file).unwrap()).collect());
    }
    tiles
}

pub(crate) fn polygons(scratch: &Scratch, folder: &str) -> Vec<Polygon> {
    by_tile(scratch, folder).into_values().flatten().collect()
}

pub(crate) fn area_types(scratch: &Scratch, folder: &str) -> Vec<String> {
    polygons(scratch, folder).iter().map(|polygon| polygon.area_type.to_string()).collect()
}

/// The area of all polygons under `folder`, each of which must lie in its bucket.
pub(crate) fn square_degrees(scratch: &Scratch, folder: &str) -> f64 {
    let mut area = 0.0;
    for ((_, bucket), polygons) in by_tile(scratch, folder) {
        let bounds = bucket.bounds();
        for ring in polygons.iter().flat_map(|polygon| &polygon.rings) {
            for (from, to) in ring.points.iter().zip(ring.points.iter().cycle().skip(1)) {
                let (from, to) = (from.place, to.place);
                assert!(
                    (bounds.west..=bounds.east).contains(&to.lon) && (bounds.south..=bounds.north).contains(&to.lat)
                );
                area += (from.lon - to.lon) * ((from.lat + to.lat) / 2.0 - bounds.south);
            }
        }
    }
    area
}

#[track_caller]
pub(crate) fn assert_near(found: f64, right: f64, fraction: f64) {
    assert!((found - right).abs() <= fraction * right, "{found} is not {right}");
}
