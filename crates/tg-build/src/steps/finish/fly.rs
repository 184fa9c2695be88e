//! The command that flies a scenery.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tg_airport::NavData;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::LonLat;

/// Starts on the runway that is nearest the middle of the area, or else in the nearest of the `planned` tiles.
pub(super) fn command(
    root: &Path,
    area: Bounds,
    airports: &[(&str, NavData)],
    planned: &BTreeSet<PathBuf>,
) -> Option<String> {
    let middle = LonLat::new((area.west + area.east) / 2.0, (area.south + area.north) / 2.0).at_height(0.0).to_ecef();
    let metres = |place: LonLat| (place.at_height(0.0).to_ecef() - middle).length() as u64;
    let with_runways = airports.iter().filter(|(_, airport)| airport.has_runway);
    let start = match with_runways.min_by_key(|(_, airport)| metres(airport.centre)) {
        Some((id, _)) => format!("--airport={id}"),
        None => {
            let centres = planned.iter().filter_map(|path| Bucket::of_file(path)).map(Bucket::centre);
            let LonLat { lon, lat } = centres.min_by_key(|&centre| metres(centre))?;
            format!("--aircraft=ufo --lon={lon} --lat={lat}")
        }
    };
    let folder = std::path::absolute(root).ok()?;
    Some(format!("fgfs --fg-scenery={} {start}", shlex::try_quote(&folder.to_string_lossy()).ok()?))
}
