//! Fewer triangles for nearly the same surface.

use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};
use tg_core::fit::{Field, Fit, Goal, Sample};

use crate::geometry::{Point, dot, minus, normal};
use crate::heights::{Heights, vertex};
use crate::terrain::{Triangle, edges};
use crate::{Error, Settings};

/// The tangent of 20 degrees. A sharper corner on the border makes a sliver, which compilers handle badly.
const SLIVER_SLOPE: f64 = 0.363_970_234_266_202_3;

/// Adds what is required, and nothing more.
const NO_GOAL: Goal = Goal::new(0, 0, 0.0);

/// Triangles between the corners, the fixed points and the vertices that matter most, sorted by place.
pub(crate) fn triangles(heights: &Heights, settings: &Settings) -> Result<Vec<Triangle>, Error> {
    let field = Field::new(heights.columns.len(), heights.rows.len(), &heights.rises).map_err(Error::settings)?;
    let fixed: Vec<Sample> = settings.fixed_points().map(|fix| vertex(fix.vertex.0, fix.vertex.1)).collect();
    let target = settings.vertices_to_keep();
    let mut fit = Fit::new(&field, NO_GOAL, &fixed);
    // In rounds, so that nearly all the vertices that the border needs come out of the budget.
    while fit.nodes().len() < target {
        let before = fit.nodes().len();
        fit.extend(Goal::new(0, target - (target - before) / 4, 0.0), &[]);
        if fit.nodes().len() == before {
            break;
        }
        split_border_slivers(&mut fit, heights);
    }

    let mut triangles: Vec<Triangle> = fit.triangles().collect();
    if triangles.iter().any(|&triangle| is_squashed(triangle, heights)) {
        triangles = triangulate_in_place(fit.nodes(), heights)?;
    }
    triangles.sort_unstable();
    Ok(triangles)
}

fn split_border_slivers(fit: &mut Fit<'_>, heights: &Heights) {
    loop {
        let border = fit.triangles().flat_map(edges).filter(|&[a, b, _]| heights.is_on_border(a, b));
        let middles: Vec<Sample> = border.filter_map(|edge| middle_of_sliver(edge, heights)).collect();
        if middles.is_empty() {
            return;
        }
        fit.extend(NO_GOAL, &middles);
    }
}

/// The vertex half-way from `a` to `b`, if there is one and the triangle is sharp at either.
fn middle_of_sliver([a, b, opposite]: Triangle, heights: &Heights) -> Option<Sample> {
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
fn is_squashed(triangle: Triangle, heights: &Heights) -> bool {
    let mean_cell = |lines: &[i32]| f64::from(lines[lines.len() - 1] - lines[0]) / (lines.len() - 1) as f64;
    let cells = normal(triangle.map(|corner| [corner.column() as i32, corner.row() as i32, 0]))[2];
    let nominal = cells * mean_cell(&heights.columns) * mean_cell(&heights.rows);
    normal(triangle.map(|corner| heights.point(corner)))[2] < nominal / 2.0
}

struct Placed(Sample, Point);

impl HasPosition for Placed {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.1[0].into(), self.1[1].into())
    }
}

/// The Delaunay triangles of `nodes` where they really lie.
fn triangulate_in_place(nodes: &[Sample], heights: &Heights) -> Result<Vec<Triangle>, Error> {
    let placed = nodes.iter().map(|&node| Placed(node, heights.point(node))).collect();
    let mesh = DelaunayTriangulation::<Placed>::bulk_load(placed).map_err(Error::settings)?;
    Ok(mesh.inner_faces().map(|face| face.vertices().map(|corner| corner.data().0)).collect())
}
