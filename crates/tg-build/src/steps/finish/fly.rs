//! The command that flies a scenery.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tg_airport::NavData;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;

use crate::Project;

/// The options with which FlightGear 2024.1 draws World Scenery 3.0.
const WS3_SWITCH: &str =
    " --prop:bool:/scenery/use-vpb=true '--prop:bool:/sim/rendering/scenery-path-suffix[98]/enabled=true'";

/// Starts on the runway that is nearest the middle of the area, or else in the nearest of the `planned` tiles.
pub(super) fn command(
    root: &Path,
    project: &Project,
    airports: &[(&str, NavData)],
    planned: &BTreeSet<PathBuf>,
) -> Option<String> {
    let Project { area, formats, .. } = *project;
    let middle = LonLat::new((area.west + area.east) / 2.0, (area.south + area.north) / 2.0).at_height(0.0).to_ecef();
    let metres = |place: LonLat| (place.at_height(0.0).to_ecef() - middle).length() as u64;
    let with_runways = airports.iter().filter(|(_, airport)| airport.has_runway);
    let start = match with_runways.min_by_key(|(_, airport)| metres(airport.centre)) {
        Some((id, _)) => format!("--airport={id}"),
        None => {
            let in_cells = Bucket::covering(area).into_iter().filter(|_| !formats.has_ws2());
            let centres = planned.iter().filter_map(|path| Bucket::of_file(path)).chain(in_cells).map(Bucket::centre);
            let LonLat { lon, lat } = centres.min_by_key(|&centre| metres(centre))?;
            format!("--aircraft=ufo --lon={lon} --lat={lat}")
        }
    };
    let switch = if formats.has_ws3() { WS3_SWITCH } else { "" };
    let folder = std::path::absolute(root).ok()?;
    Some(format!("fgfs --fg-scenery={} {start}{switch}", shlex::try_quote(&folder.to_string_lossy()).ok()?))
}
