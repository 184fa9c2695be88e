//! Building one tile: its seam, its mesh and its files.

use std::path::PathBuf;

use tg_cache::{Digest, Reason, Stamp};
use tg_core::bucket::Bucket;
use tg_core::report::Reporter;
use tg_core::{FileError, files, fit};

use crate::border::{LakeLevels, Neighbours, Seam};
use crate::cover::{Cover, has_terrain};
use crate::error::TileError;
use crate::geometry::{Perimeter, Scale, centre};
use crate::heights::Elevation;
use crate::input::{Class, Inputs, Land, Rebuild, Settings};
use crate::mesh::TileMesh;
use crate::output::btg;
use crate::output::stg::Objects;

/// Land without elevation data earns a warning from this many square metres, and this share of the tile's land.
const VOID_AREA: f64 = 1e6;
const VOID_SHARE: f64 = 0.05;

pub(crate) enum Outcome {
    /// There is nothing to write.
    OpenSea,
    /// The files are there already.
    Current,
    Built {
        reason: Reason,
        triangles: usize,
        airports: usize,
    },
}

pub(crate) fn build(
    bucket: Bucket,
    neighbours: &Neighbours,
    lakes: &LakeLevels,
    reporter: &dyn Reporter,
) -> Result<Outcome, TileError> {
    let (settings, inputs) = (neighbours.settings, neighbours.inputs(bucket)?);
    let (seam, objects) = (Seam::new(bucket, neighbours, lakes)?, Objects::read(&inputs.object_lists)?);
    if seam.is_none() && objects.is_empty() {
        return Ok(Outcome::OpenSea);
    }
    let stamp = stamp(bucket, seam.as_ref(), &objects, settings)?;
    let Some(reason) = stamp.as_ref().map_or(Some(Reason::New), Stamp::staleness) else { return Ok(Outcome::Current) };
    if settings.rebuild == Rebuild::DryRun {
        return Ok(Outcome::Built { reason, triangles: 0, airports: 0 });
    }

    objects.check_models()?;
    let meshed = seam.as_ref().map_or(Ok(None), |seam| mesh(bucket, seam, &inputs, neighbours, reporter))?;
    let triangles = meshed.map_or(Ok(0), |(mesh, cover)| write_terrain(bucket, mesh, cover, settings))?;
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
    let (has_terrain, objects) = (has_terrain(inputs, settings.land)?, Objects::read(&inputs.object_lists)?);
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
    let digests = seam.map(|seam| seam.digests).unwrap_or_default();
    let inputs = [
        ("its airports", objects.digest()?),
        ("its polygons", digests.polygons),
        ("its elevation", digests.elevation),
        ("the priorities or options", digests.rules),
        ("the program", digests.program),
        ("a border or lake that it shares", Digest::of(&seam)),
    ];
    Ok(Some(Stamp::new(cache.file(bucket, "stamp"), &settings.output_dir, &inputs)))
}

/// The tile's triangles, and the cover that they follow. `None` for open sea.
pub(crate) fn mesh(
    bucket: Bucket,
    seam: &Seam,
    inputs: &Inputs,
    neighbours: &Neighbours,
    reporter: &dyn Reporter,
) -> Result<Option<(TileMesh, Cover)>, TileError> {
    let Some(mut cover) = neighbours.take_cover(bucket)? else { return Ok(None) };
    let mesh = TileMesh::new(&Perimeter::of(bucket), &mut cover, seam).map_err(TileError::meshing(bucket))?;
    if mesh.has_land() {
        warn_of_missing_heights(bucket, inputs, cover.elevation.grid().is_some(), reporter);
        warn_of_voids(bucket, &mesh, &cover.elevation, reporter);
    } else if neighbours.settings.land == Land::Polygons && !inputs.polygons.is_empty() {
        reporter.warn(&format_args!("tile {bucket} is all sea: none of its polygons is land or lies on land"));
    }
    Ok(Some((mesh, cover)))
}

/// Gives the number of triangles.
fn write_terrain(bucket: Bucket, mesh: TileMesh, cover: Cover, settings: &Settings) -> Result<usize, FileError> {
    let model = btg::assemble(bucket, &mesh, &cover.styles, &settings.priorities);
    drop((mesh, cover));
    model.write(&bucket.file(&settings.output_dir, "btg.gz"), settings.time)?;
    Ok(model.surfaces.iter().map(|surface| surface.triangles.len()).sum())
}

fn warn_of_voids(bucket: Bucket, mesh: &TileMesh, elevation: &Elevation, reporter: &dyn Reporter) {
    if !elevation.has_voids() {
        return;
    }
    let (scale, mut land, mut void) = (Scale::of(bucket), 0.0, 0.0);
    for (corners, _) in mesh.triangles.iter().filter(|(_, area)| area.class != Class::Sea) {
        let corners = corners.map(|corner| mesh.points[corner as usize]);
        land += scale.area(corners);
        void += if elevation.is_void(centre(corners)) { scale.area(corners) } else { 0.0 };
    }
    if void > VOID_AREA.max(VOID_SHARE * land) {
        reporter.warn(&format_args!(
            "tile {bucket} has no elevation data under about {:.0}% of its land, so the heights there are made up; \
             add data that covers the whole tile",
            100.0 * void / land
        ));
    }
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
        Some(grid) if inputs.fit.is_none() && !fit::is_fittable(grid) => {
            reporter
                .warn(&format_args!("tile {bucket} has land, but {} has heights along one line only", grid.display()));
        }
        Some(grid) if inputs.fit.is_none() => {
            reporter
                .warn(&format_args!("tile {bucket} will lack its hills: {} has no fit; run terrafit", grid.display()));
        }
        Some(_) => {}
    }
}
