//! The box around some data, on whichever side of longitude 180 it lies.

use serde::{Serialize, Serializer};
use serde_json::json;
use tg_core::bucket::Bounds;
use tg_core::geodesy::{LonLat, lon_shift};

use crate::rounded;

/// The least and greatest of some numbers. It starts empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span {
    pub(crate) min: f64,
    pub(crate) max: f64,
}

impl Default for Span {
    fn default() -> Self {
        Self { min: f64::INFINITY, max: f64::NEG_INFINITY }
    }
}

impl Span {
    pub(crate) fn add(&mut self, value: f64) {
        self.merge(Self { min: value, max: value });
    }

    pub(crate) fn merge(&mut self, other: Self) {
        *self = Self { min: self.min.min(other.min), max: self.max.max(other.max) };
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.min > self.max
    }

    pub(crate) fn length(self) -> f64 {
        self.max - self.min
    }

    pub(crate) fn rounded(self, decimals: u32) -> Option<[f64; 2]> {
        (!self.is_empty()).then(|| [self.min, self.max].map(|value| rounded(value, decimals)))
    }
}

/// As heights, to the centimetre.
impl Serialize for Span {
    fn serialize<Out: Serializer>(&self, out: Out) -> Result<Out::Ok, Out::Error> {
        self.rounded(2).map(|[min, max]| json!({ "min": min, "max": max })).serialize(out)
    }
}

impl FromIterator<f64> for Span {
    fn from_iter<Values: IntoIterator<Item = f64>>(values: Values) -> Self {
        let mut span = Self::default();
        values.into_iter().for_each(|value| span.add(value));
        span
    }
}

/// The box around places whose longitudes do not jump at 180, if there are any.
pub(crate) fn bounds_of(places: impl IntoIterator<Item = LonLat>) -> Option<Bounds> {
    let (mut lon, mut lat) = (Span::default(), Span::default());
    for place in places {
        lon.add(place.lon);
        lat.add(place.lat);
    }
    (!lon.is_empty()).then_some(Bounds { west: lon.min, south: lat.min, east: lon.max, north: lat.max })
}

pub(crate) fn centre_of(bounds: Bounds) -> LonLat {
    LonLat::new((bounds.west + bounds.east) / 2.0, (bounds.south + bounds.north) / 2.0)
}

/// The union of boxes, kept both on a map cut at longitude 180 and on one cut at 0. The narrower counts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    atlantic: Span,
    pacific: Span,
    lat: Span,
}

impl Extent {
    pub(crate) fn add(&mut self, bounds: Bounds) {
        for (span, middle) in [(&mut self.atlantic, 0.0), (&mut self.pacific, 180.0)] {
            let shift = lon_shift(centre_of(bounds).lon, middle);
            span.merge(Span { min: bounds.west + shift, max: bounds.east + shift });
        }
        self.lat.merge(Span { min: bounds.south, max: bounds.north });
    }

    /// The box, whose east side passes 180 if the data does.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        // Without the margin, rounding in the shift could make one of two equal spans the narrower.
        let lon = if self.pacific.length() + 1e-6 < self.atlantic.length() { self.pacific } else { self.atlantic };
        (!lon.is_empty()).then_some(Bounds { west: lon.min, south: self.lat.min, east: lon.max, north: self.lat.max })
    }
}

impl FromIterator<Bounds> for Extent {
    fn from_iter<Boxes: IntoIterator<Item = Bounds>>(boxes: Boxes) -> Self {
        let mut extent = Self::default();
        boxes.into_iter().for_each(|bounds| extent.add(bounds));
        extent
    }
}

impl Serialize for Extent {
    fn serialize<Out: Serializer>(&self, out: Out) -> Result<Out::Ok, Out::Error> {
        let sides = self.bounds().map(|Bounds { west, south, east, north }| {
            let [west, south, east, north] = [west, south, east, north].map(|side| rounded(side, 7));
            json!({ "west": west, "south": south, "east": east, "north": north })
        });
        sides.serialize(out)
    }
}
