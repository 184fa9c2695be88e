//! Whether a tile is what its name says, and lies where FlightGear looks for it.

use std::path::Path;

use tg_core::bucket::Bucket;
use tg_core::geodesy::{LonLat, Position, metres_per_degree, wrap_lon};
use tg_mesh::btg::Model;

use super::Finding;
use super::surroundings::real_folder;

/// Metres that a vertex may lie outside its bucket. A smaller overlap is reported as a crack.
const MARGIN: f64 = 100.0;

pub(super) fn findings(path: &Path, bucket: Bucket, model: &Model) -> Vec<Finding> {
    let (mut found, centre) = (Vec::new(), Some(bucket.centre()));
    if model.surfaces.iter().all(|surface| surface.triangles.is_empty()) {
        found.push(Finding::new("empty", path, centre, "the tile has no triangles"));
    }
    let points = (0..model.vertices.len() as u32).filter_map(|vertex| model.position(vertex));
    let stray = points.map(|point| Position::from_ecef(point).place).find(|&place| is_outside(place, bucket));
    if stray.is_some() {
        found.push(Finding::new("misplaced", path, stray, format!("the tile reaches outside bucket {bucket}")));
    }
    if real_folder(path).is_some_and(|folder| is_wrong_folder(&folder, bucket)) {
        let message = format!("FlightGear looks for this tile in {}", bucket.folder().display());
        found.push(Finding::new("misplaced", path, centre, message));
    }
    found
}

fn is_outside(place: LonLat, bucket: Bucket) -> bool {
    let (bounds, centre) = (bucket.bounds(), bucket.centre());
    let across = (wrap_lon(place.lon, centre.lon) - centre.lon).abs() - (bounds.east - centre.lon);
    let up = (place.lat - centre.lat).abs() - (bounds.north - centre.lat);
    if across <= 0.0 && up <= 0.0 {
        return false;
    }
    let [east, north] = metres_per_degree(place.lat);
    (across * east).max(up * north) > MARGIN
}

/// Only folders that are named like `w123n37` are judged, so that tiles can be gathered anywhere else.
fn is_wrong_folder(folder: &Path, bucket: Bucket) -> bool {
    let right = bucket.folder();
    let levels = folder.iter().rev().zip(right.iter().rev());
    levels.take_while(|(name, _)| is_named_after_a_place(name.as_encoded_bytes())).any(|(name, right)| name != right)
}

fn is_named_after_a_place(name: &[u8]) -> bool {
    matches!(name, [b'e' | b'w', a, b, c, b'n' | b's', d, e] if [a, b, c, d, e].iter().all(|digit| digit.is_ascii_digit()))
}
