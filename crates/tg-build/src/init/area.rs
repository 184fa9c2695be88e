//! Where the elevation and the maps overlap.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use tg_airport::Selection;
use tg_core::FileError;
use tg_core::bucket::{Bounds, Bucket};
use tg_gdal::vector::{self, Source};
use tg_vector::Rule;

use super::finding::{FileFinding, FileUse, MapKind};
use crate::tally::Unheard;

/// Degrees. A box that reaches no further into a bucket, as the outer pixels of a raster do, does not count there.
const OVERHANG: f64 = 0.001;

type Buckets = BTreeSet<Bucket>;

/// A box of whole buckets, and how it was found.
#[derive(Debug)]
pub(super) struct ChosenArea {
    pub(super) bounds: Bounds,
    pub(super) reason: &'static str,
}

impl ChosenArea {
    /// The narrowest box around `buckets`, which may pass longitude 180.
    fn around(buckets: &Buckets, reason: &'static str) -> Option<Self> {
        let joined = |western_turn: f64| {
            let boxes = buckets.iter().map(|bucket| bucket.bounds()).map(|bounds| {
                let turn = if bounds.west < 0.0 { western_turn } else { 0.0 };
                Bounds { west: bounds.west + turn, east: bounds.east + turn, ..bounds }
            });
            boxes.reduce(|a, b| Bounds {
                west: a.west.min(b.west),
                south: a.south.min(b.south),
                east: a.east.max(b.east),
                north: a.north.max(b.north),
            })
        };
        let (plain, turned) = (joined(0.0)?, joined(360.0)?);
        let bounds = if turned.east - turned.west < plain.east - plain.west { turned } else { plain };
        Some(Self { bounds, reason })
    }
}

impl fmt::Display for ChosenArea {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bounds: Bounds { west, south, east, north }, reason } = self;
        write!(formatter, "longitude {west} to {east}, latitude {south} to {north}, {reason}")
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum AreaError {
    #[error("it holds no elevation, vector or apt.dat file that tells the area")]
    NoData,
    #[error("no map has anything within {0}; get the elevation of the maps' place, or move them away")]
    NoOverlap(ChosenArea),
}

/// Chooses the area, and leaves the maps that cannot be read or lie outside it.
pub(super) fn choose(findings: &mut [FileFinding], scratch: &Path) -> Result<ChosenArea, AreaError> {
    let heights = findings.iter().flat_map(|finding| match &finding.usage {
        FileUse::Heights(buckets) => &buckets[..],
        _ => &[],
    });
    let heights: Buckets = heights.copied().collect();
    let area = match ChosenArea::around(&heights, "where there is elevation") {
        Some(whole) => {
            let mapped = Mapped::of(findings, |_| true, Some(&heights), scratch);
            match ChosenArea::around(&mapped.buckets, "where the elevation and the maps overlap") {
                None if mapped.has_strays => return Err(AreaError::NoOverlap(whole)),
                overlap => overlap.unwrap_or(whole),
            }
        }
        None => without_heights(findings, scratch).ok_or(AreaError::NoData)?,
    };
    count_airports(findings, area.bounds);
    Ok(area)
}

/// An extract is chosen for its place. Land cover and outlines come in far larger pieces.
fn without_heights(findings: &mut [FileFinding], scratch: &Path) -> Option<ChosenArea> {
    let extracts = Mapped::of(findings, |kind| *kind == MapKind::Osm, None, scratch).buckets;
    let frame = Some(&extracts).filter(|extracts| !extracts.is_empty());
    let others = Mapped::of(findings, |kind| *kind != MapKind::Osm, frame, scratch).buckets;
    let airports = || {
        let files = findings.iter().filter_map(|finding| match &finding.usage {
            FileUse::Airports(file) => Some(file),
            _ => None,
        });
        files.flat_map(|file| file.select(&Selection::default(), &Unheard)).flat_map(|entry| entry.buckets()).collect()
    };
    ChosenArea::around(&extracts, "that of OpenStreetMap; with no elevation, the ground is flat")
        .or_else(|| ChosenArea::around(&others, "that of the maps; with no elevation, the ground is flat"))
        .or_else(|| ChosenArea::around(&airports(), "that of the airports; with no elevation, the ground is flat"))
}

/// What some of the maps cover.
#[derive(Default)]
struct Mapped {
    buckets: Buckets,
    /// Whether one has nothing within the frame.
    has_strays: bool,
}

impl Mapped {
    fn of(findings: &mut [FileFinding], counts: fn(&MapKind) -> bool, frame: Option<&Buckets>, scratch: &Path) -> Self {
        let mut mapped = Self::default();
        for finding in findings {
            let FileUse::Map(kind, stated) = &finding.usage else { continue };
            // The sea tells nothing of where the land is wanted.
            if !counts(kind) || *kind == MapKind::Sea {
                continue;
            }
            // The header of an extract that lies across longitude 180 goes round the world.
            let is_telling = |bounds: &Bounds| *kind != MapKind::Osm || is_local(bounds);
            let buckets = match stated.filter(is_telling) {
                Some(bounds) => Ok(Buckets::from_iter(Bucket::covering(without_overhang(bounds)))),
                None => with_features(&finding.path, kind, frame, scratch),
            };
            let Ok(all) = buckets.map_err(|error| finding.leave(error.cause)) else { continue };
            let within = frame.map_or_else(|| all.clone(), |frame| &all & frame);
            if within.is_empty() {
                mapped.has_strays = true;
                let place = ChosenArea::around(&all, "outside the area").map(|area| format!("it lies at {area}"));
                finding.leave(place.as_deref().unwrap_or("it has nothing in the area"));
            } else if within.len() < all.len() {
                finding.remarks.push(format!("{} of its {} tiles are used", within.len(), all.len()));
            }
            mapped.buckets.extend(within);
        }
        mapped
    }
}

fn is_local(&Bounds { west, south, east, north }: &Bounds) -> bool {
    west < east && east - west < 180.0 && south < north
}

fn without_overhang(Bounds { west, south, east, north }: Bounds) -> Bounds {
    let [x, y] = [east - west, north - south].map(|size| OVERHANG.min(size / 4.0));
    Bounds { west: west + x, south: south + y, east: east - x, north: north - y }
}

/// The buckets of `frame` in which a build would get anything from a source.
fn with_features(path: &Path, kind: &MapKind, frame: Option<&Buckets>, scratch: &Path) -> Result<Buckets, FileError> {
    let mut options = tg_vector::Options::default();
    (options.buckets, options.scratch, options.coast) = (frame.cloned(), scratch.to_owned(), true);
    (options.continue_on_errors, options.skips_only_features) = (true, true);
    let rules = match kind {
        MapKind::Osm => tg_vector::read_rules("osm".as_ref())?,
        MapKind::CorinePolygons => tg_vector::read_rules("corine".as_ref())?,
        _ => vec![Rule::default()],
    };
    let decoded = vector::decode(&Source::new(path), &rules, &options, &Unheard)?;
    Ok(decoded.tiles().map(|(_, bucket)| bucket).collect())
}

/// Says how many airports of each file lie in the area, and leaves a file that has none there.
fn count_airports(findings: &mut [FileFinding], area: Bounds) {
    for finding in findings {
        let FileUse::Airports(file) = &finding.usage else { continue };
        match crate::steps::airports_near(file, area, &Unheard).len() {
            0 => finding.leave("it has no airport in or near the area"),
            count => finding.remarks.push(format!("{count} in or near the area")),
        }
    }
}
