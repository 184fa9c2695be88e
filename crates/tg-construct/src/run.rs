//! Building many tiles on all cores, in bounded memory.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;
use tg_cache::Reason;
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::report::Reporter;

use crate::border::{LakeLevels, Neighbours};
use crate::cover::has_terrain;
use crate::geometry::Perimeter;
use crate::high_sea::{self, HighSea};
use crate::input::{Catalogue, Inputs, Settings};
use crate::tile::{self, Outcome};

/// Tiles are built in strips this many degrees wide, row by row, so that neighbours are built close in time.
const STRIP_WIDTH: f64 = 2.0;

/// How many tiles beyond the current batch keep their borders in memory: two rows of a strip, at most.
const LOOK_AHEAD: usize = 32;

const BATCH_PER_THREAD: usize = 16;

/// What a run did. Tiles that failed went to the reporter.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The tiles that were written, and why.
    pub built: BTreeMap<Bucket, Reason>,
    /// The number of tiles that were up to date.
    pub current: usize,
    /// The triangles of the tiles written, without airports.
    pub triangles: usize,
    /// The airports that were copied.
    pub airports: usize,
}

/// Builds `tiles`. One with no land, polygons or objects is open sea, and gets no files.
///
/// A tile fails if an input that it needs, its own or a neighbour's, is damaged. The others are still built.
///
/// ```
/// use tg_construct::{Settings, construct};
/// use tg_core::bucket::Bucket;
/// use tg_core::geodesy::LonLat;
/// use tg_core::polygon::{self, Polygon, Ring, Texture};
/// # struct Log;
/// # impl tg_core::report::Reporter for Log {
/// #     fn warn(&self, _: &dyn std::fmt::Display) {}
/// #     fn fail(&self, error: &dyn std::fmt::Display) { panic!("{error}") }
/// # }
///
/// let folder = tempfile::tempdir()?;
/// let (land, terrain) = (folder.path().join("Land"), folder.path().join("Terrain"));
/// let coast = [(10.02, 12.02), (10.1, 12.02), (10.06, 12.1)].map(|(lon, lat)| LonLat::new(lon, lat));
/// let tile = Bucket::containing(coast[0]);
/// polygon::append(&land, tile, &[Polygon::new("Grassland".into(), vec![Ring::through(coast)], Texture::GEOGRAPHIC)])?;
///
/// let summary = construct(&Settings::new(vec![land], terrain.clone()), &[tile], &Log);
/// assert!(summary.built.contains_key(&tile));
/// assert!(tile.file(&terrain, "btg.gz").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn construct(settings: &Settings, tiles: &[Bucket], reporter: &dyn Reporter) -> Summary {
    let requested: Vec<Bucket> = BTreeSet::from_iter(tiles.iter().copied()).into_iter().collect();
    let neighbours = Neighbours::new(settings, &requested);
    let lakes = LakeLevels::new(&neighbours);
    let has_content = |bucket: Bucket| {
        let has_content =
            |inputs: Inputs| !inputs.object_lists.is_empty() || has_terrain(&inputs, settings.land).unwrap_or(true);
        neighbours.inputs(bucket).map_or(true, has_content)
    };
    let (mut order, open_sea): (Vec<Bucket>, Vec<Bucket>) =
        requested.par_iter().partition(|&&bucket| has_content(bucket));
    let suspect = |bucket: Bucket, high_sea: Option<HighSea>| {
        let high_sea = high_sea.or_else(|| HighSea::of_open_sea(bucket, &neighbours.inputs(bucket).ok()?).ok())?;
        high_sea.is_suspect().then_some((bucket, high_sea))
    };
    let mut suspects: BTreeMap<_, _> = open_sea.par_iter().filter_map(|&bucket| suspect(bucket, None)).collect();
    order.sort_by_key(|bucket| ((bucket.bounds().west / STRIP_WIDTH).floor() as i32, bucket.corners()[0].y));

    reporter.begin("tiles", order.len() as u64);
    let mut summary = Summary::default();
    let batch_size = BATCH_PER_THREAD * rayon::current_num_threads();
    for (number, batch) in order.chunks(batch_size).enumerate() {
        let upcoming = &order[number * batch_size..];
        neighbours.look_ahead(&upcoming[..upcoming.len().min(batch_size + LOOK_AHEAD)]);
        for (bucket, outcome) in build_batch(batch, &neighbours, &lakes, reporter) {
            suspects.extend(suspect(bucket, neighbours.high_sea(bucket)));
            match outcome {
                Outcome::OpenSea => {}
                Outcome::Current => summary.current += 1,
                Outcome::Built { reason, triangles, airports } => {
                    summary.built.insert(bucket, reason);
                    summary.triangles += triangles;
                    summary.airports += airports;
                }
            }
        }
    }
    if let Some(warning) = high_sea::warning(&suspects, settings.land) {
        reporter.warn(&warning);
    }
    summary
}

/// The files that [`construct`] writes for `tiles`.
pub fn planned_files(settings: &Settings, tiles: &[Bucket]) -> Result<BTreeSet<PathBuf>, FileError> {
    let (catalogue, mut planned) = (Catalogue::new(&settings.load_dirs), BTreeSet::new());
    for &bucket in tiles {
        planned.extend(tile::planned_files(bucket, &catalogue.inputs(bucket)?, settings)?);
    }
    Ok(planned)
}

/// Loads the borders and then builds the tiles. Both go largest first, so that no core is left alone with a large tile
/// at the end.
fn build_batch(
    batch: &[Bucket],
    neighbours: &Neighbours,
    lakes: &LakeLevels,
    reporter: &dyn Reporter,
) -> Vec<(Bucket, Outcome)> {
    let around: BTreeSet<Bucket> = batch.iter().flat_map(|&bucket| Perimeter::of(bucket).neighbourhood()).collect();
    let mut largest_first: Vec<Bucket> = around.into_iter().collect();
    largest_first.sort_by_cached_key(|&bucket| Reverse(neighbours.inputs(bucket).map_or(0, |inputs| inputs.bytes())));
    largest_first.iter().par_bridge().for_each(|&bucket| neighbours.prefetch(bucket));
    let build = |bucket: Bucket| {
        let built = tile::build(bucket, neighbours, lakes, reporter);
        reporter.advance(1);
        let outcome = built.map_err(|error| reporter.fail(&format_args!("tile {bucket} was not built: {error}")));
        Some((bucket, outcome.ok()?))
    };
    largest_first.into_iter().filter(|bucket| batch.contains(bucket)).par_bridge().filter_map(build).collect()
}
