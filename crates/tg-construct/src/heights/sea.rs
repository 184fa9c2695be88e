//! The level of the sea, and land that the elevation data shows as sea bed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::lattice::{Point, wrap_x};
use tg_mesh::Mesh;

use super::elevation::Elevation;
use super::lakes::LakePiece;
use super::survey::{Basin, Sounding, Spread};
use crate::area::{Area, Owner, triangles_of};
use crate::geometry::{Offset, Perimeter, Scale};
use crate::input::Class;

/// Metres. Of all seas that maps give a coastline, only the Caspian is not at 0.
pub(crate) const CASPIAN_LEVEL: f64 = -28.0;

/// Metres. No polder lies lower, so a coast that does belongs to a sea below 0.
const LOWEST_POLDER: f64 = -10.0;

/// Such a coast has at least this share of the tile's land, and this many square metres, between the water and 0.
const LOWLAND: (f64, f64) = (0.1, 3e6);

/// Metres within which the heights along a level shore agree.
const LEVEL_SHORE: f64 = 4.0;

/// Metres below the sea from which the ground at a shore is sea bed.
const MIN_DEPTH: f64 = 0.5;

/// Metres from such a shore within which the land is lifted. Over the outer half it is lifted less and less.
const REACH: f64 = 2000.0;

/// Metres. One shoal is kept for each square of this size.
const SHOAL_SPACING: f64 = 500.0;

/// A place where the shore lies over the data's sea bed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Shoal {
    place: [i64; 2],
    depth: f64,
}

/// The sea of one tile.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sea {
    pub(crate) level: f64,
    shoals: Vec<Shoal>,
    scale: Scale,
}

/// Whether a sea in this tile can only be the Caspian.
pub(crate) fn is_caspian(bucket: Bucket) -> bool {
    let LonLat { lon, lat } = bucket.centre();
    (46.0..55.0).contains(&lon) && (36.0..48.0).contains(&lat)
}

impl Sea {
    pub(crate) fn of(bucket: Bucket, mesh: &Mesh<Owner>, elevation: &Elevation, lakes: &[LakePiece]) -> Self {
        let scale = Scale::of(bucket);
        let is_salt =
            |area: Area| area.class == Class::Sea || area.lake.is_some_and(|lake| lakes[lake.0 as usize].touches_sea);
        let mut shore = Vec::new();
        for triangle in (0..mesh.owners.len()).filter(|&triangle| mesh.owners[triangle].is_some_and(is_salt)) {
            let beyond = |side: usize| mesh.neighbour(triangle, side).and_then(|next| mesh.owners[next]);
            for side in (0..3).filter(|&side| beyond(side).is_some_and(|area| !is_salt(area))) {
                let ends = mesh.side(triangle, side).map(|end| mesh.points[end as usize]);
                shore.extend(Sounding::along(ends, elevation, scale));
            }
        }
        let level = match is_caspian(bucket) {
            true => CASPIAN_LEVEL,
            false => sunken_level(mesh, &shore, elevation, scale).unwrap_or(0.0),
        };
        let mut shoals = BTreeMap::<[i64; 2], Shoal>::new();
        for Sounding { point, height, .. } in shore.into_iter().filter(|shore| shore.height < level - MIN_DEPTH) {
            let Offset(east, north) = scale.offset(Point::default(), point);
            let shoal = Shoal { place: [point.x, point.y], depth: level - height };
            let known = shoals.entry([east, north].map(|metres| (metres / SHOAL_SPACING) as i64)).or_insert(shoal);
            known.depth = known.depth.max(shoal.depth);
        }
        Self { level, shoals: shoals.into_values().collect(), scale }
    }

    /// The part of it that lifts land in another tile, if any does.
    pub(crate) fn reaching(&self, perimeter: &Perimeter) -> Option<Self> {
        let [low, high] = perimeter.bucket.corners();
        let is_near = |shoal: &&Shoal| self.distance(shoal, shoal.point_near(low).clamped(low, high)) < REACH;
        let shoals: Vec<Shoal> = self.shoals.iter().filter(is_near).copied().collect();
        (!shoals.is_empty()).then_some(Self { shoals, ..*self })
    }

    /// The height of land beside `seas` where the data has `ground`.
    pub(crate) fn lifted(seas: &[Self], point: Point, ground: f64) -> f64 {
        seas.iter().map(|sea| sea.lifting(point, ground)).fold(ground, f64::max)
    }

    /// Land that lies far lower than the shore near it is a polder, and stays below the sea.
    fn lifting(&self, point: Point, ground: f64) -> f64 {
        if ground >= self.level {
            return ground;
        }
        let lift = |shoal: &Shoal| 2.0 * shoal.depth * (2.0 - 2.0 * self.distance(shoal, point) / REACH).min(1.0);
        (ground + self.shoals.iter().map(lift).fold(0.0, f64::max)).min(self.level)
    }

    fn distance(&self, shoal: &Shoal, point: Point) -> f64 {
        self.scale.distance(shoal.point_near(point), point)
    }
}

impl Shoal {
    fn point_near(&self, other: Point) -> Point {
        Point::new(wrap_x(self.place[0], other.x), self.place[1])
    }
}

/// The level of a sea below 0, if the data shows one: flat water or a level shore, with low land behind it.
fn sunken_level(mesh: &Mesh<Owner>, shore: &[Sounding], elevation: &Elevation, scale: Scale) -> Option<f64> {
    shore.iter().find(|sounding| sounding.height < LOWEST_POLDER)?;
    let soundings = |is_wanted: fn(Class) -> bool| -> Vec<Sounding> {
        let triangles = triangles_of(mesh, is_wanted);
        triangles.flat_map(|triangle| Sounding::within(mesh.corners(triangle), elevation, scale)).collect()
    };
    let (basin, shore) = (Basin::new(&soundings(|class| class == Class::Sea), shore)?, Spread::of(shore)?);
    let level = basin.level();
    if level >= LOWEST_POLDER || !(basin.shows_surface() || shore.at(0.9) - shore.at(0.1) <= LEVEL_SHORE) {
        return None;
    }
    let (land, low) = (soundings(|class| class != Class::Sea), (level - 1.0).max(basin.floor.at(0.5) + 0.5)..0.0);
    let whole: f64 = land.iter().map(|land| land.weight).sum();
    let lowland: f64 = land.iter().filter(|land| low.contains(&land.height)).map(|land| land.weight).sum();
    (lowland >= (LOWLAND.0 * whole).max(LOWLAND.1)).then_some(level)
}
