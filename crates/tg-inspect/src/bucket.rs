//! The facts of one bucket.

use std::fmt;

use serde::Serialize;
use tg_core::bucket::{Bounds, Bucket};

/// Where a bucket lies and how its files are named. It prints as a table and serialises as JSON.
#[derive(Debug, Serialize)]
pub struct BucketFacts {
    index: u32,
    path: String,
    west: f64,
    south: f64,
    east: f64,
    north: f64,
    /// Anticlockwise from the south-west.
    corners: [[f64; 2]; 4],
    centre: [f64; 2],
    neighbours: Vec<u32>,
}

impl From<Bucket> for BucketFacts {
    fn from(bucket: Bucket) -> Self {
        let Bounds { west, south, east, north } = bucket.bounds();
        Self {
            index: bucket.index(),
            path: format!("{}/{bucket}", bucket.folder().display()),
            west,
            south,
            east,
            north,
            corners: [[west, south], [east, south], [east, north], [west, north]],
            centre: [bucket.centre().lon, bucket.centre().lat],
            neighbours: bucket.neighbours().into_iter().map(Bucket::index).collect(),
        }
    }
}

impl fmt::Display for BucketFacts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |[lon, lat]: [f64; 2]| format!("{lon} {lat}");
        let neighbours: Vec<String> = self.neighbours.iter().map(u32::to_string).collect();
        writeln!(formatter, "index       {}", self.index)?;
        writeln!(formatter, "path        {}", self.path)?;
        writeln!(formatter, "corners     {}", self.corners.map(place).join(", "))?;
        writeln!(formatter, "centre      {}", place(self.centre))?;
        writeln!(formatter, "neighbours  {}", neighbours.join(" "))
    }
}
