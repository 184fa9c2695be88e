//! Counts, heights and areas that add up over files.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tg_core::bucket::Bounds;
use tg_core::geodesy::{LonLat, metres_per_degree};
use tg_core::grid::is_void;
use tg_core::polygon::Polygon;
use tg_vpb::StoredCell;

use crate::catalogue::Entry;
use crate::content::Content;
use crate::extent::{Extent, Span};
use crate::model::Model;
use crate::{cell, rounded};

/// What the files of one kind hold.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Summary {
    pub(crate) files: u64,
    #[serde(flatten)]
    pub(crate) counts: BTreeMap<&'static str, u64>,
    #[serde(skip_serializing_if = "Span::is_empty")]
    pub(crate) heights: Span,
    /// The steps of grids to the east and to the north.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) steps_arcsec: BTreeSet<[u32; 2]>,
    /// The same of their fine grids, as text.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) fine_steps_arcsec: BTreeSet<String>,
    /// Area on the map, by material or area type.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) km2: BTreeMap<String, f64>,
    /// Lights by material, objects by keyword, or a cell's tiles by level and lines by material.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) by_type: BTreeMap<String, u64>,
}

/// What a file or a folder holds. It prints as a table and serialises as JSON.
#[derive(Debug, Default, Serialize)]
pub struct Info {
    pub(super) extent: Extent,
    #[serde(flatten)]
    pub(super) kinds: BTreeMap<&'static str, Summary>,
}

impl Info {
    pub(super) fn add(&mut self, kind: &'static str, bounds: Option<Bounds>, summary: Summary) {
        bounds.into_iter().for_each(|bounds| self.extent.add(bounds));
        self.kinds.entry(kind).or_default().merge(summary);
    }
}

/// The heading under which a file is counted.
pub(super) fn kind_of(entry: &Entry, content: &Content) -> &'static str {
    match content {
        Content::Grid(..) => "grids",
        Content::Fit(_) => "fits",
        Content::Polygons(_) => "polygons",
        Content::Cliffs(_) => "cliffs",
        Content::Mesh(_) if entry.tile().is_some() => "tiles",
        Content::Mesh(_) => "airports",
        Content::Objects(_) => "object_lists",
        Content::Cell(_) => "cells",
    }
}

impl Summary {
    pub(crate) fn of(content: &Content) -> Self {
        let mut summary = Self { files: 1, ..Self::default() };
        if !matches!(content, Content::Polygons(_) | Content::Cliffs(_)) {
            summary.heights = content.positions().map(|position| position.height).collect();
        }
        match content {
            Content::Grid(grid, fine) => {
                if let Some(fine) = fine {
                    summary.count("fine_samples", fine.heights().len());
                    let [east, north] = fine.axes().map(|axis| rounded(axis.step(), 3));
                    summary.fine_steps_arcsec.insert(format!("{east} by {north}"));
                }
                summary.count("samples", grid.heights().len());
                summary.count("voids", grid.heights().iter().filter(|&&height| is_void(height)).count());
                summary.steps_arcsec.insert([grid.columns().step, grid.rows().step]);
            }
            Content::Fit(nodes) => summary.count("nodes", nodes.len()),
            Content::Polygons(polygons) => {
                summary.count("polygons", polygons.len());
                summary.count("points", content.positions().count());
                polygons.iter().for_each(|polygon| summary.add_polygon(polygon));
            }
            Content::Cliffs(lines) => {
                summary.count("lines", lines.len());
                summary.count("points", content.positions().count());
            }
            Content::Mesh(model) => summary.add_mesh(model),
            Content::Cell(stored) => summary.add_cell(stored),
            Content::Objects(objects) => {
                summary.count("objects", objects.len());
                objects.iter().for_each(|object| *summary.by_type.entry(object.keyword.clone()).or_default() += 1);
            }
        }
        summary
    }

    fn count(&mut self, what: &'static str, count: usize) {
        *self.counts.entry(what).or_default() += count as u64;
    }

    fn add_polygon(&mut self, polygon: &Polygon) {
        let area = self.km2.entry(polygon.area_type.to_string()).or_default();
        for ring in &polygon.rings {
            let size = signed_km2(ring.points.iter().map(|point| point.place)).abs();
            *area += if ring.is_hole { -size } else { size };
            if polygon.keeps_heights {
                self.heights.merge(ring.points.iter().map(|point| point.height).collect());
            }
        }
    }

    fn add_mesh(&mut self, model: &Model) {
        self.count("vertices", model.positions.len());
        self.count("triangles", model.surfaces.iter().map(|surface| surface.triangles.len()).sum());
        self.count("lights", model.lights.iter().map(|lights| lights.points.len()).sum());
        for surface in &model.surfaces {
            let area = |triangle| signed_km2(model.corners(triangle).map(|corner| corner.place).into_iter());
            *self.km2.entry(surface.material.clone()).or_default() += surface.triangles.iter().map(area).sum::<f64>();
        }
        for lights in &model.lights {
            *self.by_type.entry(lights.material.clone()).or_default() += lights.points.len() as u64;
        }
    }

    fn add_cell(&mut self, stored: &StoredCell) {
        self.count("water_rasters", stored.tiles.values().filter(|tile| tile.water.is_some()).count());
        let levels = stored.tiles.keys().map(|id| format!("tiles of level {}", id.level()));
        for name in levels.chain(stored.lines.iter().map(|line| format!("lines of {}", line.material))) {
            *self.by_type.entry(name).or_default() += 1;
        }
        let mut areas = BTreeMap::new();
        stored.leaves().for_each(|tile| cell::add_km2(tile, &mut areas));
        self.km2.extend(areas.into_iter().map(|(class, area)| (class.to_string(), area)));
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.files += other.files;
        self.heights.merge(other.heights);
        self.steps_arcsec.extend(other.steps_arcsec);
        self.fine_steps_arcsec.extend(other.fine_steps_arcsec);
        other.counts.into_iter().for_each(|(what, count)| *self.counts.entry(what).or_default() += count);
        other.km2.into_iter().for_each(|(name, area)| *self.km2.entry(name).or_default() += area);
        other.by_type.into_iter().for_each(|(name, count)| *self.by_type.entry(name).or_default() += count);
    }
}

/// The area on the ellipsoid of a ring no larger than a bucket; negative if it runs clockwise.
fn signed_km2(ring: impl Iterator<Item = LonLat> + Clone) -> f64 {
    let Some(first) = ring.clone().next() else { return 0.0 };
    let strip = |(from, to): (LonLat, LonLat)| {
        let [east, north] = metres_per_degree((from.lat + to.lat) / 2.0);
        ((from.lon + to.lon) / 2.0 - first.lon) * east * (to.lat - from.lat) * north
    };
    ring.clone().zip(ring.skip(1).chain([first])).map(strip).sum::<f64>() / 1e6
}
