//! From a feature's shapes to polygons in buckets.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use geo::{Coord, Geometry, LineString};
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::polygon::{LineTexture, Polygon, Ring, ShapeError, Spool, Texture, chop, square, stroke, subdivide};

use super::Rule;
use super::decoded::{Rank, Tile};
use super::job::Job;
use super::selector::Treatment;

/// Parts go to the spool this many at a time. Threads that took turns for each piece of a road would mostly wait.
const PARTS_PER_TURN: usize = 64;

/// Why a job was not done.
#[derive(Debug, thiserror::Error)]
pub(super) enum CutError {
    #[error("{0}")]
    Feature(String),
    #[error(transparent)]
    Shape(#[from] ShapeError),
    #[error(transparent)]
    Disk(#[from] FileError),
}

/// Does jobs on any thread, and gathers their polygons.
pub(super) struct Cutter<'a> {
    pub(super) rules: &'a [Rule],
    /// The number of each rule's folder.
    pub(super) folders: Vec<usize>,
    pub(super) wanted: Option<&'a BTreeSet<Bucket>>,
    pub(super) spool: Mutex<Spool<Tile>>,
}

/// What one rule has made of one feature, and not yet handed in.
struct Parts {
    rank: Rank,
    held: Vec<(Bucket, Polygon)>,
}

impl Cutter<'_> {
    pub(super) fn cut(&self, job: &Job) -> Result<(), CutError> {
        let (shapes, treatments) = job.work.as_ref().map_err(|fault| CutError::Feature(fault.clone()))?;
        for treatment in treatments {
            let rank = Rank { rule: treatment.rule as u32, layer: job.layer_number, serial: job.serial };
            let mut parts = Parts { rank, held: Vec::new() };
            shapes.iter().try_for_each(|shape| self.cut_shape(shape, treatment, &mut parts))?;
            self.hand_in(&mut parts)?;
        }
        Ok(())
    }

    fn cut_shape(&self, shape: &Geometry, treatment: &Treatment, parts: &mut Parts) -> Result<(), CutError> {
        let Treatment { line_width, point_width, .. } = treatment;
        // A copy, since threads that all count the users of one name slow each other down.
        let area_type = Arc::<str>::from(&*treatment.area_type.0);
        let rule = &self.rules[treatment.rule];
        let mut rings = match shape {
            Geometry::LineString(line) if line_width.0 > 0.0 => {
                let line: Vec<LonLat> = line.coords().map(place).collect();
                let mut segments = stroke(&line, line_width.0, line_texture(rule, &area_type), &area_type)?;
                return segments.try_for_each(|segment| self.file(&segment, parts));
            }
            Geometry::Point(centre) => vec![square(place(&centre.0), point_width.0)?],
            Geometry::Polygon(polygon) => {
                [polygon.exterior()].into_iter().chain(polygon.interiors()).map(ring).collect()
            }
            _ => return Ok(()),
        };
        if rule.max_segment.0 > 0.0 {
            rings = rings.iter().map(|ring| subdivide(ring, rule.max_segment.0)).collect::<Result<_, _>>()?;
        }
        self.file(&Polygon::new(area_type, rings, Texture::GEOGRAPHIC), parts)
    }

    fn file(&self, polygon: &Polygon, parts: &mut Parts) -> Result<(), CutError> {
        for part in chop(polygon)?.filter(|(bucket, _)| self.wanted.is_none_or(|wanted| wanted.contains(bucket))) {
            parts.held.push(part);
            if parts.held.len() == PARTS_PER_TURN {
                self.hand_in(parts)?;
            }
        }
        Ok(())
    }

    fn hand_in(&self, Parts { rank, held }: &mut Parts) -> Result<(), FileError> {
        let folder = self.folders[rank.rule as usize];
        let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        held.iter().try_for_each(|(bucket, part)| spool.add((folder, *bucket), (*rank).into(), part))?;
        drop(spool);
        held.clear();
        Ok(())
    }
}

fn place(point: &Coord) -> LonLat {
    LonLat::new(point.x, point.y)
}

fn ring(closed: &LineString) -> Ring {
    Ring::through(closed.lines().map(|edge| place(&edge.start)))
}

fn line_texture(rule: &Rule, area_type: &str) -> LineTexture {
    match area_type {
        "Cliffs" if rule.texture_cliffs => LineTexture::Cliff,
        _ if rule.texture_lines => LineTexture::Along,
        _ => LineTexture::Geographic,
    }
}
