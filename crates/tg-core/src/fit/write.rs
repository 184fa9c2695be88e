//! Formatting and compressing a fit file.

use super::{Field, Sample};
use crate::grid::{Axis, Grid};
use crate::gzip;

const LEVEL: i32 = 2;

/// The gzipped file of these sorted `nodes`.
pub(super) fn encode(grid: &Grid, field: &Field, nodes: &[Sample]) -> Vec<u8> {
    let (longitudes, latitudes) = (labels(grid.columns()), labels(grid.rows()));
    let mut text = format!("{}\n", nodes.len()).into_bytes();
    text.reserve(40 * nodes.len());
    for &node in nodes {
        longitudes[node.column()].append_to(&mut text);
        latitudes[node.row()].append_to(&mut text);
        text.extend_from_slice(itoa::Buffer::new().format(field.height(node)).as_bytes());
        text.extend_from_slice(b".00\n");
    }
    gzip::pack_at(LEVEL, &text)
}

/// A coordinate as text: signed, with 8 decimals and a space.
struct Label {
    bytes: [u8; 24],
    length: usize,
}

impl Label {
    fn new(parts: [&[u8]; 5]) -> Self {
        let mut label = Self { bytes: [0; _], length: 0 };
        for part in parts {
            label.bytes[label.length..][..part.len()].copy_from_slice(part);
            label.length += part.len();
        }
        label
    }

    /// Copies all the bytes and cuts off the excess, since a copy of fixed size is inlined.
    fn append_to(&self, text: &mut Vec<u8>) {
        let end = text.len() + self.length;
        text.extend_from_slice(&self.bytes);
        text.truncate(end);
    }
}

/// Integers print much faster than floats.
fn labels(axis: Axis) -> Vec<Label> {
    const ONE: u64 = 100_000_000;
    let label = |index: u32| {
        let seconds = i64::from(axis.origin) + i64::from(index) * i64::from(axis.step);
        let (degrees, rest) = (seconds.unsigned_abs() / 3600, seconds.unsigned_abs() % 3600);
        let [mut whole, mut decimals] = [itoa::Buffer::new(); 2];
        // The 1 in front keeps the leading zeros.
        let decimals = &decimals.format(ONE + (rest * ONE + 1800) / 3600).as_bytes()[1..];
        let sign = if seconds < 0 { b"-" } else { b"+" };
        Label::new([sign, whole.format(degrees).as_bytes(), b".", decimals, b" "])
    };
    (0..axis.count).map(label).collect()
}
