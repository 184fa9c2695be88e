//! Matching holes to their outlines, as GIS formats require.

use geo::coordinate_position::{CoordPos, coord_pos_relative_to_ring};
use geo::{Area, BoundingRect, Contains, LineString, Rect};

use super::{Polygon, Ring};

/// A ring as `geo` measures it.
struct Measured {
    line: LineString,
    bounds: Rect,
    area: f64,
}

impl Measured {
    fn of(ring: &Ring) -> Option<Self> {
        let line = ring.points.iter().map(|point| (point.place.lon, point.place.lat)).collect();
        let shape = geo::Polygon::new(line, Vec::new());
        let (bounds, area) = (shape.bounding_rect()?, shape.unsigned_area());
        (ring.points.len() >= 3).then(|| Self { line: shape.into_inner().0, bounds, area })
    }

    /// Rings may touch, so the first point of `other` that is not on this one decides.
    fn surrounds(&self, other: &Self) -> bool {
        let mut positions = other.line.coords().map(|&point| coord_pos_relative_to_ring(point, &self.line));
        self.bounds.contains(&other.bounds)
            && positions.find(|&at| at != CoordPos::OnBoundary) != Some(CoordPos::Outside)
    }
}

impl Polygon {
    /// Each outline, followed by its holes. Rings of under three points, and holes in no outline, are left out.
    pub fn parts(&self) -> Vec<Vec<&Ring>> {
        let measured = self.rings.iter().filter_map(|ring| Some((ring, Measured::of(ring)?)));
        let (holes, outlines): (Vec<_>, Vec<_>) = measured.partition(|(ring, _)| ring.is_hole);
        let mut parts: Vec<_> = outlines.iter().map(|&(ring, _)| vec![ring]).collect();
        for (ring, hole) in &holes {
            let around = outlines
                .iter()
                .map(|(_, outline)| outline)
                .zip(&mut parts)
                .filter(|(outline, _)| outline.surrounds(hole));
            if let Some((_, innermost)) = around.min_by(|(one, _), (other, _)| one.area.total_cmp(&other.area)) {
                innermost.push(ring);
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
}
