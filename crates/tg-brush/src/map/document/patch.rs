//! Reads a patch as the triangles that a game would draw.

use super::solid::{self, Solid};
use super::words::{self, Word};
use crate::geometry::{Vector, cross, dot, length, minus};
use crate::settings::Plane;

/// How far a triangle may lie from the curve, unless that takes more than [`MAX_STEPS`].
const MAX_ERROR: f64 = 2.0;
const MAX_STEPS: usize = 8;

/// Reads the words between the braces of a `patchDef2` or `patchDef3`.
pub(super) fn triangles(words: &[Word<'_>]) -> Vec<Solid> {
    let Some(controls) = controls(words) else { return Vec::new() };
    let grid = subdivided(&transposed(&subdivided(&transposed(&controls))));
    let mut triangles = Vec::new();
    for pair in grid.windows(2) {
        for (left, right) in pair[0].windows(2).zip(pair[1].windows(2)) {
            triangles.extend([[left[0], right[0], right[1]], [left[0], right[1], left[1]]]);
        }
    }
    let normals = || triangles.iter().map(|&[a, b, c]| cross(minus(b, a), minus(c, a)));
    let share = |plane: Plane| normals().map(move |normal| dot(normal, plane.facing().map(f64::from)));
    let planes = Plane::ALL.into_iter().filter(|&plane| share(plane).all(|share| share > 0.0));
    // A tilted patch faces several ways. Most of its area decides.
    let facing = planes.max_by(|&a, &b| share(a).sum::<f64>().total_cmp(&share(b).sum()));
    let surface =
        facing.zip(solid::bounds(grid.concat())).map(|(plane, bounds)| (plane, plane.bounds_to_surface(bounds).min[2]));
    triangles.iter().filter_map(|&corners| Solid::of_triangle(corners, surface)).collect()
}

/// The control points, column by column. `None` unless they make a whole grid.
fn controls(words: &[Word<'_>]) -> Option<Vec<Vec<Vector>>> {
    let (mut columns, mut depth) = (Vec::<Vec<Vector>>::new(), 0);
    for (index, word) in words.iter().enumerate() {
        depth += i32::from(word.text == "(") - i32::from(word.text == ")");
        match (word.text, depth) {
            ("(", 2) => columns.push(Vec::new()),
            ("(", 3) => columns.last_mut()?.push(words::vector(words[index + 1..].iter().map(|word| word.text))?),
            _ => {}
        }
    }
    let rows = columns.first()?.len();
    (columns.len() >= 3 && rows >= 3 && columns.iter().all(|column| column.len() == rows)).then_some(columns)
}

fn transposed(grid: &[Vec<Vector>]) -> Vec<Vec<Vector>> {
    (0..grid[0].len()).map(|row| grid.iter().map(|column| column[row]).collect()).collect()
}

/// Points along each line of quadratic Bézier curves. All get the same number, so they still form a grid.
fn subdivided(lines: &[Vec<Vector>]) -> Vec<Vec<Vector>> {
    let curves = |line: &[Vector]| line.windows(3).step_by(2).map(|at| [at[0], at[1], at[2]]).collect::<Vec<_>>();
    let bulge = |[a, b, c]: [Vector; 3]| length(minus(minus(a, b), minus(b, c))) / 4.0;
    let greatest = lines.iter().flat_map(|line| curves(line)).map(bulge).fold(0.0, f64::max);
    let steps = ((greatest / MAX_ERROR).sqrt().ceil() as usize).clamp(1, MAX_STEPS);
    let points = |[a, b, c]: [Vector; 3]| {
        (1..=steps).map(move |step| {
            let (on, back) = (step as f64 / steps as f64, (steps - step) as f64 / steps as f64);
            [0, 1, 2].map(|axis| back * back * a[axis] + 2.0 * back * on * b[axis] + on * on * c[axis])
        })
    };
    lines
        .iter()
        .map(|line| std::iter::once(line[0]).chain(curves(line).into_iter().flat_map(points)).collect())
        .collect()
}
