//! Land cover: from a raster of classes to polygons that share their borders.
//!
//! The raster is sampled on a [`CellGrid`] that spans the world and has a line on every side of a bucket. Each bucket
//! is then made on its own, from its cells and a fixed margin:
//!
//! 1. `sides` makes the cells on both sides of the bucket's border agree. No later step changes them.
//! 2. `sieve` merges specks, and keeps the area of each class.
//! 3. `trace` follows each border between two classes once, as an arc from junction to junction.
//! 4. `simplify` takes the stairs out of the arcs, and keeps areas and topology.
//! 5. `polygons` joins the arcs around the classes that a rule takes.

mod cells;
mod grid;
mod legend;
mod network;
mod polygons;
mod sides;
mod sieve;
mod simplify;
mod table;
mod trace;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use geo::{CoordsIter, Geometry};
use rayon::prelude::*;
use tg_core::FileError;
use tg_core::bucket::{Bounds, Bucket};

use self::cells::{BucketCells, ClassRuns};
pub use self::cells::{CoverClass, MAX_CLASS, NO_DATA};
pub use self::grid::{CellGrid, CellWindow, PixelSize};
pub use self::legend::Legend;
use self::network::Network;
use self::polygons::Outlines;
pub use self::table::{ClassTable, TableError};
use crate::feature::{Feature, Layer};
use crate::options::Options;
use crate::select::Selected;
use crate::source::Sink;

/// With fewer points than this, no polygon has more rings or points than a file may hold.
const POINTS_THAT_FIT: usize = 400_000;

/// Pixels that hold classes, in any projection and any number of files.
pub trait ClassRaster: Sync {
    /// The size of its finest pixels.
    fn pixel_size(&self) -> PixelSize;

    /// Boxes that hold all its pixels.
    fn bounds(&self) -> Vec<Bounds>;

    /// The class at the middle of each cell of `window`.
    fn sample(&self, window: &CellWindow) -> Result<Classes, FileError>;
}

/// The classes in a [`CellWindow`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Classes {
    /// All cells have this class.
    Uniform(CoverClass),
    /// Row by row from the north.
    Mixed(Vec<CoverClass>),
}

/// Hands `sink` the polygons that `table` makes of `raster`, using all threads.
pub fn read(raster: &dyn ClassRaster, table: &ClassTable, options: &Options, sink: &mut Sink) -> Result<(), FileError> {
    let grid = CellGrid::new(raster.pixel_size());
    let buckets = wanted_buckets(raster, options);
    let layer = Layer { name: "land cover".into(), number: 0 };
    let areas = Mutex::new(BTreeMap::<CoverClass, u64>::new());
    sink.in_parallel(|add| {
        buckets.into_iter().par_bridge().try_for_each(|bucket| {
            let window = grid.window(bucket, sides::MARGIN);
            let (outlines, found) = match raster.sample(&window)? {
                Classes::Uniform(NO_DATA) => return Ok(()),
                samples => outlines(bucket, &window, samples),
            };
            let mut areas = areas.lock().unwrap_or_else(PoisonError::into_inner);
            found.iter().for_each(|(&class, area)| *areas.entry(class).or_default() += area);
            drop(areas);
            for (rule, classes) in table.classes_by_rule(&outlines.classes()) {
                let shapes = Vec::from_iter(outlines.polygons(&classes).into_iter().map(Geometry::Polygon));
                let fits = shapes.iter().all(|shape| shape.coords_count() < POINTS_THAT_FIT);
                let feature = Feature::new(bucket.index().into(), Ok(shapes), Default::default());
                add(Selected { layer: layer.clone(), feature, rules: [rule].into() }, fits.then_some(bucket))?;
            }
            Ok(())
        })
    })?;
    let mut areas = areas.into_inner().unwrap_or_else(PoisonError::into_inner);
    areas.remove(&NO_DATA);
    table.unknown_classes(&areas).into_iter().for_each(|warning| sink.warn(warning));
    Ok(())
}

/// Row by row from the north, as rasters are stored.
fn wanted_buckets(raster: &dyn ClassRaster, options: &Options) -> Vec<Bucket> {
    let selected = options.selection.map(|selection| BTreeSet::from_iter(Bucket::covering(selection)));
    let is_wanted =
        |bucket: &Bucket| [&selected, &options.buckets].into_iter().flatten().all(|set| set.contains(bucket));
    let mut buckets = Vec::from_iter(raster.bounds().into_iter().flat_map(Bucket::covering).filter(is_wanted));
    buckets.sort_by_cached_key(|bucket| (-bucket.corners()[0].y, bucket.corners()[0].x));
    buckets.dedup();
    buckets
}

/// The outlines in a bucket, and the square metres of each class among its samples.
fn outlines(bucket: Bucket, window: &CellWindow, samples: Classes) -> (Outlines, BTreeMap<CoverClass, u64>) {
    let scale = window.grid.scale(bucket.centre().lat);
    let inner = window.size.map(|cells| cells - 2 * sides::MARGIN);
    let (cells, counts) = match samples {
        Classes::Uniform(class) => (BucketCells::single(class), BTreeMap::from([(class, inner[0] * inner[1])])),
        Classes::Mixed(classes) => {
            let mut cells = BucketCells::new(classes, inner, sides::MARGIN);
            sides::match_sides(&mut cells, window.grid);
            cells.close();
            let counts = sieve::sieve(&mut cells, &scale);
            (cells, counts)
        }
    };
    let runs = ClassRuns::of(&cells);
    let traced = trace::trace(&cells, &runs);
    let mut network = Network::new(&traced.arcs, cells.size, bucket, &scale);
    simplify::simplify(&mut network, &scale);
    let areas = counts.into_iter().map(|(class, count)| (class, (count as f64 * scale.cell_area()) as u64));
    (Outlines::new(traced, runs, &network), areas.collect())
}

#[cfg(test)]
mod tests;
