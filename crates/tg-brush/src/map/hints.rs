//! Boxes of hint faces, which make a compiler cut along the grid before it cuts along any slope.

use std::ops::Range;

use crate::geometry::Bounds;
use crate::mesh::{Terrain, edges};

/// The longest side of a box on a decimated surface, in cells.
const MAX_SIDE: usize = 15;

/// The columns and rows of some cells.
type Cells = [Range<usize>; 2];

pub(crate) fn boxes(terrain: &Terrain) -> Vec<Bounds> {
    let heights = &terrain.surface.heights;
    let Bounds { min: [.., back], max: [.., front] } = heights.bounds();
    let bounds = |[columns, rows]: Cells| Bounds {
        min: [heights.columns[columns.start], heights.rows[rows.start], back],
        max: [heights.columns[columns.end], heights.rows[rows.end], front],
    };
    let areas = if terrain.settings.decimate > 0.0 { uncut_areas(terrain) } else { checkerboard(heights.cells()) };
    areas.into_iter().map(bounds).collect()
}

fn each_cell([columns, rows]: Cells) -> impl Iterator<Item = (usize, usize)> {
    columns.flat_map(move |i| rows.clone().map(move |j| (i, j)))
}

/// Every other cell, which is enough to put a face on each inner grid line.
fn checkerboard([across, up]: [usize; 2]) -> Vec<Cells> {
    each_cell([0..across, 0..up]).filter(|(i, j)| (i + j) % 2 == 0).map(|(i, j)| [i..i + 1, j..j + 1]).collect()
}

/// Rectangles whose outlines follow the edges of triangles, the smallest first, none overlapping another.
fn uncut_areas(terrain: &Terrain) -> Vec<Cells> {
    let [across, up] = terrain.surface.heights.cells();
    let runs = Runs::of(terrain);
    let mut areas = Vec::new();
    for (i, j) in each_cell([0..across, 0..up]) {
        for width in 1..=runs.along_h[i][j].min(MAX_SIDE).min(across - 1) {
            for height in (width / 2).max(1)..=runs.along_v[i][j].min(MAX_SIDE).min(up - 1) {
                if runs.along_h[i][j + height] >= width && runs.along_v[i + width][j] >= height {
                    areas.push([i..i + width, j..j + height]);
                }
            }
        }
    }
    areas.sort_by_key(|[columns, rows]| columns.len() * rows.len());
    let mut taken = vec![vec![false; up]; across];
    areas.retain(|area| {
        let is_free = each_cell(area.clone()).all(|(i, j)| !taken[i][j]);
        if is_free {
            each_cell(area.clone()).for_each(|(i, j)| taken[i][j] = true);
        }
        is_free
    });
    // With every cell in a box, the last box would add no face that its neighbours lack.
    areas.truncate(across * up - 1);
    areas
}

/// For each vertex, by column and row: the length in cells of the unbroken line of triangle edges from it.
struct Runs {
    along_h: Vec<Vec<usize>>,
    along_v: Vec<Vec<usize>>,
}

impl Runs {
    fn of(terrain: &Terrain) -> Self {
        let [across, up] = terrain.surface.heights.cells();
        let mut along_h = vec![vec![0; up + 1]; across + 1];
        let mut along_v = along_h.clone();
        for [a, b, _] in terrain.surface.triangles.iter().copied().flat_map(edges) {
            let (start, end) = (a.min(b), a.max(b));
            if start.row() == end.row() {
                along_h[start.column()..end.column()].iter_mut().for_each(|column| column[start.row()] = 1);
            } else if start.column() == end.column() {
                along_v[start.column()][start.row()..end.row()].fill(1);
            }
        }
        for (i, j) in (0..=across).rev().flat_map(|i| (0..=up).rev().map(move |j| (i, j))) {
            if along_h[i][j] > 0 {
                along_h[i][j] += along_h[i + 1][j];
            }
            if along_v[i][j] > 0 {
                along_v[i][j] += along_v[i][j + 1];
            }
        }
        Self { along_h, along_v }
    }
}
