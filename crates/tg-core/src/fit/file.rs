//! The `.fit.gz` file: a count, then the longitude, latitude and height of each node.

use std::path::{Path, PathBuf};

use super::{Field, Fit, Goal, Sample};
use crate::geodesy::{LonLat, Position};
use crate::grid::{Axis, Grid};
use crate::{FileError, files, gzip, text};

/// Where the fit of a grid file is kept.
pub fn path_beside(grid_path: &Path) -> PathBuf {
    let mut path = grid_path.to_owned();
    for suffix in ["gz", "rectified", "arr"] {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(suffix)) {
            path.set_extension("");
        }
    }
    path.as_mut_os_string().push(".fit.gz");
    path
}

/// Fits a grid file, writes the nodes beside it and returns their number.
///
/// A grid that is void, but for one line at most, has no nodes and is left without a fit.
pub fn fit_file(grid_path: &Path, goal: Goal) -> Result<usize, FileError> {
    let grid = Grid::read(grid_path)?;
    let field = Field::of_grid(&grid).map_err(|fault| FileError::invalid(grid_path, fault))?;
    let fit = Fit::new(&field, goal, &[]);
    let path = path_beside(grid_path);
    match fit.nodes() {
        [] => files::remove(&path)?,
        nodes => files::write(&path, &gzip::pack(&encode(&grid, &field, nodes), gzip::Content::Text))?,
    }
    Ok(fit.nodes().len())
}

fn encode(grid: &Grid, field: &Field, nodes: &[Sample]) -> Vec<u8> {
    let (longitudes, latitudes) = (Labels::of(grid.columns()), Labels::of(grid.rows()));
    let mut bytes = format!("{}\n", nodes.len()).into_bytes();
    bytes.reserve(36 * nodes.len());
    for &node in nodes {
        bytes.extend_from_slice(longitudes.get(node.column()));
        bytes.extend_from_slice(latitudes.get(node.row()));
        bytes.extend_from_slice(itoa::Buffer::new().format(field.height(node)).as_bytes());
        bytes.extend_from_slice(b".00\n");
    }
    bytes
}

/// The coordinates along an axis as text: signed, with 8 decimals and a space. Integers print much faster than floats.
struct Labels {
    text: Vec<u8>,
    starts: Vec<usize>,
}

impl Labels {
    fn of(axis: Axis) -> Self {
        const ONE: u64 = 100_000_000;
        let (mut text, mut starts, mut digits) = (Vec::new(), vec![0], itoa::Buffer::new());
        for index in 0..axis.count {
            let seconds = i64::from(axis.origin) + i64::from(index) * i64::from(axis.step);
            let (degrees, rest) = (seconds.unsigned_abs() / 3600, seconds.unsigned_abs() % 3600);
            text.push(if seconds < 0 { b'-' } else { b'+' });
            text.extend_from_slice(digits.format(degrees).as_bytes());
            text.push(b'.');
            // The 1 in front keeps the leading zeros.
            text.extend_from_slice(&digits.format(ONE + (rest * ONE + 1800) / 3600).as_bytes()[1..]);
            text.push(b' ');
            starts.push(text.len());
        }
        Self { text, starts }
    }

    fn get(&self, index: usize) -> &[u8] {
        &self.text[self.starts[index]..self.starts[index + 1]]
    }
}

/// Reads the nodes of a fit file, gzipped or not.
pub fn read(path: &Path) -> Result<Vec<Position>, FileError> {
    decode(&text::decode(&gzip::read(path)?)).map_err(|fault| FileError::invalid(path, fault))
}

pub(super) fn decode(text: &str) -> Result<Vec<Position>, String> {
    let mut words = text.split_ascii_whitespace();
    let count: usize = words.next().and_then(|word| word.parse().ok()).ok_or("does not start with a count of nodes")?;
    let mut nodes = Vec::with_capacity(count.min(text.len() / 6));
    for node in 1..=count {
        let mut number = || {
            let word = words.next().ok_or_else(|| format!("is cut short at node {node} of {count}"))?;
            let number = word.parse().ok().filter(|number: &f64| number.is_finite());
            number.ok_or_else(|| format!("node {node} holds {word:.40}, which is not a number"))
        };
        nodes.push(LonLat::new(number()?, number()?).at_height(number()?));
    }
    if words.next().is_some() { Err(format!("holds more than its count of {count} nodes")) } else { Ok(nodes) }
}
