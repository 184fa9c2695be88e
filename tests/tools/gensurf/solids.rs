//! Brushes rebuilt from their planes, in exact arithmetic.

use std::collections::BTreeSet;

use super::reader::{Brush, Face, Point};

type Vector = [i128; 3];

fn cross(a: Vector, b: Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(p, q)| a[p] * b[q] - a[q] * b[p])
}

fn dot(a: Vector, b: Vector) -> i128 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Face {
    pub(super) fn outward(&self) -> Vector {
        let from_middle = |end: usize| [0, 1, 2].map(|axis| (self.points[end][axis] - self.points[1][axis]).into());
        cross(from_middle(0), from_middle(2))
    }

    fn distance(&self) -> i128 {
        dot(self.outward(), self.points[1].map(i128::from))
    }

    /// Positive outside the brush.
    pub(super) fn side_of(&self, point: Point) -> i128 {
        dot(self.outward(), point.map(i128::from)) - self.distance()
    }
}

/// Where three planes meet behind all others. Expects whole numbers and a closed convex solid that uses every face.
pub(super) fn corners(brush: &Brush) -> BTreeSet<Point> {
    let mut corners = BTreeSet::new();
    for faces in (0..brush.len()).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c]))) {
        let [a, b, c] = faces.map(|face| brush[face].outward());
        let [to_a, to_b, to_c] = faces.map(|face| brush[face].distance());
        let scale = dot(a, cross(b, c));
        let scaled = [0, 1, 2].map(|at| to_a * cross(b, c)[at] + to_b * cross(c, a)[at] + to_c * cross(a, b)[at]);
        let is_behind = |face: &Face| (dot(face.outward(), scaled) - face.distance() * scale) * scale.signum() <= 0;
        if scale != 0 && brush.iter().all(is_behind) {
            assert!(scaled.iter().all(|at| at % scale == 0), "a corner between whole numbers: {brush:?}");
            corners.insert(scaled.map(|at| (at / scale) as i64));
        }
    }
    let on_faces = brush.iter().map(|face| corners.iter().filter(|&&corner| face.side_of(corner) == 0).count());
    assert!(
        on_faces.clone().all(|count| count >= 3 && count < corners.len()),
        "a face without area or depth: {brush:?}"
    );
    assert_eq!(corners.len() + brush.len(), on_faces.sum::<usize>() / 2 + 2, "not closed: {brush:?}");
    corners
}

/// The lowest and the highest corner of the box around some brushes.
pub(super) fn bounds<'a>(brushes: impl IntoIterator<Item = &'a Brush>) -> [Point; 2] {
    let points: Vec<Point> = brushes.into_iter().flat_map(corners).collect();
    [i64::min, i64::max].map(|pick| [0, 1, 2].map(|axis| points.iter().map(|at| at[axis]).reduce(pick).unwrap()))
}

/// The share of the way from `from` to `to` at which the line enters a brush, and the face that it enters by.
pub(super) fn first_hit<'a>(
    brushes: impl IntoIterator<Item = &'a Brush>,
    from: Point,
    to: Point,
) -> Option<(f64, &'a Face)> {
    let hit = |brush: &'a Brush| {
        let (mut enters, mut leaves) = ((0.0, &brush[0]), 1.0_f64);
        for face in brush {
            let [before, after] = [from, to].map(|point| face.side_of(point) as f64);
            let share = before / (before - after);
            match (before > 0.0, after > 0.0) {
                (true, true) => return None,
                (true, false) if share > enters.0 => enters = (share, face),
                (false, true) => leaves = leaves.min(share),
                _ => {}
            }
        }
        (enters.0 <= leaves).then_some(enters)
    };
    brushes.into_iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Whether one of the brush's own planes, or one along the axes, parts it from a box.
pub(super) fn is_clear_of(brush: &Brush, [min, max]: [Point; 2]) -> bool {
    let [low, high] = bounds([brush]);
    let box_corners =
        || (0..8).map(|bits| [0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { min[axis] } else { max[axis] }));
    (0..3).any(|axis| high[axis] <= min[axis] || max[axis] <= low[axis])
        || brush.iter().any(|face| box_corners().all(|corner| face.side_of(corner) >= 0))
}
