//! The output for `tg-construct`: lines and points get their width, and all is cut to polygons in buckets.

mod census;
mod coasts;
mod decoded;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use geo::{Coord, Geometry, LineString};
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::polygon::{
    FileKind, Layering, LineTexture, Polygon, Ring, Role, Spool, Texture, chop, chop_cliff, square, stroke, subdivide,
};

use self::census::Census;
use self::coasts::Coastlines;
pub use self::decoded::Decoded;
use self::decoded::{Rank, Tile};
use crate::options::Options;
use crate::rules::Rule;
use crate::select::{Job, Treatment};
use crate::source::{Output, OutputError, Rejected};

/// Parts are counted and spooled this many at a time. Threads that took turns for each piece of a road would mostly wait.
const PARTS_PER_TURN: usize = 64;

/// Threads fill spools of their own, so that none waits while another spills. Beyond this many they share, to bound memory.
const SPOOLS: usize = 8;

/// Cuts features on any thread, and gathers their polygons.
pub(crate) struct Cutter<'a> {
    rules: &'a [Rule],
    /// Sorted.
    folders: Vec<PathBuf>,
    /// The number of each rule's folder.
    folder_of_rule: Vec<usize>,
    options: &'a Options,
    coastlines: Mutex<Coastlines>,
    census: Mutex<Census>,
    cut_off: Mutex<BTreeSet<Vec<Bucket>>>,
    spools: [Mutex<Spool<Tile>>; SPOOLS],
}

/// What one rule has made of one feature, and is not yet in the spool.
struct Parts {
    rank: Rank,
    layering: Layering,
    within: Option<Bucket>,
    held: Vec<(Bucket, Polygon)>,
}

impl Output for Cutter<'_> {
    fn add(&self, job: &Job) -> Result<(), OutputError> {
        let (shapes, treatments) = job.work.as_ref().map_err(Clone::clone)?;
        for treatment in treatments {
            let rank = Rank { rule: treatment.rule as u32, layer: job.layer.number, serial: job.serial };
            let role = self.rules[treatment.rule].role();
            if role == Some(Role::Coastline) {
                self.gather_coastline(rank, shapes)?;
                continue;
            }
            let mut parts = Parts { rank, layering: self.layering(role), within: job.within, held: Vec::new() };
            shapes.iter().try_for_each(|shape| self.cut_shape(shape, treatment, &mut parts))?;
            self.flush(&mut parts)?;
        }
        Ok(())
    }
}

impl<'a> Cutter<'a> {
    pub(crate) fn new(rules: &'a [Rule], options: &'a Options) -> Self {
        let folders = Vec::from_iter(rules.iter().map(|rule| rule.destination().to_owned()).collect::<BTreeSet<_>>());
        let number = |rule: &Rule| folders.partition_point(|folder| folder < rule.destination());
        Self {
            rules,
            folder_of_rule: rules.iter().map(number).collect(),
            folders,
            options,
            coastlines: Mutex::default(),
            census: Mutex::default(),
            cut_off: Mutex::default(),
            spools: std::array::from_fn(|_| Mutex::new(Spool::new(&options.scratch))),
        }
    }

    pub(crate) fn finish(self, features: u64, rejected: Rejected) -> Decoded {
        let [mut spool, others @ ..] =
            self.spools.map(|spool| spool.into_inner().unwrap_or_else(PoisonError::into_inner));
        others.into_iter().for_each(|other| spool.append(other));
        let area_types = self.census.into_inner().unwrap_or_else(PoisonError::into_inner).area_types;
        let cut_off = self.cut_off.into_inner().unwrap_or_else(PoisonError::into_inner);
        let kind = |rule: &Rule| if rule.is_for_cliffs() { FileKind::Cliffs } else { FileKind::Polygons };
        let outputs = self.folder_of_rule.into_iter().zip(self.rules.iter().map(kind)).collect();
        Decoded { folders: self.folders, area_types, outputs, cut_off, spool, rejected, features }
    }

    fn wants(&self, bucket: Bucket) -> bool {
        self.options.buckets.as_ref().is_none_or(|wanted| wanted.contains(&bucket))
    }

    fn layering(&self, role: Option<Role>) -> Layering {
        Layering::new(self.options.level, if self.options.cuts_land { Some(Role::Cut) } else { role })
    }

    fn cut_shape(&self, shape: &Geometry, treatment: &Treatment, parts: &mut Parts) -> Result<(), OutputError> {
        let Treatment { line_width, point_width, .. } = treatment;
        // A copy, since threads that all count the users of one name slow each other down.
        let area_type = Arc::<str>::from(&*treatment.area_type.0);
        let rule = &self.rules[treatment.rule];
        if rule.is_for_cliffs() {
            return self.cut_cliffs(shape, rule, parts);
        }
        let mut rings = match shape {
            Geometry::LineString(line) if line_width.0 > 0.0 => {
                let line: Vec<LonLat> = line.coords().map(place).collect();
                let mut segments = stroke(&line, line_width.0, line_texture(rule, &area_type), &area_type)?;
                return segments.try_for_each(|segment| self.chop(&segment, parts));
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
        if let Some(limit) = self.options.max_points_per_bucket {
            census::check_room(&rings, limit, |bucket| self.wants(bucket))?;
        }
        match parts.within.filter(|_| rule.max_segment.0 == 0.0) {
            Some(bucket) => {
                rings.iter_mut().skip(1).for_each(|ring| ring.is_hole = true);
                let texture = Texture::Geographic { centre_lat: bucket.centre().lat };
                parts.held.push((bucket, Polygon::new(area_type, rings, texture)));
                Ok(())
            }
            None => self.chop(&Polygon::new(area_type, rings, Texture::GEOGRAPHIC), parts),
        }
    }

    fn cut_cliffs(&self, shape: &Geometry, rule: &Rule, parts: &mut Parts) -> Result<(), OutputError> {
        let lines: Vec<&LineString> = match shape {
            Geometry::LineString(line) => vec![line],
            Geometry::Polygon(polygon) => [polygon.exterior()].into_iter().chain(polygon.interiors()).collect(),
            _ => Vec::new(),
        };
        let longest = Some(rule.max_segment.0).filter(|&metres| metres > 0.0);
        lines.into_iter().try_for_each(|line| {
            let places: Vec<LonLat> = line.coords().map(place).collect();
            self.hold(chop_cliff(&places, longest)?.into_iter(), parts)
        })
    }

    fn chop(&self, polygon: &Polygon, parts: &mut Parts) -> Result<(), OutputError> {
        let is_lake = self.options.lake_types.iter().any(|name| name.eq_ignore_ascii_case(&polygon.area_type));
        let (is_traced, mut reached) = (is_lake && parts.layering.role.is_none(), Vec::new());
        self.hold(chop(polygon)?.inspect(|&(bucket, _)| reached.extend(is_traced.then_some(bucket))), parts)?;
        if reached.iter().any(|&bucket| self.wants(bucket)) && !reached.iter().all(|&bucket| self.wants(bucket)) {
            self.cut_off.lock().unwrap_or_else(PoisonError::into_inner).insert(reached);
        }
        Ok(())
    }

    fn hold(&self, cut: impl Iterator<Item = (Bucket, Polygon)>, parts: &mut Parts) -> Result<(), OutputError> {
        for part in cut.filter(|&(bucket, _)| self.wants(bucket)) {
            parts.held.push(part);
            if parts.held.len() == PARTS_PER_TURN {
                self.flush(parts)?;
            }
        }
        Ok(())
    }

    fn flush(&self, Parts { rank, layering, held, .. }: &mut Parts) -> Result<(), OutputError> {
        if *layering != Layering::default() {
            let source = layering.to_string();
            held.iter_mut().for_each(|(_, part)| part.source.clone_from(&source));
        }
        let is_drawn = !matches!(layering.role, Some(Role::Offshore | Role::Inland | Role::Cut))
            && !self.rules[rank.rule as usize].is_for_cliffs();
        let mut census = self.census.lock().unwrap_or_else(PoisonError::into_inner);
        census.add(held, is_drawn.then_some(rank.rule as usize), self.options.max_points_per_bucket)?;
        drop(census);
        let folder = self.folder_of_rule[rank.rule as usize];
        let own = &self.spools[rayon::current_thread_index().unwrap_or(0) % SPOOLS];
        let mut spool = own.lock().unwrap_or_else(PoisonError::into_inner);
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
