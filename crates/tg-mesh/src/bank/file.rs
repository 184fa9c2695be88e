//! `banks-<index>.txt`: the outlines of the airports whose banks reach a bucket.
//!
//! TerraGear takes any unknown file whose name starts with the index for polygons, so this name does not.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use tg_core::bucket::Bucket;
use tg_core::lattice::{Point, UNITS_PER_DEGREE};
use tg_core::{FileError, files, gzip, text};

use super::{GradedRing, Station};

const HEADER: &str = "banks 1";
const FOOTER: &str = "end";

/// No height or offset is greater, in millimetres.
const MAX_HEIGHT: u64 = 100_000_000;

/// The file of `bucket` under `root`.
pub fn path(root: &Path, bucket: Bucket) -> PathBuf {
    root.join(bucket.folder()).join(format!("banks-{bucket}.txt"))
}

/// The bucket that `path` is the file of, if it is named like one.
pub fn bucket_of(path: &Path) -> Option<Bucket> {
    Bucket::from_index(path.file_name()?.to_str()?.strip_prefix("banks-")?.strip_suffix(".txt")?.parse().ok()?)
}

/// Reads rings on the world grid.
pub fn read(path: &Path) -> Result<Vec<GradedRing>, FileError> {
    let bytes = gzip::read(path)?;
    let content = text::decode(&bytes);
    let mut lines =
        text::lines(&content).map(|(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty());
    if lines.next().is_none_or(|(_, line)| line != HEADER) {
        return Err(FileError::invalid(path, format!("it does not start with `{HEADER}`; run genapts again")));
    }
    let mut rings: Vec<GradedRing> = Vec::new();
    for (number, line) in lines {
        if line == FOOTER {
            return Ok(rings);
        } else if let Some(airport) = line.strip_prefix("ring ") {
            rings.push(GradedRing { airport: airport.to_owned(), stations: Vec::new() });
        } else {
            let fault = || FileError::invalid(path, format!("line {number}: not a point of a ring"));
            rings.last_mut().ok_or_else(fault)?.stations.push(station(line).ok_or_else(fault)?);
        }
    }
    Err(FileError::invalid(path, "it is cut short"))
}

fn station(line: &str) -> Option<Station> {
    let mut words = line.split_ascii_whitespace();
    let mut number = |most: u64| words.next()?.parse::<i64>().ok().filter(|number| number.unsigned_abs() <= most);
    let point = Point::new(number(360 * UNITS_PER_DEGREE as u64)?, number(90 * UNITS_PER_DEGREE as u64)?);
    Some(Station { point, height: number(MAX_HEIGHT)? as f64 / 1000.0, offset: number(MAX_HEIGHT)? as f64 / 1000.0 })
}

/// Writes rings on the world grid, with their heights to the millimetre.
pub fn write(path: &Path, rings: &[GradedRing]) -> Result<(), FileError> {
    let mut content = format!("{HEADER}\n");
    for GradedRing { airport, stations } in rings {
        // Writing to a string cannot fail.
        _ = writeln!(content, "ring {airport}");
        for Station { point, height, offset } in stations {
            let [height, offset] = [height, offset].map(|metres| (metres * 1000.0).round() as i64);
            _ = writeln!(content, "{} {} {height} {offset}", point.x, point.y);
        }
    }
    files::write(path, (content + FOOTER + "\n").as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rings_are_read_back_and_a_damaged_file_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("banks-3119488.txt");
        let stations = vec![Station::new(Point::new(-5, 7), 12.5, 20.0), Station::new(Point::new(9, -1), -3.125, -4.0)];
        let rings = [GradedRing { airport: "XAAA".into(), stations }];
        write(&path, &rings).unwrap();
        assert_eq!((read(&path).unwrap(), bucket_of(&path).unwrap().index()), (rings.to_vec(), 3_119_488));

        let whole = std::fs::read_to_string(&path).unwrap();
        let cut = (0..whole.len() - 1).map(|length| whole[..length].to_owned());
        for damaged in cut.chain([whole.replace("banks 1", "banks 2"), whole.replace("12500", "1e99")]) {
            std::fs::write(&path, &damaged).unwrap();
            assert!(read(&path).is_err(), "{damaged}");
        }
    }
}
