//! The cells of World Scenery 3.0, and the removal of those that no longer belong.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use tg_cache::Digest;
use tg_construct::Settings;
use tg_core::FileError;
use tg_vpb::{Cell, CellSettings};

use super::Context;
use crate::{Shard, StepReport, scenery};

/// Builds this shard's cells from the ground of `tiles`, and removes former ones. `place` names the output folder.
pub(super) fn cells(
    context: &Context,
    tiles: &Settings,
    shard: Shard,
    place: Digest,
    report: &mut StepReport,
) -> Result<(), FileError> {
    let &Context { project, options, reporter, .. } = context;
    let Some(vpb) = scenery::vpb(project)? else { return Ok(()) };
    let planned = if project.formats.has_ws3() { Cell::group(&tiles.replaced_tiles) } else { BTreeMap::new() };
    let remove = |cell: Cell, report: &mut StepReport| {
        report.removed.extend(cell.find(&vpb).map(|_| format!("cell {cell}")));
        if options.is_dry_run { Ok(()) } else { tg_vpb::remove(cell, &vpb) }
    };
    let earlier = swap_list(context, planned.keys().copied().collect(), place, |cell| remove(cell, report))?;
    if planned.is_empty() {
        return Ok(());
    }
    let weighted = Vec::from_iter(planned.iter().map(|(&cell, buckets)| (cell, buckets.len() as u64)));
    let share = shard.share(&weighted).into_iter().map(|cell| (cell, planned[&cell].clone())).collect();
    let summary = tg_vpb::build(&settings(context, tiles, &vpb), &share, reporter);
    report.made.extend(summary.built.iter().map(|(cell, reason)| (format!("cell {cell}"), reason.to_string())));
    report.current += summary.current;
    summary.open_sea.into_iter().filter(|cell| earlier.contains(cell)).try_for_each(|cell| remove(cell, report))
}

fn settings(&Context { project, .. }: &Context, tiles: &Settings, vpb: &Path) -> CellSettings {
    let mut settings = CellSettings::new(tiles.clone(), vpb.to_owned());
    settings.classes = project.ws3.classes.clone();
    settings.is_zipped = project.ws3.is_zipped;
    settings.warns_of_ground = !project.formats.has_ws2();
    settings
}

/// Removes the cells that this project planned before and does not now, stores the new list, and gives the old one.
///
/// The list is stored before any cell is written, so none is forgotten if the run is killed.
fn swap_list(
    context: &Context,
    planned: BTreeSet<Cell>,
    place: Digest,
    remove: impl FnMut(Cell) -> Result<(), FileError>,
) -> Result<BTreeSet<Cell>, FileError> {
    let _held = context.work.lock()?;
    let list = context.work.stamps().join(format!("cells-{place}-{}", context.project.id()));
    let earlier: BTreeSet<Cell> = tg_cache::load(&list, place).unwrap_or_default();
    earlier.difference(&planned).copied().try_for_each(remove)?;
    if !context.options.is_dry_run && earlier != planned {
        tg_cache::store(&list, place, &planned)?;
    }
    Ok(earlier)
}
