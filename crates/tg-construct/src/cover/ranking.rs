//! Sorting the polygons of a tile by priority, and choosing the one that shows on each face.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::lattice::Point;
use tg_core::polygon::{self, Polygon, Texture};
use tg_mesh::Shapes;

use super::{drape, gaps};
use crate::area::{Area, LakeIndex, Owner, Style, StyleIndex};
use crate::geometry::Perimeter;
use crate::heights::{AirportHeights, Elevation};
use crate::input::{Class, Priorities, Rank, Settings};

struct Ranked {
    style: Style,
    rings: Vec<Vec<Point>>,
    keeps_heights: bool,
}

impl Ranked {
    /// Polygons with textures of their own keep the order of their files. The order of the others cannot be
    /// seen, so they are sorted by their points, and the tile does not depend on which file holds them.
    fn sort_key(&self) -> (Rank, Option<&[Vec<Point>]>) {
        (self.style.rank, matches!(self.style.texture, Texture::Geographic { .. }).then_some(&self.rings))
    }
}

pub(super) struct Ranking {
    bucket: Bucket,
    polygons: Vec<Ranked>,
    /// For each polygon, and last for the tile's own rectangle.
    areas: Vec<Area>,
    styles: Vec<Style>,
    airports: AirportHeights,
    ignores_landmass: bool,
}

impl Ranking {
    /// `None` if the files hold no polygon.
    pub(super) fn read(bucket: Bucket, paths: &[PathBuf], settings: &Settings) -> Result<Option<Self>, FileError> {
        let (priorities, geographic) = (&settings.priorities, Texture::Geographic { centre_lat: bucket.centre().lat });
        let (mut polygons, mut airports) = (Vec::new(), AirportHeights::default());
        let files: Vec<_> = paths.par_iter().map(|path| read_file(path, bucket, priorities, geographic)).collect();
        for file in files {
            let (ranked, airport_rings) = file?;
            polygons.extend(ranked);
            airport_rings.iter().for_each(|ring| airports.add(ring));
        }
        if polygons.is_empty() {
            return Ok(None);
        }
        polygons.par_sort_by(|one, other| one.sort_key().cmp(&other.sort_key()));

        let (mut areas, mut styles) = (Vec::with_capacity(polygons.len() + 1), Vec::new());
        let runs = polygons.chunk_by(|one, next| one.style == next.style).map(|run| (run[0].style, run.len()));
        for (style, count) in runs.chain([(Style { rank: priorities.leftover(), texture: geographic }, 1)]) {
            let class = priorities.class(style.rank);
            let area = Area {
                style: StyleIndex(styles.len() as u32),
                class,
                lake: (class == Class::Lake).then_some(LakeIndex::UNNUMBERED),
                is_masked: false,
            };
            areas.extend(std::iter::repeat_n(area, count));
            styles.push(style);
        }
        Ok(Some(Self { bucket, polygons, areas, styles, airports, ignores_landmass: settings.ignores_landmass }))
    }

    /// The polygons, and last the tile's own rectangle.
    pub(super) fn shapes(&self, elevation: &Elevation) -> Shapes {
        let (mut shapes, perimeter) = (Shapes::default(), Perimeter::of(self.bucket));
        for (polygon, area) in self.polygons.iter().zip(&self.areas) {
            if polygon.keeps_heights || area.class == Class::Hole {
                shapes.push(polygon.rings.iter().map(|ring| ring.iter().copied()));
            } else {
                shapes.push(polygon.rings.iter().map(|ring| drape::ring(ring, elevation, &perimeter)));
            }
        }
        shapes.push([gaps::tile_ring(
            &perimeter,
            self.polygons.iter().flat_map(|polygon| polygon.rings.iter().flatten()),
        )]);
        shapes
    }

    /// The area of ground that no polygon covers.
    pub(super) fn leftover(&self) -> Area {
        self.areas[self.polygons.len()]
    }

    /// The owner of a face, given the indices of the shapes that cover it.
    pub(super) fn owner(&self, covering: &[usize]) -> Owner {
        let polygons = covering.strip_suffix(&[self.polygons.len()])?.iter().map(|&shape| self.areas[shape]);
        let lies_on = |class: Class| polygons.clone().any(|area| area.class == class);
        let (is_land, is_island) = (self.ignores_landmass || lies_on(Class::Land), lies_on(Class::Island));
        let mut showing =
            polygons.clone().filter(|area| !(is_island && matches!(area.class, Class::Lake | Class::Sea)));
        if !is_land && let Some(hole) = showing.clone().find(|area| area.class == Class::Hole) {
            return Some(hole);
        }
        // A lake continues under a bridge.
        let lake = showing.clone().find(|area| !area.class.is_levelled()).and_then(|area| area.lake);
        Some(showing.next().map_or(self.leftover(), |area| Area { lake, is_masked: !is_land, ..area }))
    }

    pub(super) fn finish(self) -> (Vec<Style>, AirportHeights) {
        (self.styles, self.airports)
    }
}

/// The polygons of a file, snapped to the world grid, and the rings whose heights are kept: airports' outlines.
fn read_file(
    path: &Path,
    bucket: Bucket,
    priorities: &Priorities,
    geographic: Texture,
) -> Result<(Vec<Ranked>, Vec<polygon::Ring>), FileError> {
    let (mut polygons, mut airport_rings) = (Vec::new(), Vec::new());
    for Polygon { rings, texture, area_type, keeps_heights, .. } in polygon::read(path)? {
        let unknown = || FileError::invalid(path, format!("the area type {area_type:?} is not in the priorities"));
        let rank = priorities.rank(&area_type).ok_or_else(unknown)?;
        let texture = if matches!(texture, Texture::Geographic { .. }) { geographic } else { texture };
        let on_grid = |ring: &polygon::Ring| ring.points.iter().map(|point| Point::nearest(point.place)).collect();
        let points: Vec<Vec<Point>> = rings.iter().map(on_grid).collect();
        if let Some(stray) = points.iter().flatten().find(|&&point| !is_near(bucket, point)) {
            let LonLat { lon, lat } = stray.lon_lat();
            return Err(FileError::invalid(path, format!("the point {lon} {lat} is far outside tile {bucket}")));
        }
        if keeps_heights {
            airport_rings.extend(rings);
        }
        polygons.push(Ranked { style: Style { rank, texture }, rings: points, keeps_heights });
    }
    Ok((polygons, airport_rings))
}

/// Polygons come cut to their tile. One that overshoots is cut again, but one a degree away is in the wrong file.
fn is_near(bucket: Bucket, point: Point) -> bool {
    let [low, high] = bucket.corners();
    let nearest = point.clamped(low, high);
    (point.x - nearest.x).abs().max((point.y - nearest.y).abs()) <= tg_core::lattice::UNITS_PER_DEGREE
}
