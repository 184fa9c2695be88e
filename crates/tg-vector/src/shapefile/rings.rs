//! Which hole lies in which outline. A record only lists its rings: outlines clockwise, holes anticlockwise.

use geo::{Area, LineString, Polygon};
use tg_core::polygon::{HoleOwner, assign_holes};

/// `None` unless the ring's direction is beyond doubt.
fn is_clockwise(ring: &Polygon) -> Option<bool> {
    let area = ring.signed_area();
    (area != 0.0 && turns_as(ring, area)).then_some(area < 0.0)
}

/// Whether the ring turns the way of its `area` at its southernmost corner, where GDAL judges it. One that crosses
/// itself may not.
fn turns_as(polygon: &Polygon, area: f64) -> bool {
    let corners = &polygon.exterior().0[1..];
    let count = corners.len();
    let key = |&index: &usize| (corners[index].y, -corners[index].x);
    let lowest = (0..count).reduce(|best, next| if key(&next) < key(&best) { next } else { best }).unwrap_or(0);
    let [before, after] = [count - 1, 1].map(|step| corners[(lowest + step) % count] - corners[lowest]);
    // A turn of nothing leaves it to the area.
    (after.x * before.y - after.y * before.x) * area >= 0.0
}

/// The polygons in the order of their outlines. `None` if the rings break the rules.
pub(super) fn polygons(mut lines: Vec<LineString>) -> Option<Vec<Polygon>> {
    if !lines.iter().all(|line| line.0.len() >= 4 && line.is_closed()) {
        return None;
    }
    if lines.len() == 1 {
        return Some(vec![Polygon::new(lines.pop()?, Vec::new())]);
    }
    let (mut outlines, mut holes) = (Vec::new(), Vec::new());
    for ring in lines.into_iter().map(|line| Polygon::new(line, Vec::new())) {
        if is_clockwise(&ring)? { &mut outlines } else { &mut holes }.push(ring.into_inner().0);
    }
    let owners = assign_holes(&outlines, &holes);
    let mut polygons: Vec<Polygon> = outlines.into_iter().map(|outline| Polygon::new(outline, Vec::new())).collect();
    let areas: Vec<f64> = polygons.iter().map(Area::unsigned_area).collect();
    for (hole, owner) in holes.into_iter().zip(owners) {
        let HoleOwner::Outline(owner) = owner else { return None };
        // Only an outline that crosses itself is smaller than its hole.
        let hole = Some(Polygon::new(hole, Vec::new())).filter(|hole| hole.unsigned_area() < areas[owner])?;
        polygons[owner].interiors_push(hole.into_inner().0);
    }
    Some(polygons)
}
