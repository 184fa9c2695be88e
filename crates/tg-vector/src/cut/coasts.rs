//! Gathering the ways of coastlines, which become polygons only when all have been read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, PoisonError};

use geo::{Geometry, LineString};
use rayon::prelude::*;
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::lattice::Point;
use tg_core::polygon::{Polygon, Ring, Role, ShapeError, Texture};

use super::decoded::Rank;
use super::{Cutter, Parts, place};
use crate::coast::{self, Coastline};
use crate::source::OutputError;

/// How many places a warning names.
const MAX_NAMED: usize = 5;

/// For each rule, the last layer that it read and its ways.
#[derive(Default)]
pub(super) struct Coastlines(BTreeMap<u32, (u32, Vec<Vec<Point>>)>);

impl Cutter<'_> {
    /// The outlines of a polygon are coastlines too, with the polygon as their land.
    pub(super) fn gather_coastline(&self, rank: Rank, shapes: &[Geometry]) -> Result<(), ShapeError> {
        let mut lines: Vec<LineString> = Vec::new();
        for shape in shapes {
            match shape {
                Geometry::LineString(line) => lines.push(line.clone()),
                Geometry::Polygon(polygon) => {
                    let (outline, holes) = geo::Orient::orient(polygon, geo::orient::Direction::Default).into_inner();
                    lines.extend([outline].into_iter().chain(holes));
                }
                _ => {}
            }
        }
        let on_grid = |at: LonLat| match at.lon.abs() <= 180.001 && at.lat.abs() <= 90.001 {
            true => Ok(Point::nearest(at)),
            false => Err(ShapeError::OffTheMap(at)),
        };
        let ways = lines.iter().map(|line| line.coords().map(place).map(on_grid).collect());
        let ways = ways.collect::<Result<Vec<Vec<Point>>, _>>()?;
        let mut coastlines = self.coastlines.lock().unwrap_or_else(PoisonError::into_inner);
        let (layer, all) = coastlines.0.entry(rank.rule).or_default();
        *layer = rank.layer.max(*layer);
        all.extend(ways);
        Ok(())
    }

    /// Adds the land and the sea beside the coastlines. Returns warnings.
    pub(crate) fn close_coasts(&self) -> Result<Vec<String>, FileError> {
        let coastlines = std::mem::take(&mut *self.coastlines.lock().unwrap_or_else(PoisonError::into_inner));
        let mut with_features = BTreeSet::new();
        for spool in &self.spools {
            with_features
                .extend(spool.lock().unwrap_or_else(PoisonError::into_inner).keys().map(|&(_, bucket)| bucket));
        }
        let mut warnings = Vec::new();
        for (rule, (layer, ways)) in coastlines.0 {
            let (coastline, rank) = (Coastline::new(ways), Rank { rule, layer, serial: u64::MAX });
            let buckets = &coastline.buckets() | &with_features;
            buckets.into_par_iter().filter(|&bucket| self.wants(bucket)).try_for_each(|bucket| {
                // Open sea gets no tile, and far from the features a guess is of no use.
                let is_near = with_features.contains(&bucket) || coastline.meets(bucket);
                let sides = coast::sides(&coastline, bucket).into_iter();
                let mut sides = sides.filter(|(role, _)| is_near || *role == Role::Coastline);
                sides.try_for_each(|(role, rings)| self.add_side(rank, role, rings))
            })?;
            let faults = [
                (&coastline.turned, "runs the wrong way, and was turned"),
                (&coastline.inland_seas, "runs clockwise, so it has sea inside; an island runs anticlockwise"),
            ];
            for (places, fault) in faults {
                let places = places.iter().filter(|&&place| self.wants(Bucket::containing(place)));
                let names: Vec<_> = places.map(|place| format!("{:.5} {:.5}", place.lon, place.lat)).collect();
                let named = names[..names.len().min(MAX_NAMED)].join(", ");
                warnings.extend((!names.is_empty()).then(|| format!("coastline ({}) at {named} {fault}", names.len())));
            }
        }
        Ok(warnings)
    }

    fn add_side(&self, rank: Rank, role: Role, rings: coast::Rings) -> Result<(), FileError> {
        let rule = &self.rules[rank.rule as usize];
        let area_type = if role == Role::Offshore { "Ocean".into() } else { Arc::clone(&rule.area_type.0) };
        let rings = rings.into_iter().map(|ring| Ring::through(ring.into_iter().map(Point::lon_lat))).collect();
        // What is cut away is the land, and not the sea around it.
        if self.options.cuts_land && role != Role::Coastline {
            return Ok(());
        }
        let mut parts = Parts { rank, layering: self.layering(Some(role)), within: None, held: Vec::new() };
        let chopped = self.chop(&Polygon::new(area_type, rings, Texture::GEOGRAPHIC), &mut parts);
        chopped.and_then(|()| self.flush(&mut parts)).map_err(|error| match error {
            OutputError::Disk(error) => error,
            fault => FileError::invalid(rule.destination(), fault),
        })
    }
}
