//! Makes ground, ceilings and walls out of brushes for Quake-family maps.

mod arguments;
mod overwrites;
mod values;

use std::process::ExitCode;

use tg_brush::{Error, Terrain};
use tg_cli::{Console, usage_error};

use arguments::Arguments;

fn main() -> ExitCode {
    tg_cli::run(run)
}

fn run(arguments: Arguments, console: &Console) -> anyhow::Result<()> {
    tg_cli::use_threads(arguments.threads)?;
    let settings = arguments.settings(console)?;
    if settings.map_file.is_none() && arguments.preview.is_none() && arguments.save_settings.is_none() {
        return Err(usage_error("nothing to write: give the map file with -o"));
    }
    overwrites::check(&arguments, &settings)?;
    let terrain = Terrain::new(&settings, console).map_err(|error| match error {
        Error::Settings(fault) => usage_error(fault),
        other => other.into(),
    })?;

    // The map comes last, so that a run that fails has not appended and can be repeated.
    let mut written = Vec::new();
    if let Some(path) = &arguments.save_settings {
        settings.save(path)?;
        written.push(format!("the settings to {}", path.display()));
    }
    if let Some(path) = &arguments.preview {
        terrain.write_preview(path)?;
        written.push(format!("a preview to {}", path.display()));
    }
    if let Some(path) = &settings.map_file {
        written.push(format!("{} to {}", terrain.write_map(path, console)?, path.display()));
    }
    console.finish(format_args!("wrote {}", written.join(", ")))
}
