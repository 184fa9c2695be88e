//! An airport's hole and clearing, cut to buckets.

use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::polygon::{self, Polygon, Ring, ShapeError, Texture};

use crate::plane::Plane;
use crate::region::Region;
use crate::relief::Relief;
use crate::stakes::Stakes;

pub(crate) type Parts = Vec<(Bucket, Polygon)>;

/// The area that the terrain leaves open, with exactly the vertices of the model's rim.
pub(crate) fn hole(rim: &[Vec<u32>], relief: &Relief) -> Result<Parts, ShapeError> {
    let rings = rim.iter().map(|ring| ring.iter().map(|&index| relief.places[index as usize]).collect());
    let mut parts = chop("Hole", rings.collect())?;
    for (_, part) in &mut parts {
        part.keeps_heights = true;
        for point in part.rings.iter_mut().flat_map(|ring| &mut ring.points) {
            point.height = relief.surface.height(relief.plane.project(point.place));
        }
    }
    Ok(parts)
}

pub(crate) fn clearing(region: &Region, plane: &Plane) -> Result<Parts, ShapeError> {
    // Near a pole only stakes keep the edges, which are straight in longitude and latitude, where they belong.
    let mut stakes = Stakes::new(plane);
    let rings = region.rings().map(|ring| stakes.set(&ring).into_iter().map(|point| stakes.place(point)).collect());
    chop("Airport", rings.collect())
}

fn chop(area_type: &str, rings: Vec<Vec<LonLat>>) -> Result<Parts, ShapeError> {
    let rings = rings.into_iter().map(Ring::through).collect();
    Ok(polygon::chop(&Polygon::new(area_type.into(), rings, Texture::GEOGRAPHIC))?.collect())
}
