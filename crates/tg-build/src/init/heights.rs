//! Comparing the rasters that were taken for elevation. Many other kinds of data have values that look like heights.

use std::collections::{BTreeMap, BTreeSet};

use tg_core::bucket::Bucket;
use tg_core::grid::{self, Grid, Policy, is_void};

use super::finding::{FileFinding, FileUse};
use super::names;
use crate::tally::Unheard;

/// Metres. Two models of the same ground differ by less at half of their samples, however coarse one is.
const DISAGREEMENT: u32 = 100;

/// Of two rasters that disagree, leaves the one that is not named like elevation. If that does not tell, both earn a doubt.
pub(super) fn compare(findings: &mut [FileFinding]) {
    let mut order: Vec<usize> = (0..findings.len()).collect();
    order.sort_by_key(|&index| !names::is_like_elevation(&findings[index].path));
    let mut first_in = BTreeMap::<Bucket, usize>::new();
    for index in order {
        let FileUse::Heights(buckets) = &findings[index].usage else { continue };
        let (buckets, mut compared) = (buckets.clone(), BTreeSet::new());
        let disagreement = buckets.iter().find_map(|&bucket| {
            let other = first_in.get(&bucket).copied().filter(|other| !compared.contains(other))?;
            let metres = median_difference(&findings[index], &findings[other], bucket)?;
            compared.insert(other);
            (metres > DISAGREEMENT).then_some((other, metres))
        });
        if let Some((other, metres)) = disagreement {
            let fault = format!("its values differ from those of {} by {metres} m", findings[other].name);
            if names::is_like_elevation(&findings[other].path) && !names::is_like_elevation(&findings[index].path) {
                findings[index].leave(format!("{fault}, so it is taken for other data"));
                continue;
            }
            findings[index].doubts.push(format!("{fault}; one of the two may be other data, or in feet"));
        }
        buckets.into_iter().for_each(|bucket| _ = first_in.entry(bucket).or_insert(index));
    }
}

/// `None` if they have no sample of the bucket in common.
fn median_difference(one: &FileFinding, other: &FileFinding, bucket: Bucket) -> Option<u32> {
    let chopped = |finding: &FileFinding| {
        let (scratch, mosaic) =
            (tempfile::tempdir().ok()?, tg_gdal::raster::open(std::slice::from_ref(&finding.path), &Unheard));
        mosaic.chop(&[bucket], scratch.path(), Policy::default(), &Unheard);
        Grid::read(&grid::find(scratch.path(), bucket)?).ok()
    };
    let grids = [chopped(one)?, chopped(other)?];
    // The grids have the same sides, but their steps may differ.
    let [columns, rows] = [grids[0].columns().count as usize, grids[0].rows().count as usize];
    let height = |grid: &Grid, at: usize| {
        let [own_columns, own_rows] = [grid.columns().count as usize, grid.rows().count as usize];
        let [column, row] = [at / rows * own_columns / columns, at % rows * own_rows / rows];
        Some(grid.heights()[column * own_rows + row]).filter(|&height| !is_void(height))
    };
    let difference = |at| Some(height(&grids[0], at)?.abs_diff(height(&grids[1], at)?).into());
    let mut differences: Vec<u32> = (0..columns * rows).filter_map(difference).collect();
    differences.sort_unstable();
    differences.get(differences.len() / 2).copied()
}
