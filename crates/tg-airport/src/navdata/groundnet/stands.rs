//! Stands: rows 1300 with their rows 1301, and the older rows 15.

use rustc_hash::FxHashSet;
use tg_core::geodesy::LonLat;

use crate::geometry::distance;
use crate::navdata::row::NavRow;

/// Half the greatest wingspan of each ICAO code letter from A to F, in metres.
const RADII: [f64; 6] = [7.5, 12.0, 18.0, 26.0, 32.5, 40.0];

pub(super) struct Stand {
    pub(super) place: LonLat,
    pub(super) heading: f64,
    pub(super) radius: f64,
    /// FlightGear's word for who parks there.
    pub(super) kind: &'static str,
    /// Aircraft leave it backwards.
    pub(super) is_gate: bool,
    /// No two stands of an airport share one, since `--parking-id` goes by it.
    pub(super) name: String,
    /// ICAO codes, with commas.
    pub(super) airlines: String,
}

pub(super) fn read(rows: &[NavRow]) -> Vec<Stand> {
    let details = |index: usize| rows.get(index + 1).filter(|next| next.code == 1301);
    let modern = rows.iter().enumerate().filter(|(_, row)| row.code == 1300);
    let mut stands: Vec<Stand> = modern.filter_map(|(index, row)| modern_stand(row, details(index))).collect();
    for old in rows.iter().filter(|row| row.code == 15).filter_map(|row| plain_stand(row, 4)) {
        // Some files give a stand in both forms.
        if stands.iter().all(|stand| distance(stand.place, old.place) > 1.0) {
            stands.push(old);
        }
    }
    // A made-up name must not take that of a later stand.
    let (given, mut taken): (FxHashSet<String>, FxHashSet<String>) =
        (stands.iter().map(|stand| stand.name.clone()).collect(), FxHashSet::default());
    for stand in &mut stands {
        if !taken.insert(stand.name.clone()) {
            let mut names = (2..).map(|number: u32| format!("{} ({number})", stand.name));
            stand.name = names.find(|name| !given.contains(name) && taken.insert(name.clone())).unwrap_or_default();
        }
    }
    stands
}

fn plain_stand(row: &NavRow, name_at: usize) -> Option<Stand> {
    Some(Stand {
        place: row.place(1)?,
        heading: row.number(3)?.rem_euclid(360.0),
        radius: RADII[2],
        kind: "ga",
        is_gate: false,
        name: Some(row.rest(name_at)).filter(|name| !name.is_empty()).unwrap_or_else(|| "Stand".into()),
        airlines: String::new(),
    })
}

fn modern_stand(row: &NavRow, details: Option<&NavRow>) -> Option<Stand> {
    let (aircraft, is_gate) = (row.word(5).to_ascii_lowercase(), row.word(4).eq_ignore_ascii_case("gate"));
    let takes = |class: &str| aircraft.split('|').any(|word| word == class);
    let detail = |index: usize| details.map_or("", |details| details.word(index)).to_ascii_lowercase();
    let size = match detail(1).as_bytes() {
        &[letter @ b'a'..=b'f'] => usize::from(letter - b'a'),
        _ if takes("heavy") || takes("all") => 4,
        _ if takes("jets") => 2,
        _ if takes("turboprops") => 1,
        _ => 0,
    };
    let kind = match detail(2).as_str() {
        _ if aircraft == "helos" => "vtol",
        "cargo" => "cargo",
        "military" if takes("fighters") => "mil-fighter",
        "military" => "mil-cargo",
        "airline" => "gate",
        "general_aviation" => "ga",
        _ if aircraft == "fighters" => "mil-fighter",
        _ if is_gate => "gate",
        _ => "ga",
    };
    let airlines = details.map(|details| details.rest(3).to_ascii_uppercase().replace(' ', ",")).unwrap_or_default();
    Some(Stand { radius: RADII[size], kind, is_gate, airlines, ..plain_stand(row, 6)? })
}
