//! Loading and saving `gensurf.ini` and `.srf` files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tg_core::report::Reporter;
use tg_core::{FileError, files, gzip, text};

use super::error::{IniError, ValueError};
use super::ini::{self, IniEntry};
use super::keys::{OPTIONS, is_dialog_key};
use super::{BadValues, BlendLayer, EntityKey, FixedArea, Settings, ini_value};

const FIXED_POINTS: &str = "FixedPoints";
const KEYS: &str = "Keys";
const WORLD_KEYS: &str = "WorldKeys";
const LAYERS: &str = "Layers";

/// Switches that GenSurf lacks are saved only when on, like the other settings that it lacks.
const UNSAVED_LINES: [&str; 2] = ["Smooth=0", "Stretch=0"];

impl Settings {
    /// The defaults, overridden by each file in turn. Bad values are set aside, since the caller may override them.
    pub fn from_files(paths: &[PathBuf], reporter: &dyn Reporter) -> Result<(Self, BadValues), FileError> {
        let (mut settings, mut bad) = (Self::default(), BadValues::default());
        paths.iter().try_for_each(|path| settings.load(path, &mut bad, reporter))?;
        Ok((settings, bad))
    }

    /// Overrides the settings that the file at `path` gives.
    fn load(&mut self, path: &Path, bad: &mut BadValues, reporter: &dyn Reporter) -> Result<(), FileError> {
        let (bitmap, map_file) = (self.bitmap.take(), self.map_file.take());
        let (layer_map, layers) = (self.layer_map.take(), std::mem::take(&mut self.layers));
        let bytes = gzip::read(path)?;
        let warnings = self.read(&text::decode(&bytes), path, bad).map_err(|fault| FileError::invalid(path, fault))?;
        warnings.iter().for_each(|warning| reporter.warn(&FileError::invalid(path, warning)));

        let folder = path.parent().unwrap_or(path);
        self.bitmap = self.bitmap.take().map(|named| find(&named, folder)).or(bitmap);
        self.layer_map = self.layer_map.take().map(|named| find(&named, folder)).or(layer_map);
        if self.layers.is_empty() {
            self.layers = layers;
        }
        // Only the name counts, so that a downloaded settings file cannot overwrite anything but a map beside it.
        let beside = |named: PathBuf| Some(folder.join(named.file_name()?).with_extension("map"));
        self.map_file = self.map_file.take().and_then(beside).or(map_file);
        Ok(())
    }

    /// Writes a file that [`from_files`](Self::from_files) turns back into these settings.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        let mut saved = self.clone();
        saved.bitmap = self.bitmap.as_deref().map(|bitmap| relative_to(path, bitmap));
        saved.layer_map = self.layer_map.as_deref().map(|picture| relative_to(path, picture));
        saved.map_file = self.map_file.as_deref().and_then(Path::file_name).map(PathBuf::from);
        files::write(path, saved.write().map_err(|fault| FileError::invalid(path, fault))?.as_bytes())
    }

    /// Returns the warnings.
    fn read(&mut self, text: &str, path: &Path, bad: &mut BadValues) -> Result<Vec<String>, IniError> {
        let mut warnings = Vec::new();
        let entries = ini::entries(text, OPTIONS)?;
        if entries.is_empty() {
            warnings.push("the file holds no settings".into());
        }
        for entry in entries {
            let IniEntry { line, section, key, value } = entry;
            let placed = |fault| IniError::Value { line, key: key.into(), fault };
            if self.add_to_list(&entry).map_err(placed)? {
                continue;
            }
            match self.with(&entry) {
                Ok(Some(changed)) => {
                    *self = changed;
                    if !ini::uncommented(value).is_empty() {
                        bad.faults.remove(&key.to_ascii_lowercase());
                    }
                }
                Ok(None) if is_dialog_key(key) => {}
                Ok(None) => warnings.push(format!("line {line}: ignoring the unknown key {key} in [{section}]")),
                Err(fault) => _ = bad.faults.insert(key.to_ascii_lowercase(), FileError::invalid(path, placed(fault))),
            }
        }
        Ok(warnings)
    }

    /// Returns whether the entry's section is a list. Its keys then only number the entries, except for fixed points.
    fn add_to_list(&mut self, entry: &IniEntry<'_>) -> Result<bool, ValueError> {
        match [FIXED_POINTS, KEYS, WORLD_KEYS, LAYERS].into_iter().find(|list| list.eq_ignore_ascii_case(entry.section))
        {
            None => return Ok(false),
            Some(KEYS) => self.keys.push(EntityKey::parse(entry.value)?),
            Some(WORLD_KEYS) => self.world_keys.push(EntityKey::parse(entry.value)?),
            Some(LAYERS) => self.layers.push(BlendLayer::parse(ini::uncommented(entry.value))?),
            Some(_) => self.fixes.extend(fixed_point(entry)?),
        }
        Ok(true)
    }

    /// These settings with the value of `entry`, if its key is known.
    fn with(&self, entry: &IniEntry<'_>) -> Result<Option<Self>, ValueError> {
        let mut changed = self.clone();
        let is_entry = |section: &str, key: &str| {
            section.eq_ignore_ascii_case(entry.section) && key.eq_ignore_ascii_case(entry.key)
        };
        let Some((.., setting)) = changed.ini_keys().into_iter().find(|(section, key, _)| is_entry(section, key))
        else {
            return Ok(None);
        };
        setting.read(entry.value)?;
        changed.check_ranges()?;
        Ok(Some(changed))
    }

    fn write(mut self) -> Result<String, IniError> {
        let fixes: BTreeMap<_, _> = self.fixed_points().map(|fix| (fix.vertex, fix)).collect();
        let fixes = fixes
            .into_iter()
            .map(|((i, j), fix)| (FIXED_POINTS, format!("I{i}J{j}={} {} {}", fix.value, fix.range, fix.rate)));
        let mut lists: Vec<_> = fixes.collect();
        for (section, keys) in [(KEYS, &self.keys), (WORLD_KEYS, &self.world_keys)] {
            lists.extend((1..).zip(keys).map(|(number, key)| (section, format!("Key{number}={key}"))));
        }
        lists.extend((0..).zip(&self.layers).map(|(number, layer)| (LAYERS, format!("Layer{number}={layer}"))));
        let keys = self.ini_keys().into_iter();
        let lines = keys.filter_map(|(section, key, setting)| Some((section, format!("{key}={}", setting.text()?))));
        let (mut text, mut current) = (String::new(), "");
        for (section, line) in lines.filter(|(_, line)| !UNSAVED_LINES.contains(&line.as_str())).chain(lists) {
            if line.contains(char::is_control) {
                return Err(IniError::Unwritable(line));
            }
            if section != current {
                text += &format!("{}[{section}]\n", if text.is_empty() { "" } else { "\n" });
                current = section;
            }
            text += &(line + "\n");
        }
        Ok(text)
    }
}

/// Reads `I<column>J<row>=value range rate`.
fn fixed_point(entry: &IniEntry<'_>) -> Result<Option<FixedArea>, ValueError> {
    let indices = entry.key.strip_prefix(['I', 'i']).and_then(|rest| rest.split_once(['J', 'j']));
    let vertex = indices.and_then(|(i, j)| i.parse().ok().zip(j.parse().ok()));
    let (i, j) = vertex.ok_or(ValueError::Expected("a key such as I3J4"))?;
    let (value, range, rate) = match ini_value::numbers(ini::uncommented(entry.value))?[..] {
        [] => return Ok(None),
        [value] => (value, 0.0, 0.0),
        [value, range] => (value, range, 0.0),
        [value, range, rate] => (value, range, rate),
        _ => return Err(ValueError::Expected("a value, a range and a rate")),
    };
    let area = FixedArea { columns: i..=i, rows: j..=j, value, range, rate };
    area.check()?;
    Ok(Some(area))
}

/// Resolves a path in a settings file. If it does not exist, its suffixes are tried under `folder`, ignoring case.
fn find(named: &Path, folder: &Path) -> PathBuf {
    let parts: Vec<_> = named.iter().collect();
    let in_any_case = |parent: PathBuf, part: &&std::ffi::OsStr| {
        let siblings = files::list(&parent).ok()?;
        siblings.into_iter().find(|sibling| sibling.file_name().is_some_and(|name| name.eq_ignore_ascii_case(part)))
    };
    let mut ends =
        (0..parts.len()).map(|start| parts[start..].iter().try_fold(Path::new(".").join(folder), in_any_case));
    let as_named = folder.join(named);
    if as_named.exists() { as_named } else { ends.find_map(|found| found).unwrap_or(as_named) }
}

/// `target` relative to the folder of `path` if it lies there, so that both can move together. Otherwise absolute.
fn relative_to(path: &Path, target: &Path) -> PathBuf {
    let [path, target] = [path, target].map(|path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
    path.parent().and_then(|folder| target.strip_prefix(folder).ok()).unwrap_or(&target).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutation::mutants;

    #[test]
    fn whatever_loads_from_a_damaged_file_is_saved_without_loss() {
        let sample = b"[Options]\nNH=4 ; cells\nDecimate=0x0032\nExtents=-8,-8,8,8\nGame=SiN\nSkybox=1\n\
                       [FixedPoints]\nI1J2=64 128 -2\n[Formula]\nFormula=H*2\n[Quake2]\nTexture=a/b\n\
                       [Keys]\nKey1=a=b c\n[Layers]\nLayer0=a,slope=5..\n[Bitmap]\nRawSize=4x2\n";
        let path = Path::new("a.srf");
        for mutant in mutants(sample) {
            let mut settings = Settings::default();
            let Ok(saved) =
                settings.read(&text::decode(&mutant), path, &mut BadValues::default()).and_then(|_| settings.write())
            else {
                continue;
            };
            let (mut reloaded, mut bad) = (Settings::default(), BadValues::default());
            assert!(reloaded.read(&saved, path, &mut bad).unwrap().is_empty());
            assert!(bad.faults.is_empty(), "{bad:?}");
            assert_eq!(reloaded.write().unwrap().replace('"', ""), saved.replace('"', ""));
        }
    }
}
