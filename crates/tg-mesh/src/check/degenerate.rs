//! Telling a degenerate triangle from a sound sliver that rounding has flattened.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use tg_core::geodesy::Vector;

use super::{Boundary, Defect};
use crate::btg::{Corner, Model};

/// Widths in metres: the most that rounding gives a flat triangle, and that of exactly collinear corners.
const NEARLY_FLAT: f64 = 0.001;
const FLAT: f64 = 1e-9;

pub(super) struct Finder<'a> {
    model: &'a Model,
    /// Most models have no flat triangle, and never need these.
    open_edges: OnceCell<FxHashSet<[[u64; 3]; 2]>>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        Self { model, open_edges: OnceCell::new() }
    }

    /// A sound sliver shares all its edges with its neighbours, or at least one if it lies on the model's boundary.
    pub(super) fn defect(&self, triangle: &[Corner; 3]) -> Option<Defect> {
        let [a, b, c] = triangle.map(|corner| self.model.position(corner.vertex));
        let (a, b, c) = (a?, b?, c?);
        let longest = [b - a, c - b, a - c].map(Vector::length).into_iter().fold(0.0, f64::max);
        let width = (b - a).cross(c - a).length() / longest;
        if width > NEARLY_FLAT {
            return None;
        }
        let open_edges = self.open_edges.get_or_init(|| Boundary::of(self.model).edges.into_iter().map(bits).collect());
        let open = [[a, b], [b, c], [c, a]].into_iter().filter(|&edge| open_edges.contains(&bits(edge))).count();
        (open == 3 || (open > 0 && width <= FLAT)).then_some(Defect::Flat)
    }
}

fn bits(edge: [Vector; 2]) -> [[u64; 3]; 2] {
    edge.map(|end| [end.x, end.y, end.z].map(f64::to_bits))
}
