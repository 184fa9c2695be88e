//! The tiles beyond the area that keep an airport on its edge whole.

use std::collections::BTreeSet;

use tg_construct::Land;
use tg_core::bucket::Bucket;
use tg_core::{FileError, fit, grid, polygon};

use super::{Context, vectors};

/// The tiles of a project.
pub(super) struct AreaTiles {
    /// Those of the area, and those beyond it that hold a part of one of its airports and have data.
    pub(super) tiles: Vec<Bucket>,
    /// Other tiles with a part of an airport. They only list its model, so that they hide no other scenery.
    pub(super) lists: Vec<Bucket>,
    /// The tiles around them with no land. An airport alone would make a sea of one, and pull the border down to it.
    pub(super) absent: BTreeSet<Bucket>,
}

impl AreaTiles {
    pub(super) fn of(context: &Context) -> Result<Self, FileError> {
        let &Context { project, work, reporter, .. } = context;
        let mut tiles = Bucket::covering(project.area);
        let mut known: BTreeSet<Bucket> = tiles.iter().copied().collect();
        for (id, buckets) in tg_airport::beyond(&work.airports(), &known)? {
            let mut outcomes = Vec::new();
            for bucket in buckets {
                let outcome = if has_heights(context, bucket) && has_cover(context, bucket)? {
                    tiles.extend(known.insert(bucket).then_some(bucket));
                    "which is built too"
                } else {
                    "which has no data and gets no terrain"
                };
                outcomes.push(format!("tile {bucket}, {outcome}"));
            }
            reporter.warn(&format_args!("airport {id} reaches beyond the area into {}", outcomes.join("; and ")));
        }
        let cut = tg_airport::beyond(&work.airports(), &known)?;
        let lists: BTreeSet<Bucket> = cut.into_iter().flat_map(|(_, buckets)| buckets).collect();
        let around = tiles.iter().flat_map(|tile| tile.neighbours()).filter(|bucket| !known.contains(bucket));
        let mut absent = BTreeSet::new();
        for bucket in BTreeSet::from_iter(around) {
            absent.extend((!has_cover(context, bucket)?).then_some(bucket));
        }
        Ok(Self { tiles, lists: lists.into_iter().collect(), absent })
    }
}

/// Whether the tile would be more than a plain at 0 m among hills.
fn has_heights(&Context { project, work, .. }: &Context, bucket: Bucket) -> bool {
    project.rasters.is_empty() || grid::find(&work.elevation(), bucket).is_some_and(|path| fit::is_fittable(&path))
}

/// Whether the project tells land from sea in the tile.
fn has_cover(&Context { project, work, .. }: &Context, bucket: Bucket) -> Result<bool, FileError> {
    let mut has_cover = project.ignores_landmass || project.land != Land::Polygons;
    for folder in vectors::load_dirs(project, work) {
        has_cover = has_cover || !polygon::files_of(&folder, bucket)?.is_empty();
    }
    Ok(has_cover)
}
