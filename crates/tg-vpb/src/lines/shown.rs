//! Where a tile's mesh shows a road, a railway or a river.

use geo::{Coord, Vector2DOps};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use tg_construct::Ground;

use super::convex::chord;

/// Degrees, about 5 cm. A shorter gap or part comes from rounding.
const NEGLIGIBLE: f64 = 5e-7;

pub(super) struct Shown(RTree<GeomWithData<Rectangle<[f64; 2]>, [Coord; 3]>>);

impl Shown {
    pub(super) fn new(ground: &Ground, is_line: impl Fn(&str) -> bool) -> Self {
        let areas = ground.areas.iter().filter(|(area_type, _)| is_line(area_type));
        let boxed = areas.flat_map(|(_, triangles)| triangles).map(|triangle| {
            let places = triangle.map(|corner| ground.points[corner as usize].lon_lat());
            let corners = places.map(|place| [place.lon, place.lat]);
            GeomWithData::new(Rectangle::from_aabb(AABB::from_points(&corners)), corners.map(Coord::from))
        });
        Self(RTree::bulk_load(boxed.collect()))
    }

    /// The parts of a segment that are shown, in order.
    pub(super) fn parts(&self, [from, to]: [Coord; 2]) -> impl Iterator<Item = [Coord; 2]> + use<> {
        let direction = to - from;
        let near = self.0.locate_in_envelope_intersecting(AABB::from_corners(from.into(), to.into()));
        let chords = near.filter_map(|triangle| chord(&triangle.data, from, direction));
        let mut parts: Vec<[f64; 2]> = chords.map(|ends| ends.map(|end| end.clamp(0.0, 1.0))).collect();
        parts.sort_unstable_by(|one, other| one[0].total_cmp(&other[0]));
        let negligible = NEGLIGIBLE / direction.magnitude();
        parts.dedup_by(|next, kept| {
            let goes_on = next[0] <= kept[1] + negligible;
            if goes_on {
                kept[1] = kept[1].max(next[1]);
            }
            goes_on
        });
        parts.retain(|[start, end]| end - start > negligible);
        parts.into_iter().map(move |ends| ends.map(|end| from + direction * end))
    }
}
