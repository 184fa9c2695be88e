//! The second step: a tile's layout and seam to its files.

mod intruders;
mod model;
mod objects;
mod terrain;

use std::path::PathBuf;

use tg_core::bucket::Bucket;
use tg_core::files;
use tg_core::report::Reporter;

use self::objects::Objects;
use self::terrain::Terrain;
use crate::border::{Perimeter, Seam, Survey};
use crate::cache::{self, Digest};
use crate::error::TileError;
use crate::inputs::Inputs;

pub(crate) enum Outcome {
    /// There is nothing to write.
    Open,
    /// The files are there already.
    Current,
    Built {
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
    let [model_path, list_path] = ["btg.gz", "stg"].map(|extension| bucket.file(&settings.output_dir, extension));
    let folder = settings.output_dir.join(bucket.folder());
    let outputs: Vec<PathBuf> =
        objects.copies(&folder).chain(seam.as_ref().map(|_| model_path.clone())).chain([list_path.clone()]).collect();
    let written = || outputs.iter().map(|path| cache::digest_file(path).ok()).collect::<Option<Vec<Digest>>>();
    let stamp_key = settings
        .cache
        .as_ref()
        .filter(|cache| cache.keeps_current_tiles)
        .map(|_| cache::digest(&(&seam, &objects, settings.time)));
    if stamp_key
        .and_then(|key| cache::load(settings, bucket, "stamp", key))
        .is_some_and(|stamp| Some(stamp) == written())
    {
        return Ok(Outcome::Current);
    }

    objects.check_models()?;
    let mut triangles = 0;
    if let Some(seam) = &seam
        && let Some(mut layout) = survey.take_layout(bucket)?
    {
        let terrain = Terrain::new(&Perimeter::of(bucket), &mut layout, seam).map_err(TileError::meshing(bucket))?;
        if terrain.has_land() {
            warn_of_missing_heights(bucket, &inputs, layout.relief.grid().is_some(), reporter);
        }
        let model = model::assemble(bucket, &terrain, &layout.styles, &settings.priorities);
        drop((terrain, layout));
        triangles = model.surfaces.iter().map(|surface| surface.triangles.len()).sum();
        model.write(&model_path, settings.time)?;
    }
    // The list comes last, so that it never names a file that is not there.
    let airports = objects.copy_models(&folder)?;
    files::write(&list_path, objects.list(seam.is_some().then_some(bucket)).as_bytes())?;
    if let Some(key) = stamp_key
        && let Some(stamp) = written()
    {
        cache::store(settings, bucket, "stamp", key, &stamp);
    }
    Ok(Outcome::Built { triangles, airports })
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
