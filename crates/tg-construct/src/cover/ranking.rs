//! Sorting the polygons of a tile by priority, and choosing the one that shows on each face.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::grid::Grid;
use tg_core::lattice::Point;
use tg_core::polygon::{self, Layering, Polygon, Role, Texture};
use tg_mesh::{Overlay, Shapes};

use super::cliff_faces::{self, CliffFace};
use super::shore::Shores;
use super::stack::{Backdrop, Claim};
use super::{drape, dry_ground, gaps};
use crate::area::{Area, LakeIndex, Owner, Shore, Style, StyleIndex};
use crate::geometry::{Perimeter, Scale};
use crate::heights::{AirportHeights, Elevation};
use crate::input::{Class, Inputs, Land, PointBudget, Priorities, Settings};

struct Ranked {
    style: Style,
    layering: Layering,
    is_airport: bool,
    rings: Vec<Vec<Point>>,
    keeps_heights: bool,
}

impl Ranked {
    /// The land of a coastline comes last, and the rest by level and priority.
    ///
    /// Polygons with textures of their own keep the order of their files. The order of the others cannot be
    /// seen, so they are sorted by their points, and the tile does not depend on which file holds them.
    fn sort_key(&self) -> impl Ord {
        let points = matches!(self.style.texture, Texture::Geographic { .. }).then_some(&self.rings);
        (self.layering.role == Some(Role::Coastline), Reverse(self.layering.level), self.style.rank, points)
    }
}

/// The shapes of the overlay are the polygons, the dry ground, the tile's own rectangle, the faces of cliffs and the dams.
pub(super) struct Ranking {
    bucket: Bucket,
    polygons: Vec<Ranked>,
    /// For each polygon.
    claims: Vec<Claim>,
    dry_ground: Vec<Vec<Point>>,
    cliff_faces: Vec<CliffFace>,
    /// It ends with one for each cliff face.
    styles: Vec<Style>,
    backdrop: Backdrop,
    river: Option<Area>,
    airports: AirportHeights,
}

impl Ranking {
    /// `None` for open sea.
    pub(super) fn read(bucket: Bucket, inputs: &Inputs, settings: &Settings) -> Result<Option<Self>, FileError> {
        let (priorities, geographic) = (&settings.priorities, Texture::Geographic { centre_lat: bucket.centre().lat });
        let (mut polygons, mut airports) = (Vec::new(), AirportHeights::default());
        let budget = &PointBudget::new(bucket);
        let read = |path: &std::path::PathBuf| read_file(path, budget, bucket, priorities, geographic);
        for file in inputs.polygons.par_iter().map(read).collect::<Vec<_>>() {
            let (ranked, airport_rings) = file?;
            polygons.extend(ranked);
            airport_rings.iter().for_each(|ring| airports.add(ring));
        }
        if polygons.is_empty() && !dry_ground::has_bare_terrain(inputs, settings.land)? {
            return Ok(None);
        }
        let grid = inputs.grid.as_deref().filter(|_| settings.land == Land::Coast).map(Grid::read).transpose()?;
        let dry_ground = grid.map(|grid| dry_ground::outlines(bucket, &grid)).unwrap_or_default();
        let top_level = polygons.iter().map(|polygon| polygon.layering.level).max().unwrap_or(0);
        polygons.iter_mut().filter(|polygon| polygon.is_airport).for_each(|polygon| polygon.layering.level = top_level);
        polygons.par_sort_by(|one, other| one.sort_key().cmp(&other.sort_key()));

        let (mut styles, mut plain_styles) = (Vec::<Style>::new(), BTreeMap::new());
        let mut area_of = |style: Style| {
            let mut index = StyleIndex(styles.len() as u32 - u32::from(styles.last() == Some(&style)));
            if style.texture == geographic {
                // Faces of one material merge, whichever levels they come from.
                index = *plain_styles.entry(style.rank).or_insert(index);
            }
            styles.extend((index.index() == styles.len()).then_some(style));
            area(index, priorities.class(style.rank))
        };
        let claim =
            |&Ranked { style, layering, is_airport, .. }: &Ranked| Claim { area: area_of(style), layering, is_airport };
        let mut claims: Vec<Claim> = polygons.iter().map(claim).collect();
        for (index, claim) in (0..).zip(&mut claims) {
            claim.area.lake = claim.area.lake.and(Some(LakeIndex(index)));
        }
        let mut plain = |rank| area_of(Style { rank, texture: geographic });
        let (land, river) = (plain(priorities.bare_land()), priorities.rank("Watercourse").map(&mut plain));
        let sea = area(StyleIndex(styles.len() as u32), priorities.class(priorities.leftover()));
        styles.push(Style { rank: priorities.leftover(), texture: geographic });
        let backdrop = Backdrop {
            land,
            sea,
            ignores_landmass: settings.ignores_landmass,
            is_all_land: settings.land == Land::All,
            infers_land: settings.land == Land::Coast,
        };
        Ok(Some(Self {
            bucket,
            polygons,
            claims,
            dry_ground,
            cliff_faces: Vec::new(),
            styles,
            backdrop,
            river,
            airports,
        }))
    }

    pub(super) fn add_cliff_faces(&mut self, elevation: &Elevation, priorities: &Priorities) {
        let rank = priorities.rank(cliff_faces::CLIFFS).or(priorities.rank("Rock")).unwrap_or(priorities.bare_land());
        self.cliff_faces = cliff_faces::of(self.bucket, elevation);
        self.styles.extend(self.cliff_faces.iter().map(|face| Style { rank, texture: face.texture }));
    }

    pub(super) fn shapes(&self, elevation: &Elevation, dams: &[[Point; 4]]) -> Shapes {
        let (mut shapes, perimeter) = (Shapes::default(), Perimeter::of(self.bucket));
        for (polygon, claim) in self.polygons.iter().zip(&self.claims) {
            if polygon.keeps_heights || claim.area.class == Class::Hole {
                shapes.push(polygon.rings.iter().map(|ring| ring.iter().copied()));
            } else {
                shapes.push(polygon.rings.iter().map(|ring| drape::ring(ring, elevation, &perimeter)));
            }
        }
        shapes.push(self.dry_ground.iter().map(|ring| ring.iter().copied()));
        shapes.push([gaps::tile_ring(
            &perimeter,
            self.polygons.iter().flat_map(|polygon| polygon.rings.iter().flatten()),
        )]);
        for face in &self.cliff_faces {
            shapes.push(face.rings.iter().map(|ring| ring.iter().copied()));
        }
        for &dam in dams {
            shapes.push([dam]);
        }
        shapes
    }

    /// The area of ground that no polygon covers.
    pub(super) fn leftover(&self) -> Area {
        self.backdrop.sea
    }

    /// The owner of a face, given the indices of the shapes that cover it.
    pub(super) fn owner(&self, covering: &[usize], elevation: &Elevation) -> Owner {
        let (first_face, first_dam) = (self.claims.len() + 2, self.claims.len() + 2 + self.cliff_faces.len());
        let (covering, dams) = covering.split_at(covering.partition_point(|&shape| shape < first_dam));
        let (covering, faces) = covering.split_at(covering.partition_point(|&shape| shape < first_face));
        let covering = covering.strip_suffix(&[self.claims.len() + 1])?;
        let (polygons, is_dry) =
            covering.strip_suffix(&[self.claims.len()]).map_or((covering, false), |rest| (rest, true));
        let is_dry = elevation.grid().map(|_| is_dry);
        let dammed = |claim: Claim| match claim.area.class {
            Class::Lake if !dams.is_empty() => Claim { area: self.backdrop.land, ..claim },
            _ => claim,
        };
        let mut area = self.backdrop.owner(polygons.iter().map(|&shape| dammed(self.claims[shape])), is_dry);
        // A face makes no land, and leaves roads, water and airports as they are.
        if let Some(face) = faces.first()
            && matches!(area.class, Class::Land | Class::Island | Class::Plain)
            && !polygons.iter().any(|&shape| self.claims[shape].is_airport)
        {
            area.style = StyleIndex((self.styles.len() - self.cliff_faces.len() + face - first_face) as u32);
        }
        Some(area)
    }

    pub(super) fn settle_shores(&self, overlay: &mut Overlay<Owner>, elevation: &Elevation) {
        let roles = || self.claims.iter().filter_map(|claim| claim.layering.role);
        if self.backdrop.infers_land || roles().next().is_some() {
            let (scale, has_offshore) = (Scale::of(self.bucket), roles().any(|role| role == Role::Offshore));
            Shores { elevation, scale, land: self.backdrop.land, river: self.river, has_offshore }.settle(overlay);
        }
    }

    pub(super) fn finish(self) -> (Vec<Style>, AirportHeights) {
        (self.styles, self.airports)
    }
}

fn area(style: StyleIndex, class: Class) -> Area {
    let lake = (class == Class::Lake).then_some(LakeIndex(u32::MAX));
    Area { style, class, lake, is_on_river: class == Class::Stream, is_masked: false, shore: Shore::Settled }
}

/// The polygons of a file, snapped to the world grid, and the rings whose heights are kept: airports' outlines.
fn read_file(
    path: &Path,
    budget: &PointBudget,
    bucket: Bucket,
    priorities: &Priorities,
    geographic: Texture,
) -> Result<(Vec<Ranked>, Vec<polygon::Ring>), FileError> {
    let (mut polygons, mut airport_rings) = (Vec::new(), Vec::new());
    for Polygon { rings, texture, area_type, keeps_heights, source, .. } in budget.read(path)? {
        let unknown = || FileError::invalid(path, format!("the area type {area_type:?} is not in the priorities"));
        // TerraGear repeats the area type here.
        let own = Layering::parse(&source).or_else(|| (*source == *area_type).then(Layering::default));
        let (is_airport, layering) = (own.is_none() || keeps_heights, own.unwrap_or_default());
        let rank = match layering.role {
            Some(Role::Offshore | Role::Inland | Role::Cut) => priorities.leftover(),
            _ => priorities.rank(&area_type).ok_or_else(unknown)?,
        };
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
        polygons.push(Ranked { style: Style { rank, texture }, layering, is_airport, rings: points, keeps_heights });
    }
    Ok((polygons, airport_rings))
}

/// Polygons come cut to their tile. One that overshoots is cut again, but one a degree away is in the wrong file.
fn is_near(bucket: Bucket, point: Point) -> bool {
    let [low, high] = bucket.corners();
    let nearest = point.clamped(low, high);
    (point.x - nearest.x).abs().max((point.y - nearest.y).abs()) <= tg_core::lattice::UNITS_PER_DEGREE
}
