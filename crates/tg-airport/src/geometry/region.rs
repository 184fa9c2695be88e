//! Union and buffering of areas on the millimetre grid. Only this module calls Clipper.

use geo::{Coord, LineString, MultiPolygon, Polygon, Simplify};
use geo_clipper::{ClipperInt, EndType, JoinType};
use tg_core::lattice::Point;

use super::planar::{STEPS_PER_METRE, Xy, from_grid, to_grid};

/// How far a curve may be simplified before it is grown, in metres.
const TOLERANCE: f64 = 0.25;

/// Polygons whose outlines run anticlockwise and whose holes run clockwise. They may overlap.
#[derive(Clone)]
pub(crate) struct Region(MultiPolygon<i64>);

impl Region {
    /// A ring that runs anticlockwise and does not cross itself.
    pub(crate) fn simple(ring: &[Xy]) -> Self {
        let steps = ring.iter().map(|&at| to_grid(at)).map(|Point { x, y }| Coord { x, y });
        Self(Polygon::new(steps.collect(), Vec::new()).into())
    }

    /// Roughly the area of an outline and its holes, which may run either way and may cross.
    pub(crate) fn roughly(rings: &[Vec<Xy>]) -> Self {
        let mut solids = rings.iter().map(|ring| {
            let closed: LineString = ring.iter().chain(ring.first()).copied().collect();
            let straightened = Self::simple(&closed.simplify(TOLERANCE).0).merged();
            if straightened.is_empty() { Self::simple(ring).merged() } else { straightened }
        });
        let outline = solids.next().unwrap_or_default();
        let holes: Self = solids.collect();
        if holes.is_empty() { outline } else { Self(outline.0.xor(&holes.0)) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.0.is_empty()
    }

    /// The same area in polygons that do not overlap.
    pub(crate) fn merged(&self) -> Self {
        Self(self.0.union(&MultiPolygon::<i64>(Vec::new())))
    }

    /// Grown by `metres`, with corners squared off.
    pub(crate) fn grown(&self, metres: f64) -> Self {
        self.offset(metres, JoinType::Square)
    }

    /// With its holes filled, and every gap or notch narrower than `metres` too.
    pub(crate) fn solid(&self, metres: f64) -> Self {
        let keep_corners = JoinType::Miter(2.0);
        let outlines = self.offset(metres / 2.0, keep_corners).0.into_iter().map(|polygon| polygon.into_inner().0);
        let filled = Self(outlines.map(|outline| Polygon::new(outline, Vec::new())).collect());
        filled.offset(-metres / 2.0, keep_corners)
    }

    fn offset(&self, metres: f64, corners: JoinType) -> Self {
        // An offset reads its input by the even-odd rule, which would cancel the overlaps.
        Self(self.merged().0.offset(metres * STEPS_PER_METRE, corners, EndType::ClosedPolygon))
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        !self.0.intersection(&other.0).0.is_empty()
    }

    /// The outlines and holes. The first point of each is not repeated.
    pub(crate) fn rings(&self) -> impl Iterator<Item = Vec<Xy>> {
        let rings = self.0.iter().flat_map(|polygon| std::iter::once(polygon.exterior()).chain(polygon.interiors()));
        rings.map(|ring| ring.coords().skip(1).map(|&Coord { x, y }| from_grid(Point::new(x, y))).collect())
    }
}

impl Default for Region {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl FromIterator<Region> for Region {
    fn from_iter<Parts: IntoIterator<Item = Self>>(parts: Parts) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }
}
