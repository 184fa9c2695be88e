//! The text of a fit file, packed.
//!
//! Little in a line is new: the longitude is mostly that of the line before, and the latitude that of an earlier line.
//! Telling the packer so spares it the search, which is most of its work.

use super::{Field, Sample};
use crate::grid::{Axis, Grid};
use crate::gzip::{self, Guided};

const LINE_END: &[u8] = b".00\n";

/// The last four decimals of a coordinate and its space. They come round again every nine arc-seconds.
const TAIL_BYTES: usize = 5;
const TAILS: u64 = 9;

/// The gzipped file of these sorted `nodes`.
pub(super) fn encode(grid: &Grid, field: &Field, nodes: &[Sample]) -> Vec<u8> {
    let (longitudes, latitudes) = (labels(grid.columns()), labels(grid.rows()));
    let mut text = format!("{}\n", nodes.len()).into_bytes();
    text.reserve(40 * nodes.len());
    let mut starts = Vec::with_capacity(nodes.len());
    for &node in nodes {
        starts.push(text.len() as u32);
        longitudes[node.column()].append_to(&mut text);
        latitudes[node.row()].append_to(&mut text);
        text.extend_from_slice(itoa::Buffer::new().format(field.height(node)).as_bytes());
        text.extend_from_slice(LINE_END);
    }

    let mut packer = Guided::new(&text, 3 * nodes.len());
    let (mut last_line, mut last_column) = (0_usize, usize::MAX);
    // Where each latitude last stood, and each tail of a longitude and of a latitude.
    let (mut rows, mut tails) = (vec![usize::MAX; latitudes.len()], [[usize::MAX; TAILS as usize]; 2]);
    for (&node, start) in nodes.iter().zip(starts) {
        let (longitude, latitude, start) = (&longitudes[node.column()], &latitudes[node.row()], start as usize);
        let middle = start + longitude.length;
        let end = middle + latitude.length;
        let row = std::mem::replace(&mut rows[node.row()], middle);
        let is_known = row < middle && middle - row <= gzip::WINDOW;
        // A repeat that always stops at one place is cheaper to code.
        let stop = if is_known { middle } else { end };
        packer.hint(start.saturating_sub(LINE_END.len()), stop, last_line.wrapping_sub(LINE_END.len()));
        if node.column() != last_column {
            let tail = middle - TAIL_BYTES;
            packer.hint(tail, stop, std::mem::replace(&mut tails[0][longitude.tail], tail));
        }
        let tail = std::mem::replace(&mut tails[1][latitude.tail], end - TAIL_BYTES);
        let (start_of_repeat, earlier) = if is_known { (middle, row) } else { (end - TAIL_BYTES, tail) };
        packer.hint(start_of_repeat, usize::MAX, earlier);
        (last_line, last_column) = (start, node.column());
    }
    packer.pack()
}

/// A coordinate as text: signed, with 8 decimals and a space.
struct Label {
    bytes: [u8; 24],
    length: usize,
    /// Which of the [`TAILS`] it ends in.
    tail: usize,
}

impl Label {
    fn new(parts: [&[u8]; 5], tail: usize) -> Self {
        let mut label = Self { bytes: [0; _], length: 0, tail };
        for part in parts {
            label.bytes[label.length..][..part.len()].copy_from_slice(part);
            label.length += part.len();
        }
        label
    }

    /// A copy of a fixed size needs no call.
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
        Label::new([sign, whole.format(degrees).as_bytes(), b".", decimals, b" "], (rest % TAILS) as usize)
    };
    (0..axis.count).map(label).collect()
}
