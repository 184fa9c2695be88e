//! The `.fit.gz` file: a count, then the longitude, latitude and height of each node.

use std::io::Write;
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
    let (mut longitudes, mut latitudes) = (Labels::new(grid.columns()), Labels::new(grid.rows()));
    let mut bytes = format!("{}\n", nodes.len()).into_bytes();
    bytes.reserve(36 * nodes.len());
    for &node in nodes {
        bytes.extend_from_slice(longitudes.of(node.column()));
        bytes.extend_from_slice(latitudes.of(node.row()));
        bytes.extend_from_slice(itoa::Buffer::new().format(field.height(node)).as_bytes());
        bytes.extend_from_slice(b".00\n");
    }
    bytes
}

/// The coordinates along an axis as text, each made when it is first needed.
struct Labels {
    axis: Axis,
    texts: Vec<Vec<u8>>,
}

impl Labels {
    fn new(axis: Axis) -> Self {
        Self { axis, texts: vec![Vec::new(); axis.count as usize] }
    }

    /// Signed, with 8 decimals and a space. Integers print much faster than floats.
    fn of(&mut self, index: usize) -> &[u8] {
        let text = &mut self.texts[index];
        if text.is_empty() {
            let seconds = i64::from(self.axis.origin) + index as i64 * i64::from(self.axis.step);
            let (sign, seconds) = (if seconds < 0 { '-' } else { '+' }, seconds.unsigned_abs());
            text.reserve(16);
            // Writing to memory cannot fail.
            let _ = write!(text, "{sign}{}.{:08} ", seconds / 3600, (seconds % 3600 * 100_000_000 + 1800) / 3600);
        }
        text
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
