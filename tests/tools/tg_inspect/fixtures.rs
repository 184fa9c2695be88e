//! Scenery made of rectangular cells, and work files to go with it.

use std::path::PathBuf;

use serde_json::Value;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::{LonLat, Position};
use tg_core::grid::{Axis, Grid};
use tg_core::polygon::{self, Polygon, Ring, Texture};
use tg_mesh::btg::{Builder, Model};

use crate::support::{Run, Scratch};

/// The side of a cell, in degrees.
pub(super) const CELL: f64 = 1.0 / 64.0;

pub(super) fn bucket(lon: f64, lat: f64) -> Bucket {
    Bucket::containing(LonLat::new(lon, lat))
}

/// A slope that rises by 10 m in each cell to the north, from 100 m at each even degree.
pub(super) fn ground(place: LonLat) -> Position {
    place.at_height(100.0 + 640.0 * (1.0 - (place.lat.rem_euclid(2.0) - 1.0).abs()))
}

/// Two triangles for each cell of `bounds` to whose middle `material` gives a name, column by column.
pub(super) fn mesh(home: Bucket, bounds: Bounds, material: impl Fn(LonLat) -> Option<&'static str>) -> Model {
    let mut builder = Builder::new(home.centre().at_height(0.0).to_cartesian());
    let steps = |low: f64, high: f64| (0..((high - low) / CELL) as u32).map(move |step| low + f64::from(step) * CELL);
    for lon in steps(bounds.west, bounds.east) {
        for lat in steps(bounds.south, bounds.north) {
            let Some(material) = material(LonLat::new(lon + CELL / 2.0, lat + CELL / 2.0)) else { continue };
            for triangle in [[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]], [[0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]] {
                let points = triangle.map(|[x, y]| ground(LonLat::new(lon + x * CELL, lat + y * CELL)).to_cartesian());
                let (vertices, normals) = (points.map(|at| builder.vertex(at)), points.map(|at| builder.normal(at)));
                builder.triangle(material, vertices, normals, triangle.map(|pair| pair.map(|value| value as f32)));
            }
        }
    }
    builder.finish()
}

pub(super) fn tile(bucket: Bucket) -> Model {
    mesh(bucket, bucket.bounds(), |_| Some("Grassland"))
}

/// Writes a tile under `Terrain`, with a list that names it and has `more` lines.
pub(super) fn write_tile(scratch: &Scratch, bucket: Bucket, model: &Model, more: &str) {
    model.write(&scratch.path(file(bucket, "btg.gz")), 0).unwrap();
    scratch.write(file(bucket, "stg"), format!("OBJECT_BASE {bucket}.btg\n{more}"));
}

pub(super) fn file(bucket: Bucket, extension: &str) -> String {
    bucket.file("Terrain".as_ref(), extension).display().to_string()
}

/// Four cells by two, half in each of two tiles that lie in different folders.
pub(super) const AIRPORT: Bounds =
    Bounds { west: 11.0 - 2.0 * CELL, south: 2.0 * CELL, east: 11.0 + 2.0 * CELL, north: 4.0 * CELL };
pub(super) const AIRPORT_FILE: &str = "Terrain/e010n00/e010n00/XAAA.btg.gz";

/// The two tiles of [`scenery`], west and east.
pub(super) fn tiles() -> [Bucket; 2] {
    [bucket(10.9, 0.0), bucket(11.0, 0.0)]
}

/// From 10.875 to 11.125 east and from 0 to 0.125 north: forest, then town, around a paved airport with a red light.
pub(super) fn scenery() -> Scratch {
    let scratch = Scratch::new();
    let is_outside = |place: LonLat| {
        !((AIRPORT.west..AIRPORT.east).contains(&place.lon) && (AIRPORT.south..AIRPORT.north).contains(&place.lat))
    };
    let objects = "OBJECT XAAA.btg\nOBJECT_SHARED Models/Airport/windsock.xml 10.99 0.04 125.6 0.00\n";
    for (bucket, material, more) in [(tiles()[0], "MixedForest", objects), (tiles()[1], "Town", "")] {
        write_tile(&scratch, bucket, &mesh(bucket, bucket.bounds(), |at| is_outside(at).then_some(material)), more);
    }
    let mut airport = mesh(tiles()[0], AIRPORT, |_| Some("pa_tiedown"));
    // The north-east corner of the first cell.
    let light = airport.surfaces[0].triangles[0][2];
    airport.lights.push(tg_mesh::btg::Lights { material: "RWY_RED_LIGHTS".into(), points: vec![light] });
    airport.write(&scratch.path(AIRPORT_FILE), 0).unwrap();
    scratch
}

/// Rewrites a mesh with `change` made to it.
pub(super) fn alter(scratch: &Scratch, file: &str, change: impl FnOnce(&mut Model)) {
    let mut model = Model::read(&scratch.path(file)).unwrap();
    change(&mut model);
    model.write(&scratch.path(file), 0).unwrap();
}

/// Gives each vertex the `height` of its place.
pub(super) fn reshape(model: &mut Model, height: impl Fn(LonLat) -> f64) {
    for vertex in 0..model.vertices.len() {
        let place = Position::from_ecef(model.position(vertex as u32).unwrap()).place;
        let offset = place.at_height(height(place)).to_ecef() - model.centre;
        model.vertices[vertex] = [offset.x, offset.y, offset.z].map(|metres| metres as f32);
    }
}

/// Raises the north-east corner of a tile's first cell, which six triangles share.
pub(super) fn raise_inner_vertex(model: &mut Model, metres: f32) {
    let vertex = model.surfaces[0].triangles[0][2].vertex;
    let up = model.position(vertex).unwrap().unit();
    for (value, part) in model.vertices[vertex as usize].iter_mut().zip([up.x, up.y, up.z]) {
        *value += metres * part as f32;
    }
}

/// Writes a grid of 16 by 16 samples over a bucket 1/8 degree wide.
pub(super) fn write_grid(scratch: &Scratch, root: &str, bucket: Bucket, height: impl Fn(i16, i16) -> i16) -> PathBuf {
    let axis = |degrees: f64| Axis { origin: (degrees * 3600.0) as i32, step: 30, count: 16 };
    let heights = (0..256).map(|sample| height(sample / 16, sample % 16)).collect();
    let path = bucket.file(&scratch.path(root), "arr.gz");
    Grid::new(axis(bucket.bounds().west), axis(bucket.bounds().south), heights).unwrap().write(&path).unwrap();
    path
}

/// A pyramid 300 m high on the eastern tile.
pub(super) const FIT: &str = "5\n11 0 10\n11 0.125 10\n11.0625 0.0625 310\n11.125 0 10\n11.125 0.125 10\n";

/// Adds a square on the eastern tile, from `inset` degrees inside its corner, with a hole of a quarter of its area.
pub(super) fn write_polygon(scratch: &Scratch, root: &str, area_type: &str, inset: f64, side: f64) -> PathBuf {
    let square = |inset: f64, side: f64, is_hole| {
        let corner = |(x, y): (f64, f64)| LonLat::new(11.0 + inset + x * side, inset + y * side).at_height(0.0);
        Ring { points: [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(corner).into(), is_hole }
    };
    let rings = vec![square(inset + side / 4.0, side / 2.0, true), square(inset, side, false)];
    let polygon = Polygon::new(area_type.into(), rings, Texture::Geographic { centre_lat: 0.0625 });
    let path = tiles()[1].file(&scratch.path(root), &(1 + scratch.tree(root).len()).to_string());
    polygon::write(&path, &[polygon]).unwrap();
    path
}

/// Square kilometres in a square degree at the equator.
pub(super) const KM2_PER_SQUARE_DEGREE: f64 = 111.319_49 * 110.574_28;

#[track_caller]
pub(super) fn json_of(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap_or_else(|error| panic!("{error}: {run:?}"))
}

#[track_caller]
pub(super) fn assert_near(found: &Value, right: f64, tolerance: f64) {
    assert!(found.as_f64().is_some_and(|found| (found - right).abs() <= tolerance), "{found} is not {right}");
}
