//! Keeping an output from replacing an input, or another output.

use std::path::{Component, Path, PathBuf};

use tg_brush::Settings;
use tg_cli::usage_error;

use crate::arguments::Arguments;

const SAVED: &str = "the saved settings";
const LOADED: &str = "a settings file";

pub(crate) fn check(arguments: &Arguments, settings: &Settings) -> anyhow::Result<()> {
    let loaded = arguments.files.iter().map(|path| (LOADED, path));
    let bitmap = settings.bitmap.iter().map(|path| ("the bitmap", path));
    let mut taken: Vec<_> = loaded.chain(bitmap).map(|(role, path)| (role, resolved(path))).collect();
    let outputs =
        [("the map", &settings.map_file), ("the preview", &arguments.preview), (SAVED, &arguments.save_settings)];
    for (role, path) in outputs {
        // A device, such as /dev/null, takes any number of outputs.
        let Some(path) = path.as_ref().filter(|path| path.is_file() || !path.exists()) else { continue };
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
