//! What FlightGear reads about an airport beside its model: where its runways, tower, stands and taxi routes are.
//!
//! FlightGear looks for each file through all scenery folders, so a scenery that lacks one gets TerraSync's, which fits
//! another layout.

mod apt;
mod groundnet;
mod row;
mod thresholds;

use std::path::PathBuf;

use tg_core::geodesy::LonLat;

use self::row::Row;
use crate::Entry;

/// A file for a scenery folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NavFile {
    /// From the folder that holds `Terrain`.
    pub path: PathBuf,
    /// Its content.
    pub text: String,
}

impl Entry<'_> {
    /// The middle of its runways. A broken airport has none.
    pub fn centre(self) -> Option<LonLat> {
        self.read(&mut Vec::new()).ok().map(|(_, extent)| extent.centre)
    }

    /// An apt.dat with this airport alone, and its rows unchanged.
    pub fn to_apt_dat(self) -> String {
        format!("I\n{} Version\n\n{}\n\n99\n", self.stated_version(), self.rows())
    }

    /// Its `NavData/apt` file, and its threshold, tower and ground network files as far as its rows give them.
    ///
    /// Each has `remark` near its top, which must be one line of plain words. An airport without a runway or helipad has
    /// no files, since FlightGear refuses it.
    pub fn nav_files(self, remark: &str) -> Vec<NavFile> {
        let (id, rows) = (self.id(), Vec::from_iter(self.lines().filter_map(|(_, line)| Row::new(line))));
        if self.centre().is_none() || !rows.iter().any(|row| matches!(row.code, 10 | 100..=102)) {
            return Vec::new();
        }
        let text = apt::file(&rows, self.stated_version(), remark);
        let mut files = vec![NavFile { path: ["NavData", "apt", &format!("{id}.dat")].iter().collect(), text }];
        // FlightGear makes three folders of an id's first three bytes.
        let Some(start) = id.get(..3).filter(|start| start.is_ascii()) else { return files };
        let folder: PathBuf = ["Airports", &start[..1], &start[1..2], &start[2..]].iter().collect();
        let documents = [
            ("threshold", thresholds::runways(&rows)),
            ("twr", thresholds::tower(&rows)),
            ("groundnet", groundnet::file(&rows)),
        ];
        files.extend(documents.into_iter().filter_map(|(kind, root)| {
            let text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- {remark} -->\n{}", root?);
            Some(NavFile { path: folder.join(format!("{id}.{kind}.xml")), text })
        }));
        files
    }

    /// A file without a version is read as the oldest.
    fn stated_version(self) -> u32 {
        self.version().unwrap_or(810)
    }
}
