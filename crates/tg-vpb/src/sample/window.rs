//! The samples of a cell that lie in one bucket.

use std::ops::Range;

use tg_construct::Ground;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::lattice::{Point, UNITS_PER_DEGREE};

use crate::cell::{Cell, FINEST, FINEST_TILES, TileId};
use crate::raster::Raster;
use crate::scan::{Corner, Span};

/// The finest tiles that a bucket and a cell share.
pub(super) struct Window {
    /// The south-west corner of the cell.
    origin: Point,
    pub(super) first: TileId,
    /// Their X and Y.
    tiles: [Range<usize>; 2],
}

/// Evenly spaced samples in a window, numbered from the cell's corner.
pub(super) struct SampleGrid {
    origin: Point,
    per_degree: f64,
    /// Steps from the cell's sides to the first sample.
    inset: f64,
    /// Columns and rows.
    pub(super) ranges: [Range<usize>; 2],
}

impl Window {
    pub(super) fn new(cell: Cell, bucket: Bucket) -> Self {
        let (own, other) = (cell.bounds(), bucket.bounds());
        let tile = |degrees: f64| (degrees.clamp(0.0, 1.0) * FINEST_TILES as f64) as usize;
        let tiles = [
            tile(other.west - own.west)..tile(other.east - own.west),
            tile(other.south - own.south)..tile(other.north - own.south),
        ];
        let first = TileId { level: FINEST, x: tiles[0].start, y: tiles[1].start };
        Self { origin: Point::nearest(LonLat::new(own.west, own.south)), first, tiles }
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = TileId> {
        self.tiles[1].clone().flat_map(|y| self.tiles[0].clone().map(move |x| TileId { level: FINEST, x, y }))
    }

    /// The corners of `steps` squares along each tile's side.
    pub(super) fn vertices(&self, steps: usize) -> SampleGrid {
        let ranges = self.tiles.clone().map(|tiles| tiles.start * steps..tiles.end * steps + 1);
        SampleGrid { origin: self.origin, per_degree: (steps * FINEST_TILES) as f64, inset: 0.0, ranges }
    }

    /// The centres of those squares.
    pub(super) fn pixels(&self, steps: usize) -> SampleGrid {
        let vertices = self.vertices(steps);
        SampleGrid { inset: 0.5, ranges: vertices.ranges.clone().map(|range| range.start..range.end - 1), ..vertices }
    }
}

impl SampleGrid {
    pub(super) fn size(&self) -> [usize; 2] {
        self.ranges.clone().map(|range| range.len())
    }

    pub(super) fn corner(&self, point: Point, height: f64) -> Corner {
        // Dividing last keeps the sides of tiles exact.
        let steps = |units: i64| units as f64 * self.per_degree / UNITS_PER_DEGREE as f64 - self.inset;
        Corner { x: steps(point.x - self.origin.x), y: steps(point.y - self.origin.y), height }
    }

    pub(super) fn corners(&self, ground: &Ground) -> Vec<Corner> {
        ground.points.iter().zip(&ground.heights).map(|(&point, &height)| self.corner(point, height)).collect()
    }

    /// The column and row of a sample in a raster of the window, or of the nearest if it lies before that.
    pub(super) fn local(&self, sample: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|axis| sample[axis].saturating_sub(self.ranges[axis].start))
    }

    /// The values of a span in a raster of the window.
    #[inline]
    pub(super) fn part<'a, T: Copy>(&self, raster: &'a mut Raster<T>, span: &Span) -> &'a mut [T] {
        let [x, y] = self.local([span.columns.start, span.row]);
        &mut raster.row_mut(y)[x..x + span.columns.len()]
    }
}
