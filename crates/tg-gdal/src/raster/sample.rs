//! Taking the nearest pixel, or the mean of the pixels around it, for each sample of a grid.
//!
//! The grid is halved until bilinear interpolation between a block's corners gives its positions in the raster, and it
//! needs few enough pixels to read at once. So few points are projected, and memory is small however fine the raster.

use std::array;
use std::ops::Range;

use gdal::Dataset;
use gdal::spatial_ref::CoordTransform;
use tg_core::grid::{FineAxis, Grid, Pixels, VOID, WeightedGrid};

use super::band::Band;
use super::error::RasterError;
use super::placement::Placement;
use super::window::Window;
use crate::messages::Messages;

/// The greatest error of an interpolated position, in pixels.
const MAX_POSITION_ERROR: f64 = 0.002;

/// A window of this many pixels stays in the processor's cache while it is read down its columns.
const MAX_PIXELS: usize = 1 << 17;

/// A block that the raster's edge crosses is halved down to this many samples, as is one that cannot be projected.
const MAX_SAMPLES_AT_EDGE: usize = 1 << 12;

/// The bits of fraction in a fixed-point position, which spares a conversion for each sample.
const FRACTION: u32 = 30;

/// A bound on the rounding error that a fixed-point position gathers along a column, in pixels.
const DRIFT: f64 = 1e-5;

/// Some columns and rows of a grid.
type Block = [Range<usize>; 2];

/// A column and a row of the raster, with fractions. Not finite outside the projection's domain.
type Position = [f64; 2];

/// The positions of a block's western and eastern corners, each from the south.
type Corners = [[Position; 2]; 2];

/// A block that can be read at once.
struct Piece {
    block: Block,
    corners: Corners,
    window: Window,
    /// Whether the raster's edge cuts the window short.
    is_cut: bool,
    /// The columns and rows of pixels that a sample stands for.
    footprint: [f64; 2],
}

/// The samples to take.
#[derive(Clone, Copy)]
struct Target {
    axes: [FineAxis; 2],
    takes_means: bool,
}

type Visit<'a> = dyn FnMut(Piece) -> Result<(), RasterError> + 'a;

pub(super) struct Sampler<'a> {
    pub(super) dataset: &'a Dataset,
    pub(super) band: &'a Band,
    pub(super) placement: &'a Placement,
    pub(super) projection: Option<&'a CoordTransform>,
    pub(super) messages: &'a Messages,
    /// Added to each longitude in the raster's system.
    pub(super) turn: f64,
}

impl Sampler<'_> {
    /// Gives each void the nearest pixel's height.
    pub(super) fn fill(&self, grid: &mut Grid) -> Result<(), RasterError> {
        let axes = [grid.columns(), grid.rows()].map(FineAxis::from);
        self.split(Target { axes, takes_means: false }, axes.map(|axis| 0..axis.count()), &mut |piece| {
            let [mut columns, rows] = piece.block.clone();
            let has_voids = columns.any(|column| grid.column_mut(column)[rows.clone()].contains(&VOID));
            if has_voids { self.copy(grid, piece) } else { Ok(()) }
        })
    }

    /// Completes each sample with the mean height of its footprint.
    pub(super) fn resample(&self, grid: &mut WeightedGrid) -> Result<(), RasterError> {
        let axes = grid.axes();
        self.split(Target { axes, takes_means: true }, axes.map(|axis| 0..axis.count()), &mut |piece| {
            let Piece { block, corners, window, footprint, .. } = piece;
            let heights = self.undamaged(self.band.read_metres(self.dataset, window))?;
            let pixels = Pixels::new(&heights, window.size[0], footprint);
            let origin = window.corner.map(|corner| corner as f64 + self.placement.tolerance());
            let corners = corners.map(|side| side.map(|position| [0, 1].map(|axis| position[axis] - origin[axis])));
            let [per_column, per_row] = block.clone().map(|range| 1.0 / (range.len() - 1).max(1) as f64);
            for (index, column) in block[0].clone().enumerate() {
                let [south, north] = [0, 1].map(|up| lerp(corners[0][up], corners[1][up], index as f64 * per_column));
                for (row, sample) in grid.column_mut(column)[block[1].clone()].iter_mut().enumerate() {
                    if !sample.is_full() {
                        sample.complete_with(pixels.mean(lerp(south, north, row as f64 * per_row)));
                    }
                }
            }
            Ok(())
        })
    }

    /// Visits the pieces of `block` that lie on the raster.
    fn split(&self, target: Target, block: Block, visit: &mut Visit) -> Result<(), RasterError> {
        let samples = block[0].len() * block[1].len();
        let probes = self.probe(target.axes, &block);
        if !probes.as_flattened().as_flattened().iter().all(|value| value.is_finite()) {
            let is_off_map = probes.as_flattened().iter().all(|position| !position[0].is_finite());
            let is_done = samples == 1 || (is_off_map && samples <= MAX_SAMPLES_AT_EDGE);
            return if is_done { Ok(()) } else { self.split_in_two(target, block, visit) };
        }
        let corners = [0, 2].map(|across| [probes[across][0], probes[across][2]]);
        let position_error = position_error(&probes, corners);
        let footprint = if target.takes_means { self.footprint(target.axes, &block) } else { [0.0; 2] };
        let margins = footprint.map(|pixels| pixels / 2.0 + 2.0 * position_error + DRIFT);
        let margins = margins.map(|pixels| pixels + if target.takes_means { self.placement.tolerance() } else { 0.0 });
        let Some((window, is_cut)) = self.window(corners, margins) else { return Ok(()) };
        let is_large = window.size[0] * window.size[1] > MAX_PIXELS || (is_cut && samples > MAX_SAMPLES_AT_EDGE);
        if samples > 1 && (is_large || position_error > MAX_POSITION_ERROR) {
            return self.split_in_two(target, block, visit);
        }
        visit(Piece { block, corners, window, is_cut, footprint })
    }

    fn split_in_two(&self, target: Target, block: Block, visit: &mut Visit) -> Result<(), RasterError> {
        let axis = usize::from(block[1].len() >= block[0].len());
        let (mut low, mut high) = (block.clone(), block);
        low[axis].end = low[axis].start.midpoint(low[axis].end);
        high[axis].start = low[axis].end;
        // North first, as rasters are stored.
        self.split(target, high, visit)?;
        self.split(target, low, visit)
    }

    /// The columns and rows of pixels between the samples at the block's first corner, and at least one of each.
    fn footprint(&self, axes: [FineAxis; 2], block: &Block) -> [f64; 2] {
        let [[first, _, north], _, [east, ..]] =
            self.probe(axes, &block.clone().map(|range| range.start..range.start + 2));
        let pixels =
            [0, 1].map(|axis| ((east[axis] - first[axis]).powi(2) + (north[axis] - first[axis]).powi(2)).sqrt());
        // The next sample may lie beyond the projection's domain, or across its seam.
        [0, 1]
            .map(|axis| if pixels[axis] < self.placement.size[axis] as f64 * 0.9 { pixels[axis].max(1.0) } else { 1.0 })
    }

    fn undamaged<Heights>(&self, read: gdal::errors::Result<Heights>) -> Result<Heights, RasterError> {
        self.messages.checked(read).map_err(|fault| RasterError::Damaged(fault.to_string()))
    }

    /// The exact positions of the block's corners, the middles of its sides and its centre, by column.
    fn probe(&self, axes: [FineAxis; 2], block: &Block) -> [[Position; 3]; 3] {
        let [lons, lats] = [(axes[0], &block[0]), (axes[1], &block[1])].map(|(axis, range)| {
            let (first, last) = (axis.degrees(range.start), axis.degrees(range.end - 1));
            [first, first.midpoint(last), last]
        });
        let (mut xs, mut ys): ([f64; 9], [f64; 9]) =
            (array::from_fn(|at| lons[at / 3]), array::from_fn(|at| lats[at % 3]));
        if let Some(projection) = self.projection {
            // Points that fail become infinite, and the others are still right.
            let _ = projection.transform_coords(&mut xs, &mut ys, &mut []);
            let _ = self.messages.check();
        }
        let position = |at: usize| {
            self.placement.position(xs[at] + self.turn, ys[at]).map(|value| value + self.placement.tolerance())
        };
        array::from_fn(|across| array::from_fn(|up| position(3 * across + up)))
    }

    /// The pixels within `margins` of a block, and whether the raster's edge cuts them short.
    fn window(&self, corners: Corners, margins: [f64; 2]) -> Option<(Window, bool)> {
        let (mut window, mut is_cut) = (Window { corner: [0; 2], size: [0; 2] }, false);
        for (axis, pixels) in self.placement.size.into_iter().enumerate() {
            let values = corners.as_flattened().iter().map(|position| position[axis]);
            let (low, high) =
                (values.clone().reduce(f64::min)? - margins[axis], values.reduce(f64::max)? + margins[axis]);
            if high < 0.0 || low > self.edge(axis) {
                return None;
            }
            is_cut |= low < 0.0 || high >= pixels as f64;
            let [first, last] = [low, high].map(|value| (value as usize).min(pixels - 1));
            (window.corner[axis], window.size[axis]) = (first, last - first + 1);
        }
        Some((window, is_cut))
    }

    /// The greatest position that is inside the raster.
    fn edge(&self, axis: usize) -> f64 {
        self.placement.size[axis] as f64 + 2.0 * self.placement.tolerance()
    }

    fn copy(&self, grid: &mut Grid, piece: Piece) -> Result<(), RasterError> {
        let Piece { ref block, corners, window, is_cut, .. } = piece;
        let heights = self.undamaged(self.band.read(self.dataset, window))?;
        let Window { corner: [left, top], size: [width, height] } = window;
        let whole = |at: i64| (at >> FRACTION) as usize;
        if is_cut {
            let [right, bottom] = [0, 1].map(|axis| 0..=fixed(self.edge(axis)));
            walk(grid, block, corners, |x, y| {
                let at = || (whole(y) - top).min(height - 1) * width + (whole(x) - left).min(width - 1);
                if right.contains(&x) && bottom.contains(&y) { heights[at()] } else { VOID }
            });
        } else {
            let start = top * width + left;
            walk(grid, block, corners, |x, y| heights[whole(y) * width + whole(x) - start]);
        }
        Ok(())
    }
}

/// Gives each void of a block the `height` at its position, in fixed-point numbers.
fn walk(grid: &mut Grid, block: &Block, corners: Corners, height: impl Fn(i64, i64) -> i16) {
    let [per_column, per_row] = block.clone().map(|range| 1.0 / (range.len() - 1).max(1) as f64);
    for (index, column) in block[0].clone().enumerate() {
        let [south, north] = [0, 1].map(|up| lerp(corners[0][up], corners[1][up], index as f64 * per_column));
        let [mut x, mut y] = south.map(fixed);
        let step = [0, 1].map(|axis| fixed((north[axis] - south[axis]) * per_row));
        for sample in &mut grid.column_mut(column)[block[1].clone()] {
            if *sample == VOID {
                *sample = height(x, y);
            }
            (x, y) = (x.wrapping_add(step[0]), y.wrapping_add(step[1]));
        }
    }
}

fn fixed(pixels: f64) -> i64 {
    (pixels * (1_i64 << FRACTION) as f64) as i64
}

fn lerp(from: Position, to: Position, part: f64) -> Position {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * part)
}

/// How many pixels the probes lie, at most, from their interpolated positions.
fn position_error(probes: &[[Position; 3]; 3], corners: Corners) -> f64 {
    let distance = |at: usize| {
        let [south, north] = [0, 1].map(|up| lerp(corners[0][up], corners[1][up], (at / 3) as f64 / 2.0));
        let (interpolated, exact) = (lerp(south, north, (at % 3) as f64 / 2.0), probes[at / 3][at % 3]);
        (interpolated[0] - exact[0]).abs().max((interpolated[1] - exact[1]).abs())
    };
    (0..9).map(distance).fold(0.0, f64::max)
}
