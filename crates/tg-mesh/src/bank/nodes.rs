//! The height nodes that a mesh needs to follow banks: the corners of a quadtree over a lattice.

/// The cells along each side of a block.
pub const BLOCK_CELLS: i64 = 8;

/// Metres by which a mesh may miss a bank.
pub const TOLERANCE: f64 = 1.0;

const SIDE: usize = BLOCK_CELLS as usize + 1;

/// The points of a lattice that become nodes, as sorted columns and rows.
///
/// `sample` gives the height at a point, and the height that the mesh would have there without banks.
/// The block `[1, 0]` starts at column [`BLOCK_CELLS`] of row 0. A block in which banks change nothing gets no nodes.
pub fn nodes<Error>(
    blocks: impl IntoIterator<Item = [i64; 2]>,
    mut sample: impl FnMut([i64; 2]) -> Result<[f64; 2], Error>,
) -> Result<Vec<[i64; 2]>, Error> {
    let mut nodes = Vec::new();
    for block in blocks {
        let on_lattice = |[x, y]: [usize; 2]| [block[0] * BLOCK_CELLS + x as i64, block[1] * BLOCK_CELLS + y as i64];
        let (mut heights, mut is_changed) = ([[0.0; SIDE]; SIDE], false);
        for [x, y] in square([0, 0], SIDE - 1) {
            let [height, plain] = sample(on_lattice([x, y]))?;
            heights[x][y] = height;
            is_changed |= (height - plain).abs() > TOLERANCE;
        }
        if is_changed {
            refine(&heights, [0, 0], SIDE - 1, &mut |corner| nodes.push(on_lattice(corner)));
        }
    }
    nodes.sort_unstable();
    nodes.dedup();
    Ok(nodes)
}

fn square([x, y]: [usize; 2], size: usize) -> impl Iterator<Item = [usize; 2]> {
    (x..=x + size).flat_map(move |x| (y..=y + size).map(move |y| [x, y]))
}

/// Keeps the corners of a square if they describe it, and otherwise those of its quarters.
fn refine(heights: &[[f64; SIDE]; SIDE], [x, y]: [usize; 2], size: usize, keep: &mut impl FnMut([usize; 2])) {
    let corners = |size| [[x, y], [x + size, y], [x, y + size], [x + size, y + size]];
    let [origin, east, north, far] = corners(size).map(|[x, y]| heights[x][y]);
    let fits = |[column, row]: [usize; 2]| {
        let [u, v] = [column - x, row - y].map(|cells| cells as f64 / size as f64);
        let plane = origin + u * (east - origin) + v * (north - origin);
        // The mesher may cut the square along either diagonal.
        let twisted = [u.min(v), (u + v - 1.0).max(0.0)].map(|share| plane + share * (origin + far - east - north));
        twisted.iter().all(|height| (height - heights[column][row]).abs() <= TOLERANCE)
    };
    if size == 1 || square([x, y], size).all(fits) {
        corners(size).into_iter().for_each(keep);
    } else {
        corners(size / 2).into_iter().for_each(|corner| refine(heights, corner, size / 2, keep));
    }
}
