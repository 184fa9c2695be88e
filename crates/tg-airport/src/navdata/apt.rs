//! An airport's apt.dat as FlightGear can read it. One row that it does not know stops it from starting.

use std::ops::Range;

use super::row::NavRow;

const AIR_BAND_KHZ: Range<u32> = 118_000..137_000;

pub(super) fn file(rows: &[NavRow], version: u32, remark: &str) -> String {
    // FlightGear places a radio among the runways that it has read so far.
    let (radios, others): (Vec<&NavRow>, Vec<&NavRow>) = rows.iter().partition(|row| row.is_radio());
    let lines: String = others.into_iter().chain(radios).filter_map(line).map(|line| line + "\n").collect();
    format!("I\n{version} {remark}\n\n{lines}\n99\n")
}

fn line(row: &NavRow) -> Option<String> {
    // The fewest words that FlightGear takes, and where the surface stands.
    let (length, surface) = match row.code {
        1 | 16 | 17 if row.words.len() < 6 => return Some(format!("{} {}", row.rest(0), row.word(4))),
        14 => row.place(1).map(|_| (5, None))?,
        100 => (26, Some(2)),
        101 => (9, None),
        102 => (12, Some(7)),
        110 => (4, Some(1)),
        50..=56 | 1050..=1056 => return radio(row),
        1 | 15..=21 | 111..=116 | 120 | 130 | 1000.. => (0, None),
        _ => return None,
    };
    let mut words: Vec<String> = row.words.iter().map(|&word| word.to_owned()).collect();
    words.resize(words.len().max(length), "0".into());
    if let Some(index) = surface {
        // Only 1 and 2 count as hard there. These are version 1200's shades of them.
        match words[index].parse() {
            Ok(20..=38) => words[index] = "1".into(),
            Ok(50..=57) => words[index] = "2".into(),
            _ => {}
        }
    }
    Some(words.join(" "))
}

/// `None` for a frequency that FlightGear refuses with a complaint.
fn radio(row: &NavRow) -> Option<String> {
    let (number, is_old) = (row.word(1).parse::<u32>().ok()?, row.code < 1000);
    let name = if row.words.len() > 2 { row.rest(2) } else { "Radio".into() };
    // The older rows give tens of kHz, so that 126.125 MHz is 12612.
    let khz = if is_old { number.checked_mul(10)? } else { number };
    match khz % 25 {
        _ if !AIR_BAND_KHZ.contains(&khz) => None,
        0 | 20 if is_old => Some(format!("{} {number} {name}", row.code)),
        // FlightGear takes a channel of 8.33 kHz only from the newer rows.
        0 | 5 | 10 | 15 => Some(format!("{} {khz} {name}", 1000 + row.code % 1000)),
        _ => None,
    }
}
