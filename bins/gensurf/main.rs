//! Makes ground, ceilings, walls and whole levels out of brushes for Quake-family maps.

mod arguments;
mod overwrites;
mod values;

use std::path::Path;
use std::process::ExitCode;

use tg_brush::{Error, MapDraft, Terrain, Written};
use tg_cli::{Console, usage_error};
use tg_core::report::Reporter;

use arguments::Arguments;

fn main() -> ExitCode {
    tg_cli::run(run)
}

fn run(arguments: Arguments, console: &Console) -> anyhow::Result<()> {
    tg_cli::use_threads(arguments.threads)?;
    let mut settings = arguments.settings(console)?;
    let Arguments { preview, preview_map, save_heightmap, save_settings, view, .. } = &arguments;
    if [&settings.map_file, preview, preview_map, save_heightmap, save_settings].iter().all(|path| path.is_none()) {
        return Err(usage_error("nothing to write: give the map file with -o"));
    }
    if view.is_some() && preview.is_none() && preview_map.is_none() {
        console.warn(&"ignoring --view: no preview is written");
    }
    overwrites::check(&arguments, &settings, &[])?;
    let saved = settings.clone();
    if settings.append && settings.map_file.is_none() {
        console.warn(&"ignoring --append: no map is given with -o");
        settings.append = false;
    }
    let terrain = Terrain::new(&settings, console).map_err(as_usage_error)?;
    let needs_map =
        settings.map_file.is_some() || preview_map.is_some() || (preview.is_some() && settings.level.is_some());
    let map_path = settings.map_file.as_deref().unwrap_or(Path::new("preview.map"));
    let draft = needs_map.then(|| terrain.draft_map(map_path, console)).transpose().map_err(as_usage_error)?;
    let companions: Vec<_> = draft.iter().flat_map(MapDraft::companions).collect();
    overwrites::check(&arguments, &settings, &companions)?;

    // The map comes last, so that a run that fails has not appended and can be repeated.
    let mut written = Vec::new();
    if let Some(path) = save_heightmap {
        let [black, white] = terrain.write_height_map(path).map_err(as_usage_error)?;
        written.push(format!("a height map with --black {black} --white {white} to {}", path.display()));
    }
    if let Some(path) = save_settings {
        saved.save(path)?;
        written.push(format!("the settings to {}", path.display()));
    }
    for (path, is_whole) in [(preview, settings.level.is_some()), (preview_map, true)] {
        let Some(path) = path else { continue };
        match (draft.as_ref().filter(|_| is_whole), *view) {
            (Some(draft), view) => draft.write_preview(path, view)?,
            (None, Some(view)) => terrain.write_preview_from(path, view)?,
            (None, None) => terrain.write_preview(path)?,
        }
        written.push(format!("a preview to {}", path.display()));
    }
    if let (Some(draft), Some(path)) = (draft, &settings.map_file) {
        written.extend(draft.companions().map(|path| path.display().to_string()));
        let map = draft.write()?;
        written.push(format!("{map} to {}{}", path.display(), moves(map)));
    }
    console.finish(format_args!("wrote {}", written.join(", ")))
}

fn as_usage_error(error: Error) -> anyhow::Error {
    match error {
        Error::Settings(fault) => usage_error(fault),
        other => other.into(),
    }
}

/// The end of the summary, if anything that was in the map has moved.
fn moves(map: Written) -> String {
    let parts = [("the sky", map.moved_sky), ("the player start", map.moved_start), ("the light", map.moved_light)];
    let moved: Vec<_> = parts.into_iter().filter_map(|(part, has_moved)| has_moved.then_some(part)).collect();
    if moved.is_empty() { String::new() } else { format!("; moved {}", moved.join(" and ")) }
}
