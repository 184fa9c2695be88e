//! An airport's outline with its height above the terrain, from which the tiles make their banks.

use tg_core::FileError;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::{LonLat, metres_per_degree, wrap_lon};
use tg_core::lattice::Point;
use tg_mesh::bank::{Banks, GradedRing, Station};

use crate::apt_dat::Extent;
use crate::elevation::{Coverage, Dem, DrapedMesh, STATION_SPACING};
use crate::geometry::{Measured, Projection, bounds, edges, from_grid};

/// Tiles make banks on a map of longitude and latitude, which is of no use nearer to a pole than this latitude.
const LAST_LATITUDE: f64 = 89.0;

/// The rings of the model's perimeter, on the world grid.
pub(crate) fn rings(
    perimeter: &[Vec<u32>],
    coverage: Coverage,
    draped: &DrapedMesh,
    dem: &mut Dem,
) -> Result<Vec<GradedRing>, FileError> {
    let mut rings = Vec::new();
    for ring in perimeter.iter().filter(|ring| draped.places[ring[0] as usize].lat.abs() < LAST_LATITUDE) {
        let mut stations = Vec::new();
        for (from, to) in edges(ring) {
            let ends = [from as usize, to as usize];
            let [start, end] = ends.map(|vertex| from_grid(draped.plan.mesh.points[vertex]));
            let ([first, last], [low, high]) =
                (ends.map(|end| draped.places[end]), ends.map(|end| draped.heights[end]));
            let is_plain = coverage == Coverage::Nothing;
            let steps = if is_plain { 1 } else { ((end - start).length() / STATION_SPACING) as usize + 1 };
            for share in (0..steps).map(|step| step as f64 / steps as f64) {
                let between = |from: f64, to: f64| from + (to - from) * share;
                let place =
                    LonLat::new(between(first.lon, wrap_lon(last.lon, first.lon)), between(first.lat, last.lat));
                let height = between(low, high);
                // A tile without a grid lies at 0. A bank down to that must not reach into a tile that has one.
                let terrain = dem.data(place)?.unwrap_or(if is_plain { 0.0 } else { height });
                stations.push(Station::new(Point::nearest(place), height, terrain));
            }
        }
        rings.push(GradedRing::new(stations));
    }
    Ok(rings)
}

/// The banks of `rings`, in the metres of `projection`.
pub(crate) fn around(rings: &[GradedRing], projection: &Projection) -> Banks {
    Banks::new(rings, |point| projection.project(point.lon_lat()).into())
}

/// The buckets within `metres` of the box around `rings`.
pub(crate) fn buckets(rings: &[GradedRing], metres: f64, extent: &Extent) -> Vec<Bucket> {
    if rings.is_empty() {
        return Vec::new();
    }
    let places = rings.iter().flat_map(GradedRing::points).map(Point::lon_lat);
    let [low, high] = bounds(places.map(|place| [wrap_lon(place.lon, extent.centre.lon), place.lat].into()));
    let [wide, tall] = metres_per_degree(extent.centre.lat).map(|degree| metres / degree);
    let reached = Bounds { west: low.x - wide, south: low.y - tall, east: high.x + wide, north: high.y + tall };
    Bucket::covering(reached).into_iter().filter(|bucket| extent.buckets.contains(bucket)).collect()
}
