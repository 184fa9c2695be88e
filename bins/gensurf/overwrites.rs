//! Keeping an output from replacing an input, or another output.

use std::path::{Component, Path, PathBuf};

use tg_brush::Settings;
use tg_cli::usage_error;

use crate::arguments::Arguments;

const SAVED: &str = "the saved settings";
const LOADED: &str = "a settings file";

/// `companions` are the files that go with the map.
pub(crate) fn check(arguments: &Arguments, settings: &Settings, companions: &[&Path]) -> anyhow::Result<()> {
    let loaded = arguments.files.iter().map(|path| (LOADED, path.as_path()));
    let pictures = given([("the bitmap", &settings.bitmap), ("the layer map", &settings.layer_map)]);
    let mut taken: Vec<_> = loaded.chain(pictures).map(|(role, path)| (role, resolved(path))).collect();
    let outputs = given([
        ("the map", &settings.map_file),
        ("the preview", &arguments.preview),
        ("the preview of the map", &arguments.preview_map),
        ("the saved height map", &arguments.save_heightmap),
        (SAVED, &arguments.save_settings),
    ]);
    let outputs = outputs.chain(companions.iter().map(|&path| ("a file of the blended ground", path)));
    // A device, such as /dev/null, takes any number of outputs.
    for (role, path) in outputs.filter(|(_, path)| path.is_file() || !path.exists()) {
        let file = resolved(path);
        if let Some((other, _)) =
            taken.iter().find(|(other, place)| *place == file && (role, *other) != (SAVED, LOADED))
        {
            return Err(usage_error(format!("{} cannot be both {other} and {role}", path.display())));
        }
        taken.push((role, file));
    }
    Ok(())
}

fn given<'a, const COUNT: usize>(
    files: [(&'static str, &'a Option<PathBuf>); COUNT],
) -> impl Iterator<Item = (&'static str, &'a Path)> {
    files.into_iter().filter_map(|(role, path)| Some((role, path.as_deref()?)))
}

/// `path` with no link and no `..` in it, whether or not the file and its folders exist yet.
fn resolved(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in Path::new(".").join(path).components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            _ => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}
