//! Geofabrik's index: the outline of each extract, and which of them overlap where.

use std::collections::{BTreeMap, BTreeSet};

use geo::{Area, BoundingRect, LineString, LinesIter, MultiPolygon, Polygon, Rect};
use serde::Deserialize;
use tg_core::bucket::Bounds;

use crate::http::Address;

#[derive(Deserialize)]
struct Collection {
    features: Vec<IndexEntry>,
}

#[derive(Deserialize)]
struct IndexEntry {
    properties: Properties,
    geometry: Option<Geometry>,
}

#[derive(Deserialize)]
struct Properties {
    id: String,
    parent: Option<String>,
    urls: Urls,
}

#[derive(Deserialize)]
struct Urls {
    pbf: Option<Address>,
}

type GeoJsonRings = Vec<Vec<[f64; 2]>>;

#[derive(Deserialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry {
    Polygon(GeoJsonRings),
    MultiPolygon(Vec<GeoJsonRings>),
}

pub(super) struct Extract {
    pub(super) id: String,
    pub(super) address: Address,
    pub(super) is_continent: bool,
    outline: MultiPolygon,
    envelope: Rect,
}

impl Extract {
    fn new(IndexEntry { properties, geometry }: IndexEntry) -> Option<Self> {
        let polygons = match geometry? {
            Geometry::Polygon(rings) => vec![rings],
            Geometry::MultiPolygon(polygons) => polygons,
        };
        let polygon = |rings: GeoJsonRings| {
            let mut rings = rings.into_iter().map(LineString::from);
            Some(Polygon::new(rings.next()?, rings.collect()))
        };
        let outline: MultiPolygon = polygons.into_iter().filter_map(polygon).collect();
        let Properties { id, parent, urls } = properties;
        Some(Self {
            id,
            address: urls.pbf?,
            is_continent: parent.is_none(),
            envelope: outline.bounding_rect()?,
            outline,
        })
    }

    pub(super) fn bounds(&self) -> Bounds {
        let (low, high) = (self.envelope.min(), self.envelope.max());
        Bounds { west: low.x, south: low.y, east: high.x, north: high.y }
    }

    /// The longitudes at which its outline crosses a parallel.
    fn crossings(&self, lat: f64) -> impl Iterator<Item = f64> {
        let crossing = self.outline.lines_iter().filter(move |line| (line.start.y > lat) != (line.end.y > lat));
        crossing.map(move |line| line.start.x + (lat - line.start.y) * line.dx() / line.dy())
    }
}

/// An extract's position in the index. A lower one is smaller.
pub(super) type SizeRank = usize;

/// The extracts that hold some place.
pub(super) type Overlap = BTreeSet<SizeRank>;

pub(super) struct Index {
    /// By rising area. The index has no sizes in bytes.
    pub(super) extracts: Vec<Extract>,
}

impl Index {
    pub(super) fn parse(json: &[u8]) -> serde_json::Result<Self> {
        let collection: Collection = serde_json::from_slice(json)?;
        let mut extracts: Vec<Extract> = collection.features.into_iter().filter_map(Extract::new).collect();
        // The bits of numbers that are not negative sort as the numbers do.
        extracts.sort_by_cached_key(|extract| (extract.outline.unsigned_area().to_bits(), extract.id.clone()));
        Ok(Self { extracts })
    }

    /// Each overlap that `rows` scan lines across a box meet, with the degrees of line that lie in it.
    ///
    /// Some outlines cross themselves, which scan lines bear and polygon clipping does not.
    pub(super) fn overlaps(&self, bounds: Bounds, rows: u32) -> BTreeMap<Overlap, f64> {
        let Bounds { west, south, east, north } = bounds;
        let is_near =
            |other: Bounds| other.west <= east && west <= other.east && other.south <= north && south <= other.north;
        let near: Vec<_> = self.extracts.iter().enumerate().filter(|(_, extract)| is_near(extract.bounds())).collect();
        let mut lengths = BTreeMap::new();
        for row in 0..rows {
            let lat = south + (north - south) * (f64::from(row) + 0.5) / f64::from(rows);
            let mut crossings: Vec<(f64, SizeRank)> =
                near.iter().flat_map(|&(rank, extract)| extract.crossings(lat).map(move |lon| (lon, rank))).collect();
            crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (mut inside, mut from) = (Overlap::new(), west);
            for (lon, rank) in crossings {
                let to = lon.min(east);
                if to > from && !inside.is_empty() {
                    *lengths.entry(inside.clone()).or_default() += to - from;
                }
                from = from.max(to);
                if !inside.remove(&rank) {
                    inside.insert(rank);
                }
            }
        }
        lengths
    }
}
