//! Line features: roads, railways and rivers, which FlightGear lays over the ground.

mod convex;
mod line;
pub(crate) mod list;
mod shown;
mod strip;

use std::collections::BTreeMap;

use geo::{Coord, LineString, Simplify, Vector2DOps};
pub use line::Line;
use rayon::prelude::*;
use tg_construct::Ground;
use tg_core::geodesy::LonLat;
use tg_core::{FileError, polygon};

use self::shown::Shown;
pub(crate) use self::strip::Strip;
use crate::cell::FINEST_TILES;
use crate::table::ClassTable;

/// Degrees, about 20 cm, by which a line may be straightened. Each point costs the simulator a pass over its tile.
const STRAIGHTENING: f64 = 2e-6;

/// The segments of lines among the polygons of a tile, in the order of its files.
pub(crate) fn strips<'a>(ground: &Ground, table: &'a ClassTable) -> Result<Vec<Strip<'a>>, FileError> {
    let mut strips: Vec<Strip> = Vec::new();
    if ground.areas.iter().any(|(area_type, _)| table.line_material(area_type).is_some()) {
        for polygons in ground.polygon_files.par_iter().map(|path| polygon::read(path)).collect::<Vec<_>>() {
            let first = strips.len();
            for polygon in polygons? {
                let Some(material) = table.line_material(&polygon.area_type) else { continue };
                let is_river = table.class(&polygon.area_type).is_some_and(|class| class.is_water());
                strips.extend(Strip::of(&polygon, material, is_river, strips[first..].last()));
            }
        }
    }
    Ok(strips)
}

/// Joins the parts of `strips` that the 2.0 tile shows into lines. So none crosses an airport, or land that a later
/// source has covered. A river is left out where the ground `is_water` anyway.
pub(crate) fn join(
    strips: &[Strip],
    ground: &Ground,
    table: &ClassTable,
    is_water: impl Fn(Coord) -> bool,
) -> Vec<Line> {
    let shown = Shown::new(ground, |area_type| table.line_material(area_type).is_some());
    let mut paths: BTreeMap<(&str, u32), Vec<Vec<Coord>>> = BTreeMap::new();
    for strip in strips {
        let paths = paths.entry((strip.material, strip.decimetres())).or_default();
        for [from, to] in strip.axis.into_iter().flat_map(|axis| shown.parts(axis)) {
            if !(strip.is_river && is_water((from + to) / 2.0)) {
                extend(paths, [from, to], |one, other| strip.to_metres(one - other).magnitude() < strip.width / 2.0);
            }
        }
    }
    let mut lines = Vec::new();
    for ((material, decimetres), paths) in paths {
        let paths = paths.into_iter().map(|path| LineString(path).simplify(STRAIGHTENING).0);
        lines.extend(paths.flat_map(|path| by_tile(&path)).map(|places| Line {
            material: material.to_owned(),
            width: f64::from(decimetres) / 10.0,
            places,
        }));
    }
    lines
}

/// Adds a segment, whose direction is not known, to the last path if it goes on from there.
fn extend(paths: &mut Vec<Vec<Coord>>, segment: [Coord; 2], meet: impl Fn(Coord, Coord) -> bool) {
    let Some(path) = paths.last_mut() else { return paths.push(segment.into()) };
    let from_end = |end: Coord| {
        let [one, other] = segment.map(|point| (point - end).magnitude_squared());
        if one <= other { (one, segment) } else { (other, [segment[1], segment[0]]) }
    };
    if path.len() == 2 && from_end(path[0]).0 < from_end(path[1]).0 {
        path.reverse();
    }
    let end = path[path.len() - 1];
    match from_end(end) {
        (_, [near, far]) if meet(near, end) => path.push(far),
        _ => paths.push(segment.into()),
    }
}

/// Ends the path at each first point in another tile. FlightGear would join the places where it leaves and comes back.
fn by_tile(path: &[Coord]) -> Vec<Vec<LonLat>> {
    let tile = |point: Coord| [point.x, point.y].map(|degrees| (degrees * FINEST_TILES as f64).floor());
    let (mut parts, mut start) = (Vec::new(), 0);
    for end in 1..path.len() {
        if end == path.len() - 1 || tile(path[end]) != tile(path[end - 1]) {
            parts.push(path[start..=end].iter().map(|point| LonLat::new(point.x, point.y)).collect());
            start = end;
        }
    }
    parts
}
