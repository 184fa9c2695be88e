//! The banks around airports: how they change the ground, and the vertices that the mesh needs to show them.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::lattice::{Point, wrap_x};
use tg_mesh::Outline;
use tg_mesh::bank::{self, BLOCK_CELLS, Banks, TOLERANCE};

use crate::area::Owner;
use crate::geometry::{Offset, Perimeter, Scale, lerp, point_between};

/// About the metres between the closest height nodes.
const NODE_SPACING: f64 = 20.0;

/// Metres that a node near an airport keeps from edges. An edge may miss the ground by [`TOLERANCE`], and a closer node
/// would make a wall of that.
const EDGE_CLEARANCE: f64 = 5.0;

/// Metres between the places where an edge near an airport is compared with the ground.
const PROBE_SPACING: f64 = 8.0;

/// The banks that reach one tile.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TileBanks {
    /// In metres from the tile's south-west corner.
    banks: Banks,
    map: FlatMap,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct FlatMap {
    origin: [i64; 2],
    metres_per_step: [f64; 2],
}

impl FlatMap {
    fn metres(self, point: Point) -> [f64; 2] {
        let ([x, y], [east, north]) = (self.origin, self.metres_per_step);
        [(wrap_x(point.x, x) - x) as f64 * east, (point.y - y) as f64 * north]
    }
}

impl TileBanks {
    pub(crate) fn read(bucket: Bucket, paths: &[PathBuf]) -> Result<Self, FileError> {
        let rings = paths.iter().map(|path| bank::file::read(path)).collect::<Result<Vec<_>, _>>()?.concat();
        let ([low, _], Offset(east, north)) =
            (bucket.corners(), Scale::of(bucket).offset(Point::default(), Point::new(1, 1)));
        let map = FlatMap { origin: [low.x, low.y], metres_per_step: [east, north] };
        Ok(Self { banks: Banks::new(&rings, |point| map.metres(point)), map })
    }

    /// The height of the ground where the elevation data has `terrain`.
    pub(crate) fn height(&self, point: Point, terrain: f64) -> f64 {
        if self.banks.is_empty() { terrain } else { self.banks.height(self.map.metres(point), terrain) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.banks.is_empty()
    }

    /// Whether the box with these two corners may touch the banks or their surroundings.
    pub(crate) fn is_near(&self, one: Point, other: Point) -> bool {
        self.banks.is_near(self.map.metres(one), self.map.metres(other))
    }

    /// The ring, with points added where its edges leave the `ground` near an airport. Two rings split a shared edge alike.
    pub(crate) fn drape(&self, ring: Vec<Point>, perimeter: &Perimeter, ground: &impl Fn(Point) -> f64) -> Vec<Point> {
        if self.banks.is_empty() {
            return ring;
        }
        let (mut draped, scale) = (Vec::with_capacity(ring.len()), perimeter.scale());
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            draped.push(from);
            if self.probe_count(from, to, scale).is_some() && !perimeter.has_on_one_side(from, to) {
                let first = draped.len();
                self.split([from.min(to), from.max(to)].map(|end| (end, ground(end))), scale, ground, &mut draped);
                if to < from {
                    draped[first..].reverse();
                }
            }
        }
        draped
    }

    /// `None` for an edge that is short, or far from any airport.
    fn probe_count(&self, from: Point, to: Point, scale: Scale) -> Option<u32> {
        Some((scale.distance(from, to) / PROBE_SPACING) as u32).filter(|&count| count >= 2 && self.is_near(from, to))
    }

    /// Adds the point of the edge that is furthest from the ground, and recurses into both parts. Each of the `ends` has
    /// its height.
    fn split(&self, ends: [(Point, f64); 2], scale: Scale, ground: &impl Fn(Point) -> f64, points: &mut Vec<Point>) {
        let [(from, start), (to, end)] = ends;
        let Some(count) = self.probe_count(from, to, scale) else { return };
        let errors = (1..count).map(|probe| f64::from(probe) / f64::from(count)).filter_map(|fraction| {
            let point = point_between(from, to, fraction);
            let height = self.is_near(point, point).then(|| ground(point))?;
            Some(((height - lerp(start, end, fraction)).abs(), (point, height)))
        });
        if let Some((_, worst)) =
            errors.filter(|&(error, _)| error > TOLERANCE).max_by(|one, other| one.0.total_cmp(&other.0))
        {
            self.split([ends[0], worst], scale, ground, points);
            points.push(worst.0);
            self.split([worst, ends[1]], scale, ground, points);
        }
    }

    /// The `fitted` points and the nodes of the banks, less those near an airport that crowd an edge of `outline`.
    pub(crate) fn nodes(
        &self,
        mut fitted: Vec<Point>,
        outline: &Outline<Owner>,
        perimeter: &Perimeter,
        terrain: impl Fn(Point) -> f64,
    ) -> Vec<Point> {
        if self.banks.is_empty() {
            return fitted;
        }
        if fitted.is_empty() {
            // Land gets the coarse lattice only while it has no other nodes.
            fitted.extend(perimeter.lattice());
        }
        fitted.extend(self.own_nodes(perimeter, terrain));
        let crowding = self.crowding(&fitted, outline, perimeter.scale());
        fitted.retain(|node| !crowding.contains(node));
        fitted
    }

    /// They lie on a lattice that has the tile's sides among its lines.
    fn own_nodes(&self, perimeter: &Perimeter, terrain: impl Fn(Point) -> f64) -> Vec<Point> {
        let [low, high] = perimeter.bucket.corners();
        let size = self.map.metres(high);
        let counts = size.map(|metres| (metres / NODE_SPACING / BLOCK_CELLS as f64) as i64 + 1);
        let block_of = |at: [f64; 2]| [0, 1].map(|axis| (at[axis] / size[axis] * counts[axis] as f64).floor() as i64);
        let mut blocks = BTreeSet::new();
        for [first, last] in self.banks.boxes().map(|corners| corners.map(block_of)) {
            let span = |axis: usize| first[axis].max(0)..=last[axis].min(counts[axis] - 1);
            blocks.extend(span(0).flat_map(|x| span(1).map(move |y| [x, y])));
        }
        let point = |[column, row]: [i64; 2]| {
            let [columns, rows] = counts.map(|blocks| blocks * BLOCK_CELLS);
            Point::new(low.x + (high.x - low.x) * column / columns, low.y + (high.y - low.y) * row / rows)
        };
        let Ok(nodes) = bank::nodes(blocks, |on_lattice| {
            let (at, plain) = (point(on_lattice), terrain(point(on_lattice)));
            Ok::<_, Infallible>([self.height(at, plain), plain])
        });
        nodes.into_iter().map(point).collect()
    }

    /// The nodes near an airport that lie within [`EDGE_CLEARANCE`] of a border between two areas.
    fn crowding(&self, nodes: &[Point], outline: &Outline<Owner>, scale: Scale) -> BTreeSet<Point> {
        let cell_of = |point: Point| self.map.metres(point).map(|metres| (metres / NODE_SPACING).floor() as i64);
        let mut cells = FxHashMap::<[i64; 2], Vec<Point>>::default();
        for &node in nodes.iter().filter(|&&node| self.is_near(node, node)) {
            cells.entry(cell_of(node)).or_default().push(node);
        }
        let inner = outline.edges().iter().filter(|edge| edge.left.is_some() && edge.right.is_some());
        let ends = inner.map(|edge| edge.ends.map(|end| outline.points()[end as usize]));
        let mut crowding = BTreeSet::new();
        for [from, to] in ends.filter(|&[from, to]| self.is_near(from, to)) {
            let count = (scale.distance(from, to) / NODE_SPACING) as u32 + 1;
            let passed = (0..=count).map(|step| cell_of(point_between(from, to, f64::from(step) / f64::from(count))));
            let around =
                passed.flat_map(|[x, y]| (x - 1..=x + 1).flat_map(move |x| (y - 1..=y + 1).map(move |y| [x, y])));
            crowding.extend(around.filter_map(|cell| cells.get(&cell)).flatten().filter(|&&node| {
                let foot = point_between(from, to, scale.beside([from, to], node).0.clamp(0.0, 1.0));
                scale.distance(foot, node) < EDGE_CLEARANCE
            }));
        }
        crowding
    }
}
