//! Merging specks into what surrounds them.
//!
//! A plain sieve starves a class that comes in scattered patches. So a class that has lost too much gets its largest
//! specks back, grown to the size of the smallest patch.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use disjoint::DisjointSet;

use super::cells::{BucketCells, ClassRuns, CoverClass, NO_DATA, OUTSIDE};
use super::grid::CellScale;

/// A speck whose host is not yet known.
const VACANT: CoverClass = OUTSIDE - 1;

/// The share of its cells that a class may lose, beside the area of one patch.
const ALLOWED_LOSS: f64 = 0.02;

/// A speck of fewer pixels is noise, and never comes back.
const LEAST_PIXELS_TO_RETURN: f64 = 1.5;

/// A class with too few specks to make up its loss may grow each to this many times the smallest patch.
const MOST_GROWTH: usize = 3;

struct Speck {
    class: CoverClass,
    host: CoverClass,
    cells: Vec<usize>,
}

/// Leaves the bucket's outermost cells as they are. Returns how many cells each class had before.
pub(super) fn sieve(cells: &mut BucketCells, scale: &CellScale) -> BTreeMap<CoverClass, usize> {
    let runs = ClassRuns::of(cells);
    let mut counts = BTreeMap::<CoverClass, usize>::new();
    for run in runs.all.iter().filter(|run| run.class != OUTSIDE) {
        *counts.entry(run.class).or_default() += (run.end - run.start) as usize;
    }
    let mut specks = specks(cells, &runs, scale.least_patch());
    merge(cells, &mut specks);
    repay(cells, specks, &counts, scale);
    counts
}

/// In the order of their first cells. Cells that touch at a corner are of one patch.
fn specks(cells: &BucketCells, runs: &ClassRuns, least_patch: usize) -> Vec<Speck> {
    let [columns, rows] = cells.size;
    let mut patches = DisjointSet::with_len(runs.all.len());
    for row in 1..rows {
        let mut above = runs.row(row - 1);
        for number in runs.row(row) {
            let run = runs.all[number];
            while runs.all[above.start].end < run.start {
                above.start += 1;
            }
            for other in above.clone().take_while(|&other| runs.all[other].start <= run.end) {
                if runs.all[other].class == run.class {
                    patches.join(other, number);
                }
            }
        }
    }
    let numbered = || (0..rows).flat_map(|row| runs.row(row).map(move |number| (row, number, runs.all[number])));
    let mut sizes = vec![0; runs.all.len()];
    for (row, number, run) in numbered() {
        let is_outermost = row == 0 || row == rows - 1 || run.start == 0 || run.end as usize >= columns;
        sizes[patches.root_of(number)] += if is_outermost { least_patch } else { (run.end - run.start) as usize };
    }
    let (mut specks, mut speck_of_patch) = (Vec::new(), vec![None; runs.all.len()]);
    for (row, number, run) in numbered() {
        let patch = patches.root_of(number);
        if sizes[patch] < least_patch {
            let speck = *speck_of_patch[patch].get_or_insert_with(|| {
                specks.push(Speck { class: run.class, host: VACANT, cells: Vec::with_capacity(sizes[patch]) });
                specks.len() as u32 - 1
            });
            let [start, end] = [run.start, run.end].map(|column| cells.index(column as isize, row as isize));
            specks[speck as usize].cells.extend(start..end);
        }
    }
    specks
}

/// Each speck finds a host: the cell above its first is no speck, or one that has been merged.
fn merge(cells: &mut BucketCells, specks: &mut [Speck]) {
    specks.iter().flat_map(|speck| &speck.cells).for_each(|&cell| cells.classes[cell] = VACANT);
    let mut touching = Vec::new();
    for speck in specks {
        let beside = speck.cells.iter().flat_map(|&cell| cells.around(cell).into_iter().step_by(2));
        touching.clear();
        touching.extend(beside.map(|cell| cells.classes[cell]).filter(|&class| class != VACANT));
        speck.host = host_among(&mut touching).unwrap_or(speck.class);
        speck.cells.iter().for_each(|&cell| cells.classes[cell] = speck.host);
    }
}

/// The most common class, and of several the lowest. No data is the last resort.
pub(super) fn host_among(classes: &mut [CoverClass]) -> Option<CoverClass> {
    classes.sort_unstable();
    let groups = classes.chunk_by(|one, other| one == other);
    groups.min_by_key(|group| (group[0] == NO_DATA, Reverse(group.len()))).map(|group| group[0])
}

fn repay(cells: &mut BucketCells, mut specks: Vec<Speck>, counts: &BTreeMap<CoverClass, usize>, scale: &CellScale) {
    let least_patch = scale.least_patch();
    let allowance = |count: usize| (count as f64 * ALLOWED_LOSS) as isize + least_patch as isize;
    let mut debts: BTreeMap<CoverClass, isize> =
        counts.iter().map(|(&class, &count)| (class, -allowance(count))).collect();
    let transfer = |debts: &mut BTreeMap<CoverClass, isize>, from: CoverClass, to: CoverClass, count: usize| {
        *debts.entry(from).or_default() += count as isize;
        *debts.entry(to).or_default() -= count as isize;
    };
    specks.iter().for_each(|speck| transfer(&mut debts, speck.class, speck.host, speck.cells.len()));

    let least_cells = (LEAST_PIXELS_TO_RETURN * scale.cells_per_pixel()) as usize;
    specks.retain(|speck| speck.class != NO_DATA && speck.class != speck.host && speck.cells.len() > least_cells);
    // Specks of one size are shuffled, or those that return would all lie in the north.
    let shuffled = |cell: usize| (cell as u32).wrapping_mul(0x9E37_79B9);
    specks.sort_by_key(|speck| (Reverse(speck.cells.len()), shuffled(speck.cells[0])));
    let mut left = BTreeMap::<CoverClass, usize>::new();
    specks.iter().for_each(|speck| *left.entry(speck.class).or_default() += 1);
    for speck in &specks {
        let left = left.entry(speck.class).or_default();
        if let Ok(debt @ 1..) = usize::try_from(debts[&speck.class]) {
            let size = grow(cells, speck, (debt / *left).clamp(least_patch, MOST_GROWTH * least_patch), scale);
            transfer(&mut debts, speck.host, speck.class, size);
        }
        *left -= 1;
    }
}

/// Puts a speck back, and adds the cells of its host that are nearest to its middle. Returns its size.
fn grow(cells: &mut BucketCells, speck: &Speck, wanted: usize, scale: &CellScale) -> usize {
    speck.cells.iter().for_each(|&cell| cells.classes[cell] = speck.class);
    let mut size = speck.cells.len();
    let middle =
        [0, 1].map(|axis| speck.cells.iter().map(|&cell| cells.place(cell)[axis]).sum::<isize>() as f64 / size as f64);
    let beside = |cells: &BucketCells, cell: usize| {
        let around = cells.around(cell);
        [0, 2, 4, 6].map(|side| {
            let place = cells.place(around[side]);
            let [east, south] = [0, 1].map(|axis| (place[axis] as f64 - middle[axis]) * scale.cell[axis]);
            Reverse(((east * east + south * south) as u64, around[side]))
        })
    };
    let mut nearest: BinaryHeap<_> = speck.cells.iter().flat_map(|&cell| beside(cells, cell)).collect();
    while size < wanted
        && let Some(Reverse((_, cell))) = nearest.pop()
    {
        if cells.classes[cell] == speck.host && can_be_spared(cells, cell) {
            (cells.classes[cell], size) = (speck.class, size + 1);
            nearest.extend(beside(cells, cell));
        }
    }
    size
}

/// Whether a cell is not among the outermost, and its patch stays in one piece without it.
fn can_be_spared(cells: &BucketCells, cell: usize) -> bool {
    let around = cells.around(cell).map(|other| cells.classes[other]);
    let is_same = |at: usize| around[at % 8] == cells.classes[cell];
    !around.contains(&OUTSIDE) && (0..8).filter(|&at| is_same(at) != is_same(at + 1)).count() == 2
}
