//! What changed between two builds.

mod change;
mod heights;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use change::Change;
use serde::Serialize;
use tg_core::FileError;
use tg_core::report::Reporter;

use crate::catalogue::{self, Entry, Kind};
use crate::content::{Content, in_order};

/// The files that differ between two builds. It prints as a list and serialises as JSON.
#[derive(Debug, Default, Serialize)]
pub struct Differences {
    same: usize,
    different: Vec<Change>,
    /// The change of area by material, over all files.
    km2: BTreeMap<String, f64>,
}

impl Differences {
    /// The number of files that were added, removed or changed, or are damaged.
    pub fn count(&self) -> usize {
        self.different.len()
    }
}

/// Compares the terrain files under `old` and `new` by their content, not by their packing or their time of writing.
///
/// Files are paired by their path from there. A bucket's polygon files count as one, since their numbers mean nothing.
pub fn diff(old: &Path, new: &Path, reporter: &dyn Reporter) -> Result<Differences, FileError> {
    let pairs = pair_up(old, new, reporter)?;
    reporter.begin("comparing files", pairs.len() as u64);
    let changes = in_order(&pairs, reporter, |(name, [old, new])| {
        Ok(match (read(old), read(new)) {
            (Ok(old), Ok(new)) => (Change::between(name, old, new), [None, None]),
            (old, new) => (Some(Change::damaged(name)), [old.err(), new.err()]),
        })
    });
    let mut differences = Differences::default();
    for (change, errors) in changes {
        errors.iter().flatten().for_each(|error| reporter.fail(error));
        let Some(change) = change else {
            differences.same += 1;
            continue;
        };
        for (material, area) in &change.km2 {
            *differences.km2.entry(material.clone()).or_default() += area;
        }
        differences.different.push(change);
    }
    change::drop_noise(&mut differences.km2);
    Ok(differences)
}

/// A name, and the old and the new files under it.
type Pair = (String, [Vec<Entry>; 2]);

fn pair_up(old: &Path, new: &Path, reporter: &dyn Reporter) -> Result<Vec<Pair>, FileError> {
    let mut sides = [catalogue::all(old, reporter)?, catalogue::all(new, reporter)?];
    match (old.is_dir(), new.is_dir()) {
        (true, true) => {}
        (false, false) if sides[0][0].kind == sides[1][0].kind => {
            sides.iter_mut().for_each(|entries| entries.truncate(1));
            return Ok([(new.display().to_string(), sides)].into());
        }
        _ => return Err(FileError::invalid(new, format!("is not of the same kind as {}", old.display()))),
    }
    let mut pairs: BTreeMap<String, Pair> = BTreeMap::new();
    for (side, (root, entries)) in [old, new].into_iter().zip(&mut sides).enumerate() {
        // Shorter names first, so that polygon file 9 comes before 10.
        entries.sort_by_key(|entry| entry.path.as_os_str().len());
        for entry in entries.drain(..) {
            let name = name_of(&entry, root);
            // `x.gz` is paired with `x`, unless one side holds both.
            let has_both =
                |plain: &str| [old, new].iter().any(|root| root.join(plain).exists() && root.join(&name).exists());
            let key = name.strip_suffix(".gz").filter(|plain| !has_both(plain)).unwrap_or(&name);
            let (shown, files) = pairs.entry(key.to_owned()).or_default();
            *shown = name;
            files[side].push(entry);
        }
    }
    Ok(pairs.into_values().collect())
}

fn name_of(entry: &Entry, root: &Path) -> String {
    let path = entry.path.strip_prefix(root).unwrap_or(&entry.path);
    match (entry.kind, entry.bucket()) {
        (Kind::Polygons, Some(bucket)) => path.with_file_name(format!("{bucket}.*")).display().to_string(),
        (Kind::Cliffs, Some(bucket)) => path.with_file_name(format!("{bucket}.*.cliffs")).display().to_string(),
        _ => path.display().to_string(),
    }
}

/// The content of the files under one name.
fn read(entries: &[Entry]) -> Result<Option<Content>, FileError> {
    let mut whole = None;
    for entry in entries {
        match (&mut whole, Content::read(entry)?) {
            (Some(Content::Polygons(all) | Content::Cliffs(all)), Content::Polygons(more) | Content::Cliffs(more)) => {
                all.extend(more);
            }
            (_, content) => whole = Some(content),
        }
    }
    Ok(whole)
}

impl fmt::Display for Differences {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.different.iter().try_for_each(|change| change.fmt(formatter))?;
        if self.count() > 1 && !self.km2.is_empty() {
            writeln!(formatter, "in all")?;
            change::write_areas(formatter, &self.km2)?;
        }
        Ok(())
    }
}
