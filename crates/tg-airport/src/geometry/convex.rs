//! Clipping convex polygons, whose corners run anticlockwise.

use geo::Vector2DOps;

use super::planar::{Measured, Xy, edges};

/// A polygon thinner than this, in metres, is lost in a model's rounding.
const THINNEST: f64 = 0.0005;

pub(crate) fn area(polygon: &[Xy]) -> f64 {
    let fan = polygon.iter().skip(1).zip(polygon.iter().skip(2));
    fan.map(|(&one, &next)| (one - polygon[0]).wedge_product(next - polygon[0])).sum::<f64>() / 2.0
}

pub(crate) fn is_visible(polygon: &[Xy]) -> bool {
    let perimeter: f64 = edges(polygon).map(|(from, to)| (to - from).length()).sum();
    2.0 * area(polygon) > THINNEST * perimeter
}

/// Whether all of `other` lies to the right of one side of `polygon`, or barely across it.
fn has_side_against(polygon: &[Xy], other: &[Xy]) -> bool {
    edges(polygon).any(|(from, to)| {
        let side = to - from;
        let slack = THINNEST * THINNEST * side.magnitude_squared();
        let is_outside = |depth: f64| depth <= 0.0 || depth * depth < slack;
        slack > 0.0 && other.iter().all(|&corner| is_outside(side.wedge_product(corner - from)))
    })
}

pub(crate) fn overlap(one: &[Xy], other: &[Xy]) -> bool {
    !has_side_against(one, other) && !has_side_against(other, one)
}

/// The part of `polygon` to the left of the line through `from` and `to`.
fn left_of(polygon: &[Xy], from: Xy, to: Xy) -> Vec<Xy> {
    let mut part = Vec::with_capacity(polygon.len() + 1);
    for (start, end) in edges(polygon) {
        let [near, far] = [start, end].map(|corner| (to - from).wedge_product(corner - from));
        if near >= 0.0 {
            part.push(start);
        }
        if near * far < 0.0 {
            part.push(start + (end - start) * (near / (near - far)));
        }
    }
    part
}

fn is_cut(polygon: &[Xy], from: Xy, to: Xy) -> bool {
    polygon.iter().any(|&corner| (to - from).wedge_product(corner - from) < 0.0)
}

/// The part of `polygon` inside `window`.
pub(crate) fn intersection(polygon: &[Xy], window: &[Xy]) -> Vec<Xy> {
    let cut = |part: Vec<Xy>, (from, to)| if is_cut(&part, from, to) { left_of(&part, from, to) } else { part };
    edges(window).fold(polygon.to_vec(), cut)
}

/// The part of `polygon` outside `cover`, in convex pieces.
pub(crate) fn difference(mut polygon: Vec<Xy>, cover: &[Xy]) -> Vec<Vec<Xy>> {
    let mut pieces = Vec::new();
    for (from, to) in edges(cover) {
        if is_cut(&polygon, from, to) {
            pieces.extend(Some(left_of(&polygon, to, from)).filter(|piece| is_visible(piece)));
            polygon = left_of(&polygon, from, to);
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Axis;

    #[test]
    fn what_is_inside_and_what_is_outside_add_up_to_the_whole() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut overlaps = 0;
        for _ in 0..2000 {
            let [one, other] = [(); 2].map(|()| {
                let [from, to] = [(); 2].map(|()| Xy { x: random.f64(), y: random.f64() } * 20.0);
                Axis::between(from, to).0.centred(1.0 + random.f64() * 20.0, 0.25 + random.f64() * 5.0)
            });
            let inside = area(&intersection(&one, &other));
            let pieces = difference(one.to_vec(), &other);
            let outside: f64 = pieces.iter().map(|piece| area(piece)).sum();
            assert!((inside + outside - area(&one)).abs() < 1e-3);
            assert!(pieces.iter().all(|piece| !overlap(piece, &other)));
            assert!(overlap(&one, &other) || inside < 1e-3);
            overlaps += usize::from(inside > 0.0);
        }
        assert!(overlaps > 200, "{overlaps}");
    }
}
