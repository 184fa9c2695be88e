//! An airport's hole and clearing, chopped to buckets.

use rustc_hash::FxHashMap;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::lattice::{Point, wrap_x};
use tg_core::polygon::{self, Polygon, Ring, ShapeError, Texture};

use crate::elevation::DrapedMesh;
use crate::geometry::{BorderCrossings, Projection, Region};

pub(crate) const HOLE: &str = "Hole";

pub(crate) type Parts = Vec<(Bucket, Polygon)>;

/// The area that the terrain leaves open, with exactly the vertices of the model's perimeter.
pub(crate) fn hole(perimeter: &[Vec<u32>], draped: &DrapedMesh) -> Result<Parts, ShapeError> {
    let rings = perimeter.iter().map(|ring| ring.iter().map(|&index| draped.places[index as usize]).collect());
    let mut parts = chop(HOLE, rings.collect())?;
    let key = |place: LonLat| Point::new(wrap_x(Point::nearest(place).x, 0), Point::nearest(place).y);
    let heights: FxHashMap<Point, f64> = perimeter
        .iter()
        .flatten()
        .map(|&index| (key(draped.places[index as usize]), draped.heights[index as usize]))
        .collect();
    for (_, part) in &mut parts {
        part.keeps_heights = true;
        for point in part.rings.iter_mut().flat_map(|ring| &mut ring.points) {
            // The corner of a bucket may lie inside the hole.
            let inside = || draped.surface.height(draped.projection.project(point.place));
            point.height = heights.get(&key(point.place)).copied().unwrap_or_else(inside);
        }
    }
    Ok(parts)
}

/// `longest_edge` is that of the hole. Longer ones would make slivers of the ground between the two.
pub(crate) fn clearing(region: &Region, longest_edge: f64, projection: &Projection) -> Result<Parts, ShapeError> {
    // Chopping takes edges as straight in longitude and latitude. Near a pole that is far off without these vertices.
    let mut crossings = BorderCrossings::new(projection, longest_edge);
    let rings = region
        .rings()
        .map(|ring| crossings.insert_into(&ring).into_iter().map(|point| crossings.place(point)).collect());
    chop("Airport", rings.collect())
}

fn chop(area_type: &str, rings: Vec<Vec<LonLat>>) -> Result<Parts, ShapeError> {
    let rings = rings.into_iter().map(Ring::through).collect();
    Ok(polygon::chop(&Polygon::new(area_type.into(), rings, Texture::GEOGRAPHIC))?.collect())
}
