//! Describes, checks, draws, exports and compares terrain files.

mod arguments;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use arguments::{Arguments, Check, Render, Task};
use serde_json::json;
use tg_cli::{Console, usage_error};
use tg_core::report::Reporter;
use tg_inspect::{BucketFacts, CheckSettings, Finding, Format, KnownMaterials, RenderSettings, Warnings};

fn main() -> ExitCode {
    tg_cli::run(|arguments: Arguments, console| {
        tg_cli::use_threads(arguments.threads)?;
        match arguments.task {
            Task::Bucket { numbers, json } => {
                let facts = BucketFacts::from(arguments::bucket(&numbers).map_err(usage_error)?);
                console.print(&if json { format!("{:#}\n", json!(facts)) } else { facts.to_string() })
            }
            Task::Info { path, json } => {
                let info = tg_inspect::info(&path, console)?;
                console.print(&if json { format!("{:#}\n", json!(info)) } else { info.to_string() })
            }
            Task::Check(arguments) => check(&arguments, console),
            Task::Render(arguments) => render(&arguments, console),
            Task::Export { path, output } => export(&path, &output, console),
            Task::Diff { old, new, json } => diff(&old, &new, json, console),
        }
    })
}

/// Faults are printed as they come, also as JSON, so that memory does not grow with their number.
fn check(arguments: &Check, console: &Console) -> Result<()> {
    const OPENING: &str = "{\"findings\":[\n";
    let mut settings = CheckSettings::default();
    settings.materials = arguments.materials.as_deref().map(KnownMaterials::read).transpose()?;
    settings.elevation.clone_from(&arguments.elevation);
    settings.warnings = if arguments.strict { Warnings::Fail } else { Warnings::Report };
    let (mut kept, mut printed, mut separator) = (Vec::new(), Ok(()), OPENING);
    let totals = tg_inspect::check_with(&arguments.path, &settings, console, |finding: Finding| {
        if finding.is_warning() {
            console.warn(&finding);
            return kept.push(finding);
        }
        if printed.is_ok() {
            printed = console.print(&if arguments.json {
                format!("{separator}{}", json!(finding))
            } else {
                format!("{finding}\n")
            });
        }
        separator = ",\n";
        kept.extend(arguments.geojson.is_some().then_some(finding));
    })?;
    printed?;
    if arguments.json {
        let opening = if totals.is_sound() { OPENING } else { "\n" };
        let warnings = json!(kept.iter().filter(|finding| finding.is_warning()).collect::<Vec<_>>());
        console.print(&format!("{opening}],\"warnings\":{warnings},\"totals\":{}}}\n", json!(totals)))?;
    }
    if let Some(path) = &arguments.geojson {
        tg_inspect::write_geojson(path, &kept)?;
    }
    ensure!(totals.is_sound(), "{}: {totals}", arguments.path.display());
    console.info(totals);
    Ok(())
}

fn render(arguments: &Render, console: &Console) -> Result<()> {
    if !arguments.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(usage_error("the output's name must end in .png"));
    }
    let mut settings = RenderSettings::default();
    (settings.width, settings.bounds, settings.wireframe) = (arguments.width, arguments.bounds, arguments.wireframe);
    settings.camera = arguments.camera();
    if arguments.findings {
        let mark = |finding: Finding| settings.marks.extend(finding.place());
        console.info(tg_inspect::check_with(&arguments.path, &CheckSettings::default(), console, mark)?);
    }
    let [width, height] = tg_inspect::render(&arguments.path, &arguments.output, &settings, console)?;
    console.finish(format_args!("wrote {}, {width} by {height} pixels", arguments.output.display()))
}

fn export(path: &Path, output: &Path, console: &Console) -> Result<()> {
    let format = Format::of_file(output);
    let format = format.ok_or_else(|| usage_error("the output's name must end in .glb, .gltf, .tif or .gpkg"))?;
    let count = tg_inspect::export(path, output, format, console)?;
    console.finish(format_args!("wrote {}; files exported: {count}", output.display()))
}

fn diff(old: &Path, new: &Path, json: bool, console: &Console) -> Result<()> {
    let differences = tg_inspect::diff(old, new, console)?;
    console.print(&if json { format!("{:#}\n", json!(differences)) } else { differences.to_string() })?;
    ensure!(differences.count() == 0, "files that differ: {}", differences.count());
    console.info("no differences");
    Ok(())
}
