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
}

impl AreaTiles {
    pub(super) fn of(context: &Context) -> Result<Self, FileError> {
        let &Context { project, work, reporter, .. } = context;
        let mut tiles = Bucket::covering(project.area);
        let mut known: BTreeSet<Bucket> = tiles.iter().copied().collect();
        for (id, buckets) in tg_airport::beyond(&work.airports(), &known)? {
            let mut outcomes = Vec::new();
            for bucket in buckets {
                let outcome = if has_data(context, bucket)? {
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
        Ok(Self { tiles, lists: lists.into_iter().collect() })
    }
}

/// Whether the tile would be more than a plain at 0 m, or a sea in the place of land.
fn has_data(&Context { project, work, .. }: &Context, bucket: Bucket) -> Result<bool, FileError> {
    let has_heights =
        project.rasters.is_empty() || grid::find(&work.elevation(), bucket).is_some_and(|path| fit::is_fittable(&path));
    let mut has_cover = project.ignores_landmass || project.land != Land::Polygons;
    for folder in vectors::load_dirs(project, work) {
        has_cover |= !polygon::files_of(&folder, bucket)?.is_empty();
    }
    Ok(has_heights && has_cover)
}
