//! From a feature's shapes to polygons in buckets.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use geo::{Coord, Geometry, LineString};
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::polygon::{LineTexture, Polygon, Ring, ShapeError, Spool, Texture, chop, square, stroke, subdivide};

use super::Rule;
use super::decoded::{Rank, Tile};
use super::pass::Job;
use super::selector::Treatment;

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

impl Cutter<'_> {
    pub(super) fn cut(&self, job: &Job) -> Result<(), CutError> {
        let (shapes, treatments) = job.work.as_ref().map_err(|fault| CutError::Feature(fault.clone()))?;
        for treatment in treatments {
            let rank = Rank { rule: treatment.rule as u32, layer: job.layer_number, serial: job.serial };
            shapes.iter().try_for_each(|shape| self.cut_shape(shape, treatment, rank))?;
        }
        Ok(())
    }

    fn cut_shape(&self, shape: &Geometry, treatment: &Treatment, rank: Rank) -> Result<(), CutError> {
        let Treatment { area_type, line_width, point_width, .. } = treatment;
        let rule = &self.rules[treatment.rule];
        let mut rings = match shape {
            Geometry::LineString(line) if line_width.0 > 0.0 => {
                let line: Vec<LonLat> = line.coords().map(place).collect();
                let mut segments = stroke(&line, line_width.0, line_texture(rule, &area_type.0), &area_type.0)?;
                return segments.try_for_each(|segment| self.file(&segment, rank));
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
        self.file(&Polygon::new(area_type.0.clone(), rings, Texture::GEOGRAPHIC), rank)
    }

    fn file(&self, polygon: &Polygon, rank: Rank) -> Result<(), CutError> {
        let folder = self.folders[rank.rule as usize];
        for (bucket, part) in
            chop(polygon)?.filter(|(bucket, _)| self.wanted.is_none_or(|wanted| wanted.contains(bucket)))
        {
            self.spool.lock().unwrap_or_else(PoisonError::into_inner).add((folder, bucket), rank.into(), &part)?;
        }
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
