//! Which hole lies in which outline. A record only lists its rings: outlines clockwise, holes anticlockwise.

use geo::coordinate_position::{CoordPos, coord_pos_relative_to_ring};
use geo::{Area, BoundingRect, Contains, LineString, Polygon, Rect};

struct Ring {
    polygon: Polygon,
    bounds: Rect,
    /// Negative for an outline.
    area: f64,
}

impl Ring {
    /// `None` unless its direction is beyond doubt.
    fn new(line: LineString) -> Option<Self> {
        let bounds = line.bounding_rect()?;
        let polygon = Polygon::new(line, Vec::new());
        let area = polygon.signed_area();
        (area != 0.0 && turns_as(&polygon, area)).then_some(Self { polygon, bounds, area })
    }

    /// `None` if all corners of the hole lie on this ring.
    fn surrounds(&self, hole: &Self) -> Option<bool> {
        let mut positions =
            hole.polygon.exterior().coords().map(|&at| coord_pos_relative_to_ring(at, self.polygon.exterior()));
        Some(positions.find(|&position| position != CoordPos::OnBoundary)? == CoordPos::Inside)
    }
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
    let rings: Vec<Ring> = lines.into_iter().map(Ring::new).collect::<Option<_>>()?;
    let (outlines, holes): (Vec<Ring>, Vec<Ring>) = rings.into_iter().partition(|ring| ring.area < 0.0);
    let mut smallest_first: Vec<usize> = (0..outlines.len()).collect();
    smallest_first.sort_by(|&one, &other| outlines[other].area.total_cmp(&outlines[one].area));
    let largest = *smallest_first.last()?;
    let owner = |hole: &Ring| {
        let could_hold =
            |&index: &usize| -outlines[index].area > hole.area && outlines[index].bounds.contains(&hole.bounds);
        let mut candidates = smallest_first.iter().copied().filter(could_hold);
        loop {
            let index = candidates.next()?;
            // Walking the largest ring for each of its holes would take most of the time, and nothing else is left.
            if index == largest || outlines[index].surrounds(hole)? {
                let has_twin = candidates.next().is_some_and(|next| outlines[next].area == outlines[index].area);
                return (!has_twin).then_some(index);
            }
        }
    };
    let owners: Vec<usize> = holes.iter().map(owner).collect::<Option<_>>()?;
    let mut polygons: Vec<Polygon> = outlines.into_iter().map(|outline| outline.polygon).collect();
    for (hole, owner) in holes.into_iter().zip(owners) {
        polygons[owner].interiors_push(hole.polygon.into_inner().0);
    }
    Some(polygons)
}
