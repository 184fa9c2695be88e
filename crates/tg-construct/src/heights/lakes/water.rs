//! A stretch of standing water in one tile, and whether it stands at all.

use tg_core::lattice::Point;
use tg_mesh::Mesh;

use crate::area::Owner;
use crate::geometry::{Offset, Scale};
use crate::heights::elevation::Elevation;
use crate::heights::survey::{Basin, Sounding, Spread};
use crate::input::Class;

/// A river is at most this many metres wide, at least this many long, and at least this many times as long as wide.
const MAX_RIVER_WIDTH: f64 = 800.0;
const MIN_RIVER_LENGTH: f64 = 400.0;
const MIN_RIVER_WIDTHS: f64 = 8.0;

/// Metres by which the ground under one quarter of a river lies above the shore of another.
const MIN_FALL: f64 = 4.0;

#[derive(Default)]
pub(super) struct Water {
    pub(super) triangles: Vec<usize>,
    floor: Vec<Sounding>,
    shore: Vec<Sounding>,
    /// `None` if the tile has no grid.
    pub(super) basin: Option<Basin>,
}

impl Water {
    pub(super) fn new(triangles: Vec<usize>, mesh: &Mesh<Owner>, elevation: &Elevation, scale: Scale) -> Self {
        let (mut floor, mut shore) = (Vec::new(), Vec::new());
        for &triangle in triangles.iter().filter(|_| elevation.grid().is_some()) {
            floor.extend(Sounding::within(mesh.corners(triangle), elevation, scale));
            for side in 0..3 {
                let beyond = mesh.neighbour(triangle, side).and_then(|next| mesh.owners[next]);
                if beyond.is_some_and(|area| area.lake.is_none() && area.class != Class::Sea) {
                    let ends = mesh.side(triangle, side).map(|end| mesh.points[end as usize]);
                    shore.extend(Sounding::along(ends, elevation, scale));
                }
            }
        }
        Self { basin: Basin::new(&floor, &shore), triangles, floor, shore }
    }

    pub(super) fn joined(mut parts: Vec<Self>) -> Self {
        let mut whole = parts.pop().unwrap_or_default();
        if !parts.is_empty() {
            for part in parts {
                whole.triangles.extend(part.triangles);
                whole.floor.extend(part.floor);
                whole.shore.extend(part.shore);
            }
            whole.basin = Basin::new(&whole.floor, &whole.shore);
        }
        whole
    }

    /// Whether it is a river that was mapped as plain water. No lake has its bed above its shore.
    pub(super) fn falls(&self, scale: Scale) -> bool {
        if !self.basin.is_some_and(|basin| is_river_shaped(&basin) && !basin.shows_surface()) {
            return false;
        }
        let span = |axis: fn(Point) -> i64| {
            let values = || self.floor.iter().map(|sounding| axis(sounding.point));
            values().max().unwrap_or(0) - values().min().unwrap_or(0)
        };
        let Offset(east, north) = scale.offset(Point::default(), Point::new(span(|at| at.x), span(|at| at.y)));
        let along = |sounding: &Sounding| if east > north { sounding.point.x } else { sounding.point.y };
        let mut floor = self.floor.clone();
        floor.sort_by_key(along);
        let (whole, mut sum) = (floor.iter().map(|sounding| sounding.weight).sum::<f64>(), 0.0);
        let mut ends = [i64::MIN, i64::MIN, i64::MIN, i64::MIN, i64::MAX];
        for sounding in &floor {
            ends[(1 + (4.0 * sum / whole) as usize).min(4)..4].fill(along(sounding) + 1);
            sum += sounding.weight;
        }
        let quarters = |soundings: &[Sounding], share: f64| -> Vec<f64> {
            let quarter =
                |ends: &[i64]| Spread::of(soundings.iter().filter(|at| (ends[0]..ends[1]).contains(&along(at))));
            ends.windows(2).filter_map(quarter).map(|spread| spread.at(share)).collect()
        };
        let (beds, shores) = (quarters(&floor, 0.1), quarters(&self.shore, 0.25));
        beds.iter().any(|bed| shores.iter().any(|shore| bed - shore > MIN_FALL))
    }
}

pub(super) fn is_river_shaped(basin: &Basin) -> bool {
    let length = basin.shore_length() / 2.0;
    length >= MIN_RIVER_LENGTH && basin.area() / length <= MAX_RIVER_WIDTH.min(length / MIN_RIVER_WIDTHS)
}
