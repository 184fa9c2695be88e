//! Keeping the grade along runways within a limit, measured on the mesh's own triangles.
//!
//! A triangle's grade in one direction is linear in the surface's coefficients, so the limits enclose a convex set
//! of surfaces. Hildreth's method finds the one that is nearest to the free fit.

use geo::Vector2DOps;

use super::{Surface, Terms, dot};
use crate::geometry::{Measured, Xy, convex};
use crate::layout::PlanMesh;

/// The share of the limit that is used. The rest is left for the rounding of a model's vertices.
const HEADROOM: f64 = 0.98;

/// A triangle with less of a runway than this, in square metres, is a sliver whose grade means nothing.
const LEAST_AREA: f64 = 0.25;

const MOST_SWEEPS: usize = 300;

/// The iteration stops within this factor of the limit. Scaling the whole surface removes the rest.
const CLOSE_ENOUGH: f64 = 1.002;

impl Surface {
    /// Limits the grade in each rectangle, from its first corner towards its last, to its share of `max_slope`.
    pub(crate) fn limit_grades(&mut self, rectangles: Vec<([Xy; 4], f64)>, plan: &PlanMesh, max_slope: f64) {
        let limit = max_slope * HEADROOM;
        let mut grades = Vec::new();
        for (corners, share) in rectangles {
            let ahead = (corners[3] - corners[0]).unit().unwrap_or_default();
            let beneath = plan.parts_of(&corners).filter(|(_, part)| convex::area(part) >= LEAST_AREA);
            grades.extend(beneath.map(|(triangle, _)| self.grade_terms(plan.corners[triangle], ahead / share)));
        }
        let steepest =
            |coefficients: &Terms| grades.iter().map(|grade| dot(grade, coefficients).abs()).fold(0.0, f64::max);
        let mut pushes = vec![0.0; grades.len()];
        for _ in 0..MOST_SWEEPS {
            if steepest(&self.coefficients) <= limit * CLOSE_ENOUGH {
                break;
            }
            grades.iter().zip(&mut pushes).for_each(|(grade, push)| self.relax(grade, push, limit));
        }
        let worst = steepest(&self.coefficients);
        if worst > limit {
            self.coefficients[1..].iter_mut().for_each(|coefficient| *coefficient *= limit / worst);
        }
    }

    /// One step of Hildreth's method: replaces this constraint's earlier correction, `push`, by the least that meets it.
    fn relax(&mut self, grade: &Terms, push: &mut f64, limit: f64) {
        let weight = dot(grade, grade).max(f64::MIN_POSITIVE);
        let free = dot(grade, &self.coefficients) + *push * weight;
        let needed = (free - free.clamp(-limit, limit)) / weight;
        self.coefficients.iter_mut().zip(grade).for_each(|(coefficient, term)| *coefficient += (*push - needed) * term);
        *push = needed;
    }

    /// The grade towards `ahead` that each term alone would give a flat triangle with these corners.
    fn grade_terms(&self, [a, b, c]: [Xy; 3], ahead: Xy) -> Terms {
        let twice_area = (b - a).wedge_product(c - a);
        let (towards_b, towards_c) =
            (ahead.wedge_product(c - a) / twice_area, (b - a).wedge_product(ahead) / twice_area);
        let [at_a, at_b, at_c] = [a, b, c].map(|corner| self.terms(corner));
        std::array::from_fn(|term| (at_b[term] - at_a[term]) * towards_b + (at_c[term] - at_a[term]) * towards_c)
    }
}
