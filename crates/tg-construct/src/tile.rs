//! The second step: a tile's layout and seam to its files.

mod intruders;
mod model;
mod objects;
mod terrain;

use std::path::PathBuf;

use tg_cache::{Digest, Reason, Stamp};
use tg_core::bucket::Bucket;
use tg_core::report::Reporter;
use tg_core::{FileError, files};

use self::objects::Objects;
use self::terrain::Terrain;
use crate::border::{Perimeter, Seam, Survey};
use crate::error::TileError;
use crate::inputs::Inputs;
use crate::{Rebuild, Settings};

pub(crate) enum Outcome {
    /// There is nothing to write.
    Open,
    /// The files are there already.
    Current,
    Built {
        reason: Reason,
        triangles: usize,
        airports: usize,
    },
}

pub(crate) fn build(bucket: Bucket, survey: &Survey, reporter: &dyn Reporter) -> Result<Outcome, TileError> {
    let (settings, inputs) = (survey.settings, survey.inputs(bucket)?);
    let (seam, objects) = (Seam::new(bucket, survey)?, Objects::read(&inputs.object_lists)?);
    if seam.is_none() && objects.is_empty() {
        return Ok(Outcome::Open);
    }
    let stamp = stamp(bucket, seam.as_ref(), &objects, settings)?;
    let Some(reason) = stamp.as_ref().map_or(Some(Reason::New), Stamp::staleness) else { return Ok(Outcome::Current) };
    if settings.rebuild == Rebuild::DryRun {
        return Ok(Outcome::Built { reason, triangles: 0, airports: 0 });
    }

    objects.check_models()?;
    let triangles = seam.as_ref().map_or(Ok(0), |seam| write_terrain(bucket, seam, &inputs, survey, reporter))?;
    // The list comes last, so that it never names a file that is not there.
    let airports = objects.copy_models(&settings.output_dir.join(bucket.folder()))?;
    files::write(&bucket.file(&settings.output_dir, "stg"), objects.list(seam.is_some().then_some(bucket)).as_bytes())?;
    if let Some(stamp) = stamp {
        stamp.record(&outputs(bucket, seam.is_some(), &objects, settings))?;
    }
    Ok(Outcome::Built { reason, triangles, airports })
}

/// The files that building the tile would write.
pub(crate) fn planned_files(bucket: Bucket, inputs: &Inputs, settings: &Settings) -> Result<Vec<PathBuf>, FileError> {
    let (has_terrain, objects) = (!inputs.polygons.is_empty(), Objects::read(&inputs.object_lists)?);
    Ok(if has_terrain || !objects.is_empty() { outputs(bucket, has_terrain, &objects, settings) } else { Vec::new() })
}

fn outputs(bucket: Bucket, has_terrain: bool, objects: &Objects, settings: &Settings) -> Vec<PathBuf> {
    let own = has_terrain
        .then_some("btg.gz")
        .into_iter()
        .chain(["stg"])
        .map(|extension| bucket.file(&settings.output_dir, extension));
    own.chain(objects.copies(&settings.output_dir.join(bucket.folder()))).collect()
}

fn stamp(
    bucket: Bucket,
    seam: Option<&Seam>,
    objects: &Objects,
    settings: &Settings,
) -> Result<Option<Stamp>, FileError> {
    let Some(cache) = settings.cache.as_ref().filter(|_| settings.rebuild != Rebuild::All) else { return Ok(None) };
    let origin = seam.map(|seam| seam.origin).unwrap_or_default();
    let inputs = [
        ("its airports", objects.digest()?),
        ("its polygons", origin.polygons),
        ("its elevation", origin.elevation),
        ("the priorities or options", origin.rules),
        ("the program", origin.program),
        ("a border or lake that it shares", Digest::of(&seam)),
    ];
    Ok(Some(Stamp::new(cache.file(bucket, "stamp"), &settings.output_dir, &inputs)))
}

/// Gives the number of triangles.
fn write_terrain(
    bucket: Bucket,
    seam: &Seam,
    inputs: &Inputs,
    survey: &Survey,
    reporter: &dyn Reporter,
) -> Result<usize, TileError> {
    let (settings, Some(mut layout)) = (survey.settings, survey.take_layout(bucket)?) else { return Ok(0) };
    let terrain = Terrain::new(&Perimeter::of(bucket), &mut layout, seam).map_err(TileError::meshing(bucket))?;
    if terrain.has_land() {
        warn_of_missing_heights(bucket, inputs, layout.relief.grid().is_some(), reporter);
    } else {
        reporter.warn(&format_args!("tile {bucket} is all sea: none of its polygons is land or lies on land"));
    }
    let model = model::assemble(bucket, &terrain, &layout.styles, &settings.priorities);
    drop((terrain, layout));
    model.write(&bucket.file(&settings.output_dir, "btg.gz"), settings.time)?;
    Ok(model.surfaces.iter().map(|surface| surface.triangles.len()).sum())
}

fn warn_of_missing_heights(bucket: Bucket, inputs: &Inputs, has_ground: bool, reporter: &dyn Reporter) {
    match &inputs.grid {
        None => reporter.warn(&format_args!("tile {bucket} has land but no elevation grid; its ground is at 0 m")),
        Some(grid) if !has_ground => {
            reporter.warn(&format_args!(
                "tile {bucket} has land but no elevation: {} is all void; its ground is at 0 m",
                grid.display()
            ));
        }
        Some(grid) if inputs.fit.is_none() => {
            reporter
                .warn(&format_args!("tile {bucket} will lack its hills: {} has no fit; run terrafit", grid.display()));
        }
        Some(_) => {}
    }
}
