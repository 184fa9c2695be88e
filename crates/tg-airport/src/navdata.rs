//! What FlightGear reads about an airport beside its model: where its runways, tower, stands and taxi routes are.
//!
//! FlightGear looks for each file through all scenery folders, so a scenery that lacks one gets TerraSync's, which fits
//! another layout.

mod apt;
mod groundnet;
mod landing;
mod row;
mod thresholds;

use std::path::PathBuf;

use tg_core::geodesy::LonLat;

use self::row::NavRow;
use crate::apt_dat::Entry;

/// The first version with rows 100 to 102.
const MODERN_VERSION: u32 = 850;

/// What a scenery tells FlightGear of one airport.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NavData {
    /// The middle of its runways.
    pub centre: LonLat,
    /// Whether it has a runway on land.
    pub has_runway: bool,
    /// Whether it has nothing but water runways, and so no model.
    pub is_afloat: bool,
    /// The text of each file, by its path from the folder that holds `Terrain`.
    pub files: Vec<(PathBuf, String)>,
}

impl Entry<'_> {
    /// The middle of its runways. A broken airport has none.
    pub fn centre(self) -> Option<LonLat> {
        self.read(&mut Vec::new()).ok().map(|(_, extent)| extent.centre)
    }

    /// An apt.dat with this airport alone, and its rows unchanged.
    pub fn to_apt_dat(self) -> String {
        // A file without a version is read as the oldest.
        format!("I\n{} Version\n\n{}\n\n99\n", self.version().unwrap_or(810), self.rows())
    }

    /// Its `NavData/apt` file, and its threshold, tower and ground network files as far as its rows give them.
    ///
    /// Each has `remark` near its top, which must be one line of plain words. `None` for a broken airport, and for one
    /// without a runway or helipad, which FlightGear refuses.
    pub fn nav_data(self, remark: &str) -> Option<NavData> {
        let (airport, extent) = self.read(&mut Vec::new()).ok()?;
        let has_runway = !airport.runways.is_empty();
        let lands_on_ground = has_runway || !airport.helipads.is_empty();
        if !lands_on_ground && airport.water_runways.is_empty() {
            return None;
        }
        let lines = Vec::from_iter(self.lines().filter_map(|(_, line)| landing::as_built(self, line)));
        let rows = Vec::from_iter(lines.iter().filter_map(|line| NavRow::new(line)));
        let (id, version) = (self.id(), self.version().unwrap_or(0).max(MODERN_VERSION));
        let mut files =
            vec![(PathBuf::from_iter(["NavData", "apt", &format!("{id}.dat")]), apt::file(&rows, version, remark))];
        files.extend(xml_files(id, &rows, remark));
        Some(NavData { centre: extent.centre, has_runway, is_afloat: !lands_on_ground, files })
    }
}

fn xml_files(id: &str, rows: &[NavRow], remark: &str) -> Vec<(PathBuf, String)> {
    // FlightGear makes three folders of an id's first three bytes.
    let Some(start) = id.get(..3).filter(|start| start.is_ascii()) else { return Vec::new() };
    let folder = PathBuf::from_iter(["Airports", &start[..1], &start[1..2], &start[2..]]);
    let roots = [
        ("threshold", thresholds::runways(rows)),
        ("twr", thresholds::tower(rows)),
        ("groundnet", groundnet::file(rows)),
    ];
    let file = |(kind, root): (&str, Option<String>)| {
        let text = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- {remark} -->\n{}", root?);
        Some((folder.join(format!("{id}.{kind}.xml")), text))
    };
    roots.into_iter().filter_map(file).collect()
}
