//! Formatting and compressing a fit file.

use super::{Field, Sample};
use crate::grid::{Axis, FineAxis, Grid};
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

/// Like [`encode`], for a fine grid with these axes, whose `field` is in centimetres.
pub(super) fn encode_fine(axes: [FineAxis; 2], field: &Field, nodes: &[Sample]) -> Vec<u8> {
    let labels = |axis: FineAxis| (0..axis.count).map(|index| format!("{:+.8} ", axis.degrees(index))).collect();
    let [longitudes, latitudes]: [Vec<String>; 2] = axes.map(labels);
    let mut text = format!("{}\n", nodes.len());
    let [mut whole, mut decimals] = [itoa::Buffer::new(); 2];
    for &node in nodes {
        let (sign, size) = (if field.height(node) < 0 { "-" } else { "" }, field.height(node).abs());
        // The 1 in front keeps a leading zero.
        let (whole, decimals) = (whole.format(size / 100), &decimals.format(100 + size % 100)[1..]);
        text.extend([&*longitudes[node.column()], &*latitudes[node.row()], sign, whole, ".", decimals, "\n"]);
    }
    gzip::pack_at(LEVEL, text.as_bytes())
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
