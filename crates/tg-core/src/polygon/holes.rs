//! Matching holes to the outlines that surround them.

use geo::coordinate_position::{CoordPos, coord_pos_relative_to_ring};
use geo::kernels::{Kernel, Orientation, RobustKernel};
use geo::{BoundingRect, Contains, Coord, LineString, Rect};

use super::{Polygon, Ring};

/// The outline that a hole belongs to, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HoleOwner {
    /// The smallest outline around the hole.
    Outline(usize),
    /// The first that may be the owner: every vertex of the hole lies on it, or another of equal area surrounds it too.
    Ambiguous(usize),
    /// No outline surrounds the hole.
    Outside,
}

/// The owner of each of `holes`. Rings must be closed, may run either way, and may touch but not cross.
///
/// ```
/// use geo::{LineString, Rect};
/// use tg_core::polygon::{HoleOwner, assign_holes};
///
/// let square = |low: f64, high: f64| -> LineString { Rect::new((low, low), (high, high)).to_polygon().into_inner().0 };
/// let [land, lake, island, pond] = [4.0, 3.0, 2.0, 1.0].map(|half| square(-half, half));
/// assert_eq!(
///     assign_holes(&[land, island], &[pond, lake, square(8.0, 9.0)]),
///     [HoleOwner::Outline(1), HoleOwner::Outline(0), HoleOwner::Outside]
/// );
/// ```
pub fn assign_holes(outlines: &[LineString], holes: &[LineString]) -> Vec<HoleOwner> {
    let mut owners = vec![HoleOwner::Outside; holes.len()];
    let probe = |(hole, ring): (usize, &LineString)| {
        Some(Probe { hole, point: *ring.0.first()?, bounds: ring.bounding_rect()? })
    };
    let mut probes: Vec<Probe> = holes.iter().enumerate().filter_map(probe).collect();
    if probes.is_empty() {
        return owners;
    }
    probes.sort_by(|one, other| one.point.y.total_cmp(&other.point.y));
    let areas: Vec<f64> = outlines.iter().map(double_area).collect();
    let mut smallest_first: Vec<usize> = (0..outlines.len()).collect();
    smallest_first.sort_by(|&one, &other| areas[one].total_cmp(&areas[other]));

    for index in smallest_first {
        let outline = &outlines[index];
        let Some(bounds) = outline.bounding_rect() else { continue };
        let is_open = |probe: &Probe| match owners[probe.hole] {
            HoleOwner::Outside => true,
            HoleOwner::Outline(owner) => areas[owner] == areas[index],
            HoleOwner::Ambiguous(_) => false,
        };
        let level = probes[rows(&probes, bounds.min().y, bounds.max().y)].iter().copied();
        let candidates: Vec<Probe> = level.filter(|probe| bounds.contains(&probe.bounds) && is_open(probe)).collect();
        for (Probe { hole, .. }, first) in candidates.iter().zip(positions(&candidates, outline)) {
            // Rings may touch, so the first vertex that is not on the outline decides.
            let others = holes[*hole].coords().skip(1).map(|&point| coord_pos_relative_to_ring(point, outline));
            let position = std::iter::once(first).chain(others).find(|&position| position != CoordPos::OnBoundary);
            owners[*hole] = match (owners[*hole], position) {
                (owner, Some(CoordPos::Outside)) => owner,
                (HoleOwner::Outline(earlier), _) => HoleOwner::Ambiguous(earlier),
                (_, None) => HoleOwner::Ambiguous(index),
                _ => HoleOwner::Outline(index),
            };
        }
    }
    owners
}

/// The first vertex of a hole, and the hole's bounding box.
#[derive(Clone, Copy)]
struct Probe {
    hole: usize,
    point: Coord,
    bounds: Rect,
}

/// Those of `probes`, which are sorted by y, that lie from `low` to `high`.
fn rows(probes: &[Probe], low: f64, high: f64) -> std::ops::Range<usize> {
    let start = probes.partition_point(|probe| probe.point.y < low);
    start..start + probes[start..].partition_point(|probe| probe.point.y <= high)
}

/// Ray casting for all `probes` in one pass over the ring: a coast can have a million edges and thousands of lakes.
fn positions(probes: &[Probe], ring: &LineString) -> Vec<CoordPos> {
    let mut positions = vec![CoordPos::Outside; probes.len()];
    for edge in ring.lines().take_while(|_| !probes.is_empty()) {
        let (low, high) = if edge.start.y <= edge.end.y { (edge.start, edge.end) } else { (edge.end, edge.start) };
        for at in rows(probes, low.y, high.y) {
            let point = probes[at].point;
            positions[at] = match (RobustKernel::orient2d(low, high, point), positions[at]) {
                (Orientation::Collinear, _) if (low.x.min(high.x)..=low.x.max(high.x)).contains(&point.x) => {
                    CoordPos::OnBoundary
                }
                (Orientation::CounterClockwise, CoordPos::Outside) if point.y < high.y => CoordPos::Inside,
                (Orientation::CounterClockwise, CoordPos::Inside) if point.y < high.y => CoordPos::Outside,
                (_, unchanged) => unchanged,
            };
        }
    }
    positions
}

fn double_area(ring: &LineString) -> f64 {
    ring.lines().map(|edge| geo::Line::new(edge.start - ring[0], edge.end - ring[0]).determinant()).sum::<f64>().abs()
}

impl Polygon {
    /// Each outline, followed by its holes. Rings of under three points, and holes in no outline, are left out.
    pub fn parts(&self) -> Vec<Vec<&Ring>> {
        let (holes, outlines): (Vec<&Ring>, Vec<&Ring>) =
            self.rings.iter().filter(|ring| ring.points.len() >= 3).partition(|ring| ring.is_hole);
        let closed = |ring: &&Ring| {
            ring.points.iter().chain(ring.points.first()).map(|point| (point.place.lon, point.place.lat)).collect()
        };
        let [outline_lines, hole_lines] = [&outlines, &holes].map(|rings| Vec::from_iter(rings.iter().map(closed)));
        let mut parts: Vec<_> = outlines.into_iter().map(|outline| vec![outline]).collect();
        for (hole, owner) in holes.into_iter().zip(assign_holes(&outline_lines, &hole_lines)) {
            if let HoleOwner::Outline(index) | HoleOwner::Ambiguous(index) = owner {
                parts[index].push(hole);
            }
        }
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geodesy::LonLat;
    use crate::polygon::Texture;

    #[test]
    fn a_pond_on_an_island_in_a_lake_belongs_to_the_island() {
        let square = |half: f64, is_hole: bool| {
            let corners = [(-half, -half), (half, -half), (half, half), (-half, half)];
            Ring { is_hole, ..Ring::through(corners.map(|(lon, lat)| LonLat::new(lon, lat))) }
        };
        let [pond, land, island, lake] = [square(1.0, true), square(4.0, false), square(2.0, false), square(3.0, true)];
        let rings = [&pond, &land, &island, &lake].map(Ring::clone).into();
        assert_eq!(
            Polygon::new("Default".into(), rings, Texture::GEOGRAPHIC).parts(),
            [[&land, &lake], [&island, &pond]]
        );
    }

    /// On so small a grid, vertices often fall on edges and level with other vertices.
    #[test]
    fn a_hole_is_owned_as_its_first_vertex_off_the_outline_says() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut ring = |corners: usize| {
            let mut ring: LineString = (0..corners).map(|_| [(); 2].map(|()| f64::from(random.u8(..6)))).collect();
            ring.close();
            ring
        };
        for _ in 0..300 {
            let (outline, holes) = (ring(4), Vec::from_iter((0..30).map(|_| ring(2))));
            let expected = holes.iter().map(|hole| {
                let mut positions = hole.coords().map(|&point| coord_pos_relative_to_ring(point, &outline));
                match positions.find(|&position| position != CoordPos::OnBoundary) {
                    _ if !outline.bounding_rect().unwrap().contains(&hole.bounding_rect().unwrap()) => {
                        HoleOwner::Outside
                    }
                    Some(CoordPos::Inside) => HoleOwner::Outline(0),
                    Some(_) => HoleOwner::Outside,
                    None => HoleOwner::Ambiguous(0),
                }
            });
            assert_eq!(assign_holes(std::slice::from_ref(&outline), &holes), Vec::from_iter(expected), "{outline:?}");
        }
    }

    #[test]
    fn a_hole_in_an_outline_that_is_given_twice_is_ambiguous() {
        let square = |half: f64| Rect::new((-half, -half), (half, half)).to_polygon().into_inner().0;
        assert_eq!(assign_holes(&[square(3.0), square(2.0), square(2.0)], &[square(1.0)]), [HoleOwner::Ambiguous(1)]);
    }
}
