//! The faces of cliffs: narrow strips along their lines, whose edges give the mesh a top and a foot.

use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::lattice::{Point, wrap_x};
use tg_core::polygon::{self, LineTexture, Polygon, Texture};

use crate::geometry::{Scale, point_between};
use crate::heights::Elevation;
use crate::heights::cliffs::FACE_WIDTH;

/// The area type of a face.
pub(super) const CLIFFS: &str = "Cliffs";

/// Metres. Where the ground drops less across a face, it is too gentle to be one.
const LEAST_DROP: f64 = FACE_WIDTH;

/// Metres from a tile within which the middle of a segment lies, if its face reaches the tile.
const NEAR_TILE: f64 = 50.0;

/// The part of one segment's face in a tile.
pub(super) struct CliffFace {
    pub(super) texture: Texture,
    pub(super) rings: Vec<Vec<Point>>,
}

/// They are cut like any polygon, so they meet the neighbours' faces on the border.
pub(super) fn of(bucket: Bucket, elevation: &Elevation) -> Vec<CliffFace> {
    let (Some(cliffs), [low, high], scale) = (elevation.cliffs(), bucket.corners(), Scale::of(bucket)) else {
        return Vec::new();
    };
    let is_near = |point: Point| scale.distance(point, point.clamped(low, high)) < NEAR_TILE;
    let is_steep = |segment: &Polygon| {
        let corners = &segment.rings[0].points;
        let [one, other] = [0, corners.len() / 2].map(|corner| {
            let Point { x, y } = Point::nearest(corners[corner].place);
            Point::new(wrap_x(x, low.x), y)
        });
        let edges =
            Some(point_between(one, other, 0.5)).filter(|&middle| is_near(middle)).and_then(|at| cliffs.across(at));
        edges.is_some_and(|[one, other]| (elevation.height(one) - elevation.height(other)).abs() >= LEAST_DROP)
    };
    let (mut faces, area_type) = (Vec::new(), CLIFFS.into());
    for line in cliffs.lines().iter().filter(|line| line.iter().copied().any(is_near)) {
        let places: Vec<LonLat> = line.iter().map(|point| point.lon_lat()).collect();
        // Only a line that passes a pole can be refused, and it then has no face.
        let segments = polygon::stroke(&places, FACE_WIDTH, LineTexture::Cliff, &area_type).into_iter().flatten();
        for segment in segments.filter(is_steep) {
            let parts = polygon::chop(&segment).into_iter().flatten().filter(|&(owner, _)| owner == bucket);
            faces.extend(parts.map(|(_, Polygon { rings, texture, .. })| {
                let on_grid = |ring: &polygon::Ring| ring.points.iter().map(|at| Point::nearest(at.place)).collect();
                CliffFace { texture, rings: rings.iter().map(on_grid).collect() }
            }));
        }
    }
    faces
}
