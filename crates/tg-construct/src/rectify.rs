//! Writing grids in which the samples near a cliff have the heights of their own side.

use std::path::Path;

use rayon::prelude::*;
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::grid::Ground;
use tg_core::lattice::Point;
use tg_core::report::Reporter;

use crate::heights::cliffs::{self, Cliffs};
use crate::input::Catalogue;

/// Writes `<index>.arr.rectified.gz` for each of `buckets` that has a grid under `folder`, and returns their number.
///
/// Voids are filled, and samples within `metres` of a line in the folder's `.cliffs` files are estimated again from the
/// ground further out. A damaged file is reported, and the grids that do not need it are still written.
pub fn rectify(folder: &Path, buckets: &[Bucket], metres: f64, reporter: &dyn Reporter) -> usize {
    let folders = [folder.to_owned()];
    let catalogue = Catalogue::new(&folders);
    // Never an earlier result, so that runs repeat.
    let chopped = |bucket: Bucket| Some((bucket, bucket.file(folder, "arr.gz"))).filter(|(_, path)| path.exists());
    let rectify_one = |bucket: Bucket, path: &Path| -> Result<bool, FileError> {
        let Some(ground) = Ground::read(path)? else {
            reporter.warn(&format_args!("{}: is void, and is not rectified", path.display()));
            return Ok(false);
        };
        let mut files = catalogue.inputs(bucket)?.cliffs;
        files.grids_around = bucket.neighbours().into_iter().filter_map(chopped).collect();
        let rectified = match Cliffs::read(bucket, &ground, &files, metres + cliffs::cell(bucket, &ground).length())? {
            Some(cliffs) => ground.with_heights(|place| cliffs.sheer_height(&ground, Point::nearest(place), metres)),
            None => ground,
        };
        rectified.write(&bucket.file(folder, "arr.rectified.gz")).map(|()| true)
    };
    let grids: Vec<_> = buckets.iter().copied().filter_map(chopped).collect();
    reporter.begin("rectifying", grids.len() as u64);
    let written = grids.par_iter().filter(|(bucket, path)| {
        let outcome = rectify_one(*bucket, path).inspect_err(|error| reporter.fail(error));
        reporter.advance(1);
        outcome.unwrap_or(false)
    });
    written.count()
}
