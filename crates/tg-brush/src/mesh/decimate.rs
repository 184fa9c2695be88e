//! Decimation by greedy insertion: fewer triangles for nearly the same surface.

use std::collections::HashSet;

use rayon::prelude::*;
use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};
use tg_core::fit::{Field, Fit, Goal, Sample};

use super::triangle::{Triangle, edges};
use crate::Error;
use crate::geometry::{Point, dot, minus, normal};
use crate::heights::{HeightField, vertex};
use crate::settings::Settings;

/// The tangent of 20 degrees. A sharper corner on the border makes a sliver, which compilers handle badly.
const SLIVER_SLOPE: f64 = 0.363_970_234_266_202_3;

/// A goal that inserts only the vertices that are passed to the fitter.
const NO_GOAL: Goal = Goal::new(0, 0, 0.0);

/// A vertex with no more height error than this is not worth inserting.
const CLOSE_ENOUGH: f64 = 0.5;

/// The decimated triangulation, sorted. Its surface passes through every fixed point.
pub(crate) fn triangles(heights: &HeightField, settings: &Settings) -> Result<Vec<Triangle>, Error> {
    let field = Field::new(heights.columns.len(), heights.rows.len(), &heights.heights).map_err(Error::settings)?;
    let target = settings.vertices_to_keep();
    let mut fit = Fit::new(&field, NO_GOAL, &[]);
    // The fitter takes cells as square. If they are not, the last vertices go where the real triangles need them.
    let fitters_share = if has_square_cells(heights) { target } else { target - target / 4 };
    grow(&mut fit, heights, fitters_share, |fit, most| {
        fit.extend(Goal::new(0, most, 0.0), &[]);
        Ok(())
    })?;
    if !has_square_cells(heights) {
        grow(&mut fit, heights, target, |fit, most| {
            let missed = worst_vertices(&delaunay(fit, heights)?, heights, |_| true);
            fit.extend(NO_GOAL, &missed[..missed.len().min(most - fit.nodes().len())]);
            Ok(())
        })?;
    }

    let fixed: HashSet<(usize, usize)> = settings.fixed_points().map(|fix| fix.vertex).collect();
    let is_fixed = |at: Sample| fixed.contains(&(at.column(), at.row()));
    loop {
        let mut triangles = delaunay(&fit, heights)?;
        if has_square_cells(heights) && triangles.iter().any(|&triangle| is_degenerate(triangle, heights)) {
            triangles = triangulate_in_place(fit.nodes(), heights)?;
        }
        let missed = if fixed.is_empty() { Vec::new() } else { worst_vertices(&triangles, heights, is_fixed) };
        if missed.is_empty() {
            triangles.sort_unstable();
            return Ok(triangles);
        }
        fit.extend(NO_GOAL, &missed);
    }
}

/// Grows the fit to `target` nodes with `add`. Slivers on the border are split after each round, so that most of the
/// vertices that this adds count towards the target.
fn grow(
    fit: &mut Fit<'_>,
    heights: &HeightField,
    target: usize,
    add: impl Fn(&mut Fit<'_>, usize) -> Result<(), Error>,
) -> Result<(), Error> {
    while fit.nodes().len() < target {
        let before = fit.nodes().len();
        add(fit, target - (target - before) / 4)?;
        if fit.nodes().len() == before {
            break;
        }
        split_border_slivers(fit, heights)?;
    }
    Ok(())
}

/// The candidate with the greatest error in each triangle, worst first, down to half the greatest error of all.
fn worst_vertices(
    triangles: &[Triangle],
    heights: &HeightField,
    is_candidate: impl Fn(Sample) -> bool + Sync,
) -> Vec<Sample> {
    let mut missed: Vec<_> =
        triangles.par_iter().filter_map(|&triangle| worst_in(triangle, heights, &is_candidate)).collect();
    missed.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    missed.iter().take_while(|(error, _)| *error > missed[0].0 / 2.0).map(|&(_, at)| at).collect()
}

fn worst_in(triangle: Triangle, heights: &HeightField, is_candidate: impl Fn(Sample) -> bool) -> Option<(f64, Sample)> {
    let corners @ [a, b, c] = triangle.map(|corner| heights.point(corner));
    let slope = normal(corners);
    let span = |[a, b, c]: [usize; 3]| a.min(b).min(c)..=a.max(b).max(c);
    let mut worst = None;
    for i in span(triangle.map(Sample::column)) {
        for at in span(triangle.map(Sample::row)).map(|j| vertex(i, j)) {
            let point = heights.point(at);
            if [[a, b], [b, c], [c, a]].iter().all(|&[from, to]| normal([from, to, point])[2] >= 0.0) {
                let error = (dot(slope, minus(point, a).map(f64::from)) / slope[2]).abs();
                if error > worst.map_or(CLOSE_ENOUGH, |(error, _)| error) && !triangle.contains(&at) && is_candidate(at)
                {
                    worst = Some((error, at));
                }
            }
        }
    }
    worst
}

fn mean_cell(lines: &[i32]) -> f64 {
    f64::from(lines[lines.len() - 1] - lines[0]) / (lines.len() - 1) as f64
}

/// Ignores the rounding of single grid lines.
fn has_square_cells(heights: &HeightField) -> bool {
    mean_cell(&heights.columns) == mean_cell(&heights.rows)
}

fn delaunay(fit: &Fit<'_>, heights: &HeightField) -> Result<Vec<Triangle>, Error> {
    if has_square_cells(heights) { Ok(fit.triangles().collect()) } else { triangulate_in_place(fit.nodes(), heights) }
}

fn split_border_slivers(fit: &mut Fit<'_>, heights: &HeightField) -> Result<(), Error> {
    loop {
        let border =
            delaunay(fit, heights)?.into_iter().flat_map(edges).filter(|&[a, b, _]| heights.is_on_border(a, b));
        let middles: Vec<Sample> = border.filter_map(|edge| middle_of_sliver(edge, heights)).collect();
        if middles.is_empty() {
            return Ok(());
        }
        fit.extend(NO_GOAL, &middles);
    }
}

/// The vertex half-way from `a` to `b`, if there is one and the triangle is sharp at either.
fn middle_of_sliver([a, b, opposite]: Triangle, heights: &HeightField) -> Option<Sample> {
    let middle = vertex(a.column().midpoint(b.column()), a.row().midpoint(b.row()));
    let [start, end, apex] = [a, b, opposite].map(|corner| flat(heights.point(corner)));
    let along = |from, to| dot(minus(to, from).map(f64::from), minus(apex, from).map(f64::from));
    let is_sharp = normal([start, end, apex])[2] < SLIVER_SLOPE * along(start, end).max(along(end, start));
    (is_sharp && middle != a && middle != b).then_some(middle)
}

fn flat([h, v, _]: Point) -> Point {
    [h, v, 0]
}

/// The fitter takes all cells as equal. Where rounding made them unequal, a thin triangle may flatten or turn over.
fn is_degenerate(triangle: Triangle, heights: &HeightField) -> bool {
    let cells = normal(triangle.map(|corner| [corner.column() as i32, corner.row() as i32, 0]))[2];
    let nominal = cells * mean_cell(&heights.columns) * mean_cell(&heights.rows);
    normal(triangle.map(|corner| heights.point(corner)))[2] < nominal / 2.0
}

struct PlacedSample(Sample, Point);

impl HasPosition for PlacedSample {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.1[0].into(), self.1[1].into())
    }
}

/// The Delaunay triangles of `nodes` in map units, not in grid indices.
fn triangulate_in_place(nodes: &[Sample], heights: &HeightField) -> Result<Vec<Triangle>, Error> {
    let placed = nodes.iter().map(|&node| PlacedSample(node, heights.point(node))).collect();
    let mesh = DelaunayTriangulation::<PlacedSample>::bulk_load(placed).map_err(Error::settings)?;
    Ok(mesh.inner_faces().map(|face| face.vertices().map(|corner| corner.data().0)).collect())
}
