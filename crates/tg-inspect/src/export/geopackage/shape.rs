//! A feature's geometry, as a GeoPackage stores it.

use tg_core::geodesy::{LonLat, Position};
use tg_core::polygon::Polygon;

/// "GP", version 1, little-endian with no envelope, and EPSG 4326.
const HEADER: [u8; 8] = [b'G', b'P', 0, 1, 0xE6, 0x10, 0, 0];

// Well-known binary's types with heights.
const POINT: u32 = 1001;
const LINE_STRING: u32 = 1002;
const POLYGON: u32 = 1003;
const MULTI_POLYGON: u32 = 1006;

pub(super) enum Shape<'a> {
    Point(Position),
    Line(&'a [Position]),
    Triangle([Position; 3]),
    Area(&'a Polygon),
}

impl Shape<'_> {
    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Point(_) => "POINT",
            Self::Line(_) => "LINESTRING",
            Self::Triangle(_) => "POLYGON",
            Self::Area(_) => "MULTIPOLYGON",
        }
    }

    pub(super) fn places(&self) -> Vec<LonLat> {
        let place = |position: &Position| position.place;
        match self {
            Self::Point(point) => vec![point.place],
            Self::Line(points) => points.iter().map(place).collect(),
            Self::Triangle(corners) => corners.iter().map(place).collect(),
            Self::Area(polygon) => polygon.rings.iter().flat_map(|ring| &ring.points).map(place).collect(),
        }
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let mut blob = Blob(HEADER.to_vec());
        match self {
            Self::Point(point) => blob.kind(POINT).points([point]),
            Self::Line(points) => blob.kind(LINE_STRING).count(points.len()).points(*points),
            Self::Triangle(corners) => blob.kind(POLYGON).count(1).ring(corners),
            Self::Area(polygon) => {
                let parts = polygon.parts();
                blob.kind(MULTI_POLYGON).count(parts.len());
                for rings in parts {
                    blob.kind(POLYGON).count(rings.len());
                    rings.iter().for_each(|ring| blob.ring(&ring.points));
                }
            }
        }
        blob.0
    }
}

struct Blob(Vec<u8>);

impl Blob {
    fn kind(&mut self, kind: u32) -> &mut Self {
        self.0.push(1);
        self.0.extend(kind.to_le_bytes());
        self
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.0.extend((count as u32).to_le_bytes());
        self
    }

    fn points<'a>(&mut self, points: impl IntoIterator<Item = &'a Position>) {
        for point in points {
            self.0.extend([point.place.lon, point.place.lat, point.height].map(f64::to_le_bytes).as_flattened());
        }
    }

    fn ring(&mut self, points: &[Position]) {
        let closed = || points.iter().chain(points.first());
        self.count(closed().count()).points(closed());
    }
}
