//! The table `[airports]`.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer};
use tg_airport::{Margin, Overrides};
use tg_core::{FileError, files};

use super::amount::Amount;
use super::paths;

/// The navigation data that X-Plane and FlightGear keep beside an apt.dat. Some of it would pass for airports.
const OTHER_DATA: [&str; 9] = ["atc", "awy", "earth_awy", "earth_fix", "earth_nav", "fix", "metar", "nav", "poi"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct AirportsTable {
    file: Option<String>,
    files: Vec<String>,
    max_slope: Option<Amount>,
    margin: Option<Bounded<Margin>>,
    airport: Vec<AirportTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct AirportTable {
    id: String,
    max_slope: Option<Amount>,
    margin: Option<Bounded<Margin>>,
    height: Option<Bounded<Height>>,
    flat: Option<bool>,
    #[serde(default)]
    skip: bool,
}

/// A number that is checked as it is read, so that a fault has its line.
struct Bounded<Value>(Value);

impl<'de, Value: TryFrom<f64, Error: Display>> Deserialize<'de> for Bounded<Value> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Value::try_from(f64::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}

struct Height(f64);

impl TryFrom<f64> for Height {
    type Error = String;

    fn try_from(metres: f64) -> Result<Self, String> {
        let (least, most) = Overrides::HEIGHTS.into_inner();
        let is_known = Overrides::HEIGHTS.contains(&metres);
        is_known.then_some(Self(metres)).ok_or_else(|| format!("a height is from {least} to {most} m, not {metres}"))
    }
}

impl AirportTable {
    fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        overrides.max_slope = self.max_slope.as_ref().map(|slope| slope.0);
        overrides.margin = self.margin.as_ref().map(|margin| margin.0);
        overrides.height = self.height.as_ref().map(|height| height.0.0);
        overrides.is_flat = self.flat;
        overrides
    }
}

/// Which airports to build, and how.
#[derive(Debug)]
pub(crate) struct Airports {
    /// An airport in a later file replaces one of the same id.
    pub(crate) files: Vec<PathBuf>,
    /// Without the folders, which the step fills in.
    pub(crate) settings: tg_airport::Settings,
    /// The ids of those that are left out, in any letter case.
    skipped: Vec<String>,
}

impl Airports {
    pub(super) fn new(table: Option<AirportsTable>, project: &Path) -> Result<Self, FileError> {
        if table.as_ref().is_some_and(|table| table.file.is_none() && table.files.is_empty()) {
            return Err(FileError::invalid(project, "[airports] names no file; give it `files = [\"apt.dat\"]`"));
        }
        let (table, folder) = (table.unwrap_or_default(), project.parent().unwrap_or(Path::new("")));
        let mut files = Vec::new();
        for pattern in table.file.iter().chain(&table.files) {
            let found = apt_dats(folder, pattern)?;
            files.retain(|earlier| !found.contains(earlier));
            files.extend(found);
        }
        let mut settings = tg_airport::Settings::new(folder);
        settings.keeps_altiports = table.max_slope.is_none();
        settings.max_slope = table.max_slope.map_or(settings.max_slope, |slope| slope.0);
        settings.margin = table.margin.map(|margin| margin.0);
        for airport in &table.airport {
            if settings.overrides.iter().any(|(id, _)| id.eq_ignore_ascii_case(&airport.id)) {
                return Err(FileError::invalid(project, format!("airport {} has two tables", airport.id)));
            }
            settings.overrides.push((airport.id.clone(), airport.overrides()));
        }
        let skipped = table.airport.into_iter().filter(|airport| airport.skip).map(|airport| airport.id).collect();
        Ok(Self { files, settings, skipped })
    }

    pub(crate) fn skips(&self, id: &str) -> bool {
        self.skipped.iter().any(|skipped| skipped.eq_ignore_ascii_case(id))
    }
}

/// The file of this name, or the apt.dat files in the folders and among the files that match; sorted.
fn apt_dats(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, FileError> {
    let path = folder.join(pattern);
    if path.is_file() {
        return Ok(vec![path]);
    }
    let mut found = Vec::new();
    for place in if path.is_dir() { vec![path.clone()] } else { paths::matching(folder, pattern)? } {
        if place.is_dir() {
            found.extend(files::walk_visible(&place)?.into_iter().filter(|file| is_apt_dat(file)));
        } else if !place.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
            found.push(place);
        }
    }
    if found.is_empty() { Err(FileError::invalid(&path, "there is no such apt.dat file")) } else { Ok(found) }
}

/// Whether a file is named like an apt.dat.
pub(crate) fn is_apt_dat(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let stem = name.strip_suffix(".gz").unwrap_or(&name).strip_suffix(".dat");
    stem.is_some_and(|stem| !OTHER_DATA.contains(&stem))
}
