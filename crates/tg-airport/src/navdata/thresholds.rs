//! The threshold and tower files, which FlightGear believes over apt.dat.

use tg_core::geodesy::LonLat;

use super::row::{NavRow, escaped};
use crate::apt_dat::airport::FOOT;
use crate::geometry::Projection;

struct Threshold {
    name: String,
    /// The runway's end, before any displacement.
    place: LonLat,
    displacement: f64,
    overrun: f64,
}

pub(super) fn runways(rows: &[NavRow]) -> Option<String> {
    let runway = |[near, far]: [Threshold; 2]| {
        format!("  <runway>\n{}{}  </runway>\n", element(&near, far.place), element(&far, near.place))
    };
    let runways: String = rows.iter().filter_map(ends).map(runway).collect();
    (!runways.is_empty()).then(|| format!("<PropertyList>\n{runways}</PropertyList>\n"))
}

/// Its height is above the field.
pub(super) fn tower(rows: &[NavRow]) -> Option<String> {
    let mut towers = rows.iter().filter(|row| row.code == 14);
    let (LonLat { lon, lat }, feet) = towers.find_map(|row| row.place(1).zip(row.number(3)))?;
    Some(format!(
        "<PropertyList>\n  <tower>\n    <twr>\n      <lon>{lon:.8}</lon>\n      <lat>{lat:.8}</lat>\n      \
         <elev-m>{:.2}</elev-m>\n    </twr>\n  </tower>\n</PropertyList>\n",
        feet * FOOT
    ))
}

fn element(Threshold { name, place, displacement, overrun }: &Threshold, other_end: LonLat) -> String {
    let ahead = Projection::new(*place).project(other_end);
    let heading = (libm::atan2(ahead.x, ahead.y).to_degrees() + 360.0) % 360.0;
    let (LonLat { lon, lat }, name) = (place, escaped(name));
    format!(
        "    <threshold>\n      <lon>{lon:.8}</lon>\n      <lat>{lat:.8}</lat>\n      <rwy>{name}</rwy>\n      \
         <hdg-deg>{heading:.3}</hdg-deg>\n      <displ-m>{displacement:.1}</displ-m>\n      \
         <stopw-m>{overrun:.1}</stopw-m>\n    </threshold>\n"
    )
}

fn ends(row: &NavRow) -> Option<[Threshold; 2]> {
    let end = |index: usize, is_on_land: bool| {
        let length = |index| row.number(index).filter(|&metres| is_on_land && metres > 0.0).unwrap_or(0.0);
        let (name, place) = (known_name(row.word(index)), row.place(index + 1)?);
        Some(Threshold { name, place, displacement: length(index + 3), overrun: length(index + 4) })
    };
    match row.code {
        100 => Some([end(8, true)?, end(17, true)?]),
        101 => Some([end(3, false)?, end(6, false)?]),
        _ => None,
    }
}

/// The name under which FlightGear files a runway: `9x` becomes `09`.
fn known_name(word: &str) -> String {
    let has_two_digits = word.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
    let name = if has_two_digits { word.to_owned() } else { format!("0{word}") };
    match name.split_at_checked(2) {
        Some((number, side)) if side.starts_with(['x', 'X']) => number.to_owned(),
        _ => name,
    }
}
