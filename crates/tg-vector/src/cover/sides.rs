//! Making the cells on both sides of a bucket's border agree, so that outlines cross it without a step.
//!
//! What becomes of such a cell depends only on the cells within [`MARGIN`] of it, so both buckets find the same.

use super::cells::{BucketCells, CoverClass};
use super::grid::CellGrid;

/// A patch that reaches this many cells from a cell is no speck.
const REACH: isize = 12;

/// Where two classes face each other for more cells than this, their outline really follows the border.
const LONGEST_STEP: usize = 12;

/// How far the lines along a border run on past the bucket's corners.
const OVERHANG: isize = LONGEST_STEP as isize + 1;

/// The cells around a bucket that decide its polygons.
pub(super) const MARGIN: usize = (OVERHANG + REACH + 1) as usize;

/// The cells along one border, in pairs: the western or northern, and the other.
struct Border {
    pairs: Vec<[usize; 2]>,
    /// From one pair to the next.
    step: isize,
}

pub(super) fn match_sides(cells: &mut BucketCells, grid: CellGrid) {
    let borders = borders(cells, grid);
    // Buckets at two latitudes must agree on it.
    let least_patch = grid.scale(0.0).least_patch();
    let mut merged = Vec::new();
    for Border { pairs, step } in &borders {
        let short = pairs.as_flattened().iter().filter(|&&cell| !is_in_long_line(cells, cell, *step));
        merged.extend(short.filter_map(|&cell| Some((cell, host_of_speck(cells, cell, least_patch)?))));
    }
    merged.into_iter().for_each(|(cell, host)| cells.classes[cell] = host);
    for Border { pairs, .. } in &borders {
        let classes = |pair: &[usize; 2]| pair.map(|cell| cells.classes[cell]);
        let steps =
            pairs.chunk_by(|pair, next| classes(pair) == classes(next)).filter(|step| step.len() <= LONGEST_STEP);
        for &[one, other] in Vec::from_iter(steps.flatten()) {
            cells.classes[one] = cells.classes[other];
        }
    }
}

/// Meridians, then parallels. Every eighth of a degree counts, since the next row may have narrower buckets.
fn borders(cells: &BucketCells, grid: CellGrid) -> Vec<Border> {
    let [columns, rows] = cells.size.map(|count| count as isize);
    let meridians = (0..=columns).step_by(grid.per_eighth[0]).map(|x| Border {
        pairs: (-OVERHANG..rows + OVERHANG).map(|y| [cells.index(x - 1, y), cells.index(x, y)]).collect(),
        step: cells.stride(),
    });
    let parallels = [0, rows].map(|y| Border {
        pairs: (-OVERHANG..columns + OVERHANG).map(|x| [cells.index(x, y - 1), cells.index(x, y)]).collect(),
        step: 1,
    });
    meridians.chain(parallels).collect()
}

/// A quick test that spares most cells the flood fill.
fn is_in_long_line(cells: &BucketCells, cell: usize, step: isize) -> bool {
    let is_same = |steps: isize| cells.classes[cell.wrapping_add_signed(steps * step)] == cells.classes[cell];
    (1..=REACH).all(is_same) || (-REACH..0).all(is_same)
}

/// The class that most surrounds the patch at `start`, if that is a speck.
fn host_of_speck(cells: &BucketCells, start: usize, least_patch: usize) -> Option<CoverClass> {
    let mut seen = [0_u32; 2 * REACH as usize + 1];
    seen[REACH as usize] = 1 << REACH;
    let (mut pending, mut others, mut count) = (vec![[0, 0]], Vec::new(), 0);
    while let Some([x, y]) = pending.pop() {
        count += 1;
        if count >= least_patch || isize::abs(x).max(isize::abs(y)) == REACH {
            return None;
        }
        for [x, y] in (0..9).map(|at| [x + at % 3 - 1, y + at / 3 - 1]) {
            let (row, bit) = (&mut seen[(y + REACH) as usize], 1 << (x + REACH));
            if *row & bit == 0 {
                *row |= bit;
                match cells.classes[start.wrapping_add_signed(y * cells.stride() + x)] {
                    class if class == cells.classes[start] => pending.push([x, y]),
                    other => others.push(other),
                }
            }
        }
    }
    super::sieve::host_among(&mut others)
}
