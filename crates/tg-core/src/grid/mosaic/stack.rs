//! The sources in and around one bucket, and how they lie over each other.

use std::ops::Range;

use super::steps::{self, FINE_ALLOWANCE, PIXEL_ALLOWANCE};
use crate::bucket::{Bounds, Bucket};
use crate::geodesy::lon_shift;
use crate::grid::weighted::WeightedGrid;
use crate::grid::{Axis, FineAxis, FineGrid, Source, blend};

/// Pixels within about this factor of each other are equally fine.
const GRADE_RATIO: f64 = 1.7;

/// Tiles of one set may share this many rows or columns of pixels.
const SHARED_PIXELS: f64 = 2.5;

/// A source near the bucket.
pub(super) struct Member<'a> {
    /// In the mosaic.
    index: usize,
    source: &'a dyn Source,
    /// The least and greatest longitude, then latitude, in arc-seconds. They are on the bucket's side of 180.
    extent: [[f64; 2]; 2],
    pixel: [f64; 2],
    /// Whether it reaches past the border, as far as its own next samples.
    is_inside: bool,
}

impl<'a> Member<'a> {
    pub(super) fn new(index: usize, source: &'a dyn Source, bucket: Bucket, is_inside: bool) -> Self {
        let (Bounds { west, south, east, north }, centre) = (source.bounds(), bucket.centre());
        // A source that goes round the world meets the bucket from both sides.
        let turn = lon_shift(west.midpoint(east), centre.lon);
        let lons =
            if east - west > 340.0 { [centre.lon - 180.0, centre.lon + 180.0] } else { [west + turn, east + turn] };
        let extent = [lons, [south, north]].map(|ends| ends.map(|degrees| degrees * 3600.0));
        Self { index, source, extent, pixel: source.pixel(centre.lat), is_inside }
    }

    /// Lower for finer data. Rows decide, since many sets widen their columns towards the poles.
    fn grade(&self) -> i32 {
        (libm::log(self.pixel[1]) / libm::log(GRADE_RATIO)).round() as i32
    }

    fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| {
            let ([low, high], [other_low, other_high]) = (self.extent[axis], other.extent[axis]);
            high.min(other_high) - low.max(other_low) > SHARED_PIXELS * self.pixel[axis].min(other.pixel[axis])
        })
    }

    /// Whether it lies within `other`, and is at most half as large.
    fn is_patch_on(&self, other: &Self) -> bool {
        let area = |[[west, east], [south, north]]: [[f64; 2]; 2]| (east - west) * (north - south);
        let is_within = |axis: usize| {
            let ([low, high], [other_low, other_high]) = (self.extent[axis], other.extent[axis]);
            low > other_low - self.pixel[axis] && high < other_high + self.pixel[axis]
        };
        (0..2).all(is_within) && 2.0 * area(self.extent) <= area(other.extent)
    }
}

/// From the bottom up.
pub(super) struct Stack<'a> {
    bucket: Bucket,
    members: Vec<Member<'a>>,
}

impl<'a> Stack<'a> {
    pub(super) fn new(bucket: Bucket, members: Vec<Member<'a>>) -> Self {
        Self { bucket, members }
    }

    /// Lifts finer sources over coarser ones. A patch stays over the source that it was put on.
    pub(super) fn put_finest_on_top(&mut self) {
        let mut graded: Vec<(i32, Member)> = Vec::new();
        for member in self.members.drain(..) {
            let patched = graded.iter().filter(|(_, beneath)| member.is_patch_on(beneath)).map(|&(grade, _)| grade);
            graded.push((patched.fold(member.grade(), i32::min), member));
        }
        graded.sort_by_key(|&(grade, _)| -grade);
        self.members.extend(graded.into_iter().map(|(_, member)| member));
    }

    /// Those that set the steps: the ones inside the bucket, or if there are none, the ones around it.
    fn deciding(&self) -> impl Iterator<Item = &Member<'a>> {
        let has_inside = self.members.iter().any(|member| member.is_inside);
        self.members.iter().filter(move |member| member.is_inside || !has_inside)
    }

    /// The finest pixel on each axis, unless there is no source.
    pub(super) fn pixel(&self) -> Option<[f64; 2]> {
        self.deciding().map(|member| member.pixel).reduce(finer)
    }

    /// Whether the bucket has both finer and coarser sources.
    pub(super) fn is_mixed(&self) -> bool {
        self.deciding().map(Member::grade).min() != self.deciding().map(Member::grade).max()
    }

    /// Whether a grid with these `axes` holds the sources exactly, as it does SRTM tiles.
    pub(super) fn fits(&self, axes: [Axis; 2]) -> bool {
        let fits = |Member { source, pixel, .. }: &Member| {
            let has_step = |axis: usize| (pixel[axis] / f64::from(axes[axis].step) - 1.0).abs() < PIXEL_ALLOWANCE - 1.0;
            source.is_aligned() && source.has_whole_metres() && (0..2).all(has_step)
        };
        self.members.iter().all(fits) && self.layers().len() <= 1
    }

    /// Whether the sources are tiles of one set, with pixels of an arc-second or more.
    pub(super) fn is_one_coarse_set(&self) -> bool {
        self.members.iter().flat_map(|member| member.pixel).all(|pixel| pixel >= FINE_ALLOWANCE)
            && self.layers().len() <= 1
    }

    /// From the top down, the runs of sources that are tiles of one set: equally fine, and side by side.
    fn layers(&self) -> Vec<Vec<&Member<'a>>> {
        let mut layers: Vec<Vec<&Member>> = Vec::new();
        for member in self.members.iter().rev() {
            let is_beside = |other: &&Member| other.grade() == member.grade() && !other.overlaps(member);
            match layers.last_mut().filter(|layer| layer.iter().all(is_beside)) {
                Some(layer) => layer.push(member),
                None => layers.push(vec![member]),
            }
        }
        layers
    }

    fn fine_axes(&self) -> [FineAxis; 2] {
        let steps_of = |member: &Member| steps::fine_steps(self.bucket, member.source);
        let own = self.deciding().map(steps_of).reduce(finer).unwrap_or([1.0; 2]);
        // Much finer data next door is blended into this bucket, which then needs the samples to show that.
        let around = self.members.iter().map(steps_of).fold(own, finer).map(|step| step.max(1.0));
        steps::fine_axes(
            self.bucket,
            [0, 1].map(|axis| if own[axis] > 1.9 * around[axis] { around[axis] } else { own[axis] }),
        )
    }

    /// The fine grid, and the same heights averaged onto `coarse`. `resample` adds the source with an index to a grid.
    pub(super) fn resampled(
        &self,
        coarse: Option<[Axis; 2]>,
        resample: impl Fn(usize, &mut WeightedGrid),
    ) -> (FineGrid, Option<FineGrid>) {
        let (axes, layers) = (self.fine_axes(), self.layers());
        // Both blending and averaging look beyond the border, so that the next bucket finds the same heights on it.
        let for_average =
            |axis: usize| coarse.map_or(0.0, |coarse| f64::from(coarse[axis].step) / axes[axis].step / 2.0);
        let for_blend = if layers.len() > 1 { blend::rings(axes) + blend::LEAST_OVERLAP } else { 0 };
        let margins = [0, 1].map(|axis| for_blend + for_average(axis) as usize);
        let mut whole = WeightedGrid::void([0, 1].map(|axis| axes[axis].widened(margins[axis])));
        for (depth, layer) in layers.iter().enumerate() {
            let window = window(layer, whole.axes);
            if depth == 0 {
                layer.iter().for_each(|member| resample(member.index, &mut whole));
            } else if !whole.is_full(&window) {
                let mut lower = WeightedGrid::void([0, 1].map(|axis| whole.axes[axis].part(&window[axis])));
                layer.iter().for_each(|member| resample(member.index, &mut lower));
                blend::underlay(&mut whole, lower, window.map(|samples| samples.start));
            }
        }
        let whole = whole.finish();
        let averaged = coarse.map(|coarse| WeightedGrid::resampled(&whole, coarse.map(FineAxis::from)).finish());
        let fine = whole.part([0, 1].map(|axis| margins[axis]..margins[axis] + axes[axis].count));
        (FineGrid { axes, ..fine }, averaged)
    }
}

fn finer(one: [f64; 2], other: [f64; 2]) -> [f64; 2] {
    [one[0].min(other[0]), one[1].min(other[1])]
}

/// The columns and rows that the sources of a layer can reach.
fn window(layer: &[&Member], axes: [FineAxis; 2]) -> [Range<usize>; 2] {
    [0, 1].map(|axis| {
        let margin = |member: &Member| member.pixel[axis].max(axes[axis].step);
        let low = layer.iter().map(|member| member.extent[axis][0] - margin(member)).fold(f64::INFINITY, f64::min);
        let high = layer.iter().map(|member| member.extent[axis][1] + margin(member)).fold(f64::NEG_INFINITY, f64::max);
        axes[axis].between(low, high)
    })
}
