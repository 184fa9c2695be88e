//! Triangles between grid vertices, and the regular triangulation.

use tg_core::fit::Sample;

use crate::heights::vertex;

/// Three vertices, anticlockwise with H to the right and V up.
pub(crate) type Triangle = [Sample; 3];

/// The edges of a triangle, each with the corner opposite.
pub(crate) fn edges([a, b, c]: Triangle) -> [Triangle; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}

/// Two triangles to a cell, with the diagonals alternating like a checkerboard.
pub(super) fn regular([across, up]: [usize; 2]) -> Vec<Triangle> {
    let halves = |(i, j): (usize, usize)| {
        let [a, b, c, d] = [vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1), vertex(i, j + 1)];
        if (i + j) % 2 == 1 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] }
    };
    (0..across).flat_map(|i| (0..up).map(move |j| (i, j))).flat_map(halves).collect()
}
