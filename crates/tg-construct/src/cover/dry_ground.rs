//! The ground above sea level, as the elevation data shows it.

use std::path::Path;

use geo::{LineString, Simplify};
use rustc_hash::FxHashMap;
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::grid::{Axis, Grid, is_void};
use tg_core::lattice::{Point, UNITS_PER_DEGREE};

use crate::heights::{Voids, sea};
use crate::input::{Inputs, Land};

/// An outline around fewer samples is a ship, or noise.
const MIN_OUTLINE_POINTS: usize = 8;

/// Cells by which an outline may move to lose its stairs.
const SMOOTHING: f64 = 0.6;

/// Whether a tile has anything to draw. One that has not is open sea.
pub(crate) fn has_terrain(inputs: &Inputs, land: Land) -> Result<bool, FileError> {
    Ok(!inputs.polygons.is_empty() || has_bare_terrain(inputs, land)?)
}

/// Whether it has, even without polygons.
pub(super) fn has_bare_terrain(inputs: &Inputs, land: Land) -> Result<bool, FileError> {
    Ok(match (land, &inputs.grid) {
        (Land::All, _) => true,
        // FlightGear would put its own sea at 0 there.
        (_, Some(path)) if Bucket::of_file(path).is_some_and(sea::is_caspian) && lies_under_caspian(path)? => true,
        (Land::Coast, Some(path)) => Grid::read(path)?.heights().iter().any(|&height| height > 0 && !is_void(height)),
        _ => false,
    })
}

fn lies_under_caspian(grid: &Path) -> Result<bool, FileError> {
    Ok(Grid::read(grid)?.heights().iter().all(|&height| f64::from(height) < sea::CASPIAN_LEVEL / 2.0))
}

/// The outlines of the ground above 0, to be read by the even-odd rule.
pub(super) fn outlines(bucket: Bucket, grid: &Grid) -> Vec<Vec<Point>> {
    let (columns, rows, heights) = (grid.columns().count as i32, grid.rows().count as i32, grid.heights());
    let are_voids_sea = Voids::of(grid).is_some_and(|voids| voids.are_sea);
    let is_dry = |column: i32, row: i32| {
        (0..columns).contains(&column) && (0..rows).contains(&row) && {
            let height = heights[(column * rows + row) as usize];
            if is_void(height) { !are_voids_sea } else { height > 0 }
        }
    };

    // Marching squares, in half cells, with the dry ground on the left.
    let mut onward: FxHashMap<[i32; 2], [i32; 2]> = FxHashMap::default();
    for (column, row) in (-1..columns).flat_map(|column| (-1..rows).map(move |row| (column, row))) {
        let dry = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[east, north]| is_dry(column + east, row + north));
        let middle = |side: usize| [2 * column + [1, 2, 1, 0][side % 4], 2 * row + [0, 1, 2, 1][side % 4]];
        for side in (0..4).filter(|&side| dry[side] && !dry[(side + 1) % 4]) {
            let end = (side + 1..side + 4).find(|&later| dry[(later + 1) % 4]);
            onward.extend(end.map(|end| (middle(side), middle(end))));
        }
    }
    let mut starts: Vec<[i32; 2]> = onward.keys().copied().collect();
    starts.sort_unstable();
    let rings = starts
        .into_iter()
        .map(|mut at| Vec::from_iter(std::iter::from_fn(|| onward.remove(&at).inspect(|&next| at = next))));
    let [low, high] = bucket.corners();
    let place = |[column, row]: [i32; 2]| {
        let degrees = |axis: Axis, half_cells: i32| match half_cells {
            ..=0 => -180.0,
            _ if half_cells >= 2 * (axis.count as i32 - 1) => 180.0,
            _ => axis.degrees(0) + f64::from(half_cells) * f64::from(axis.step) / 7200.0,
        };
        Point::nearest(LonLat::new(degrees(grid.columns(), column), degrees(grid.rows(), row))).clamped(low, high)
    };
    let tolerance = SMOOTHING * f64::from(grid.rows().step) / 3600.0 * UNITS_PER_DEGREE as f64;
    let is_on_border = |point: &Point| [low.x, high.x].contains(&point.x) || [low.y, high.y].contains(&point.y);
    let rings = rings.filter(|ring| ring.len() >= MIN_OUTLINE_POINTS);
    rings.map(|ring| smoothed(ring.into_iter().map(place).collect(), is_on_border, tolerance)).collect()
}

/// Where the ring meets or leaves the border it stays, so that it goes on in the next tile.
fn smoothed(mut ring: Vec<Point>, is_on_border: impl Fn(&Point) -> bool, tolerance: f64) -> Vec<Point> {
    ring.dedup();
    let first_on_border = ring.iter().position(&is_on_border).unwrap_or(0);
    ring.rotate_left(first_on_border);
    ring.push(ring[0]);
    let (mut kept, mut start) = (Vec::<Point>::new(), 0);
    for end in (1..ring.len()).filter(|&index| is_on_border(&ring[index]) || index == ring.len() - 1) {
        let stretch: LineString = ring[start..=end].iter().map(|point| (point.x as f64, point.y as f64)).collect();
        for point in
            stretch.simplify(tolerance).lines().map(|line| Point::new(line.start.x as i64, line.start.y as i64))
        {
            // The samples along a side need no vertices.
            if let [.., before, last] = kept[..]
                && is_on_border(&last)
                && ((before.x, last.x) == (point.x, point.x) || (before.y, last.y) == (point.y, point.y))
            {
                kept.pop();
            }
            kept.push(point);
        }
        start = end;
    }
    kept
}
