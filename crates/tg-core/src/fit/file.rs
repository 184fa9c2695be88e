//! The `.fit.gz` file: a count, then the longitude, latitude and height of each node.

use std::path::{Path, PathBuf};

use super::write::{encode, encode_fine};
use super::{Field, Fit, Goal, Sample};
use crate::geodesy::{LonLat, Position};
use crate::grid::{FineGrid, Grid};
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

/// Fits a grid file, writes the nodes beside it and returns their number. A fine grid beside it is fitted instead.
///
/// A grid that is void, but for one line at most, has no nodes and is left without a fit.
pub fn fit_file(grid_path: &Path, goal: Goal) -> Result<usize, FileError> {
    let grid = Grid::read(grid_path)?;
    let (unfittable, path) = (|fault| FileError::invalid(grid_path, fault), path_beside(grid_path));
    let fit =
        |field: &Field, goal: Goal, encode: &dyn Fn(&[Sample]) -> Vec<u8>| match Fit::new(field, goal, &[]).nodes() {
            [] => files::remove(&path).map(|()| 0),
            nodes => files::write(&path, &encode(nodes)).map(|()| nodes.len()),
        };
    if let Some(mut fine) = FineGrid::read_beside(&grid, grid_path)? {
        // A border without nodes would run straight, as a step beside the ground one sample further in.
        fine.close_borders();
        let field = Field::of_fine_grid(&fine).map_err(unfittable)?;
        let in_centimetres = Goal { max_error: goal.max_error * 100.0, ..goal };
        return fit(&field, in_centimetres, &|nodes| encode_fine(fine.axes, &field, nodes));
    }
    let field = Field::of_grid(&grid).map_err(unfittable)?;
    fit(&field, goal, &|nodes| encode(&grid, &field, nodes))
}

/// Whether the heights of a grid file span an area, so that [`fit_file`] would give it a fit.
pub fn is_fittable(grid_path: &Path) -> bool {
    Grid::read(grid_path).is_ok_and(|grid| Field::of_grid(&grid).is_ok_and(|field| !field.outline().is_empty()))
}

/// Reads the nodes of a fit file, gzipped or not.
pub fn read(path: &Path) -> Result<Vec<Position>, FileError> {
    decode(&text::decode(&gzip::read(path)?)).map_err(|fault| FileError::invalid(path, fault))
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ParseError {
    #[error("does not start with a count of nodes")]
    NoCount,
    #[error("is cut short at node {node} of {count}")]
    CutShort { node: usize, count: usize },
    #[error("node {node} holds {word:.40}, which is not a number")]
    NotANumber { node: usize, word: String },
    #[error("holds more than its count of {0} nodes")]
    TooLong(usize),
}

pub(super) fn decode(text: &str) -> Result<Vec<Position>, ParseError> {
    let mut words = text.split_ascii_whitespace();
    let count: usize = words.next().and_then(|word| word.parse().ok()).ok_or(ParseError::NoCount)?;
    let mut nodes = Vec::with_capacity(count.min(text.len() / 6));
    for node in 1..=count {
        let mut number = || {
            let word = words.next().ok_or(ParseError::CutShort { node, count })?;
            let number = word.parse().ok().filter(|number: &f64| number.is_finite());
            number.ok_or_else(|| ParseError::NotANumber { node, word: word.to_owned() })
        };
        nodes.push(LonLat::new(number()?, number()?).at_height(number()?));
    }
    if words.next().is_some() { Err(ParseError::TooLong(count)) } else { Ok(nodes) }
}
