//! The rows of runways and helipads, brought into line with what is built from them.

use std::borrow::Cow;

use tg_core::geodesy::LonLat;

use super::row::NavRow;
use crate::apt_dat::Entry;
use crate::apt_dat::airport::{Airport, Covering, Paving};

/// The row as FlightGear should see it. `None` for a runway or helipad that is not built.
///
/// Version 810's row 10 becomes a modern row, since newer releases of FlightGear refuse it.
pub(super) fn as_built<'a>(entry: Entry, line: &'a str) -> Option<Cow<'a, str>> {
    let row = NavRow::new(line)?;
    match row.code {
        10 => modern(&entry.read_row(line)?, row.word(3)).map(Cow::Owned),
        100 | 102 => {
            let built = entry.read_row(line)?;
            (!built.runways.is_empty() || !built.helipads.is_empty()).then_some(line.into())
        }
        _ => Some(line.into()),
    }
}

/// `shape` holds what one row 10 describes, and `name` is that of its first end.
fn modern(shape: &Airport, name: &str) -> Option<String> {
    let at = |LonLat { lon, lat }| format!("{lat:.8} {lon:.8}");
    let name = Some(name.trim_end_matches(['x', 'X'])).filter(|short| !short.is_empty()).unwrap_or(name);
    let names = [name.to_owned(), opposite(name)];
    if let Some(runway) = shape.runways.first() {
        let [near, far] = [0, 1].map(|index| {
            let end = &runway.ends[index];
            format!("{} {} {:.2} {:.2} 0 0 0 0", names[index], at(end.place), end.displacement, end.overrun)
        });
        return Some(format!("100 {:.2} {} 0 0.25 0 0 0 {near} {far}", runway.width, surface(runway.covering)));
    }
    if let Some(runway) = shape.water_runways.first() {
        let ([near, far], [near_name, far_name]) = (runway.ends.map(at), names);
        return Some(format!("101 {:.2} 0 {near_name} {near} {far_name} {far}", runway.width));
    }
    let helipad = shape.helipads.first()?;
    let (pad, surface) = (helipad.rectangle, surface(helipad.covering));
    Some(format!(
        "102 {name} {} {:.2} {:.2} {:.2} {surface} 0 0 0.25 0",
        at(pad.centre),
        pad.heading,
        pad.length,
        pad.width
    ))
}

/// The name of a runway's other end.
fn opposite(name: &str) -> String {
    let side = name.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let Ok(number) = name[..name.len() - side.len()].parse::<u8>() else { return format!("{name}2") };
    let side = match side {
        "L" => "R",
        "R" => "L",
        other => other,
    };
    format!("{:02}{side}", (u32::from(number) + 17) % 36 + 1)
}

fn surface(covering: Covering) -> u32 {
    match covering {
        Covering::Paved(Paving::Asphalt) => 1,
        Covering::Paved(Paving::Concrete) => 2,
        Covering::Grass => 3,
        Covering::Dirt => 4,
        Covering::Gravel => 5,
        Covering::LakeBed => 12,
        Covering::Water => 13,
        Covering::Snow => 14,
        Covering::Transparent => 15,
    }
}
