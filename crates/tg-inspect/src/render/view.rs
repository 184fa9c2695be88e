//! Where a place falls in the picture.

use tg_core::bucket::Bounds;
use tg_core::geodesy::{LonLat, lon_shift, metres_per_degree};

use super::coverage::Pixel;
use crate::TooManyPixels;
use crate::extent::centre_of;

/// The canvas takes 20 bytes a pixel.
const MAX_PIXELS: f64 = 1e8;
const DEFAULT_SIDE: f64 = 2000.0;

/// A plain longitude and latitude map, north up, true to shape at its middle latitude.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    bounds: Bounds,
    pub(super) width: usize,
    pub(super) height: usize,
    pixels_per_degree: [f64; 2],
}

impl View {
    /// A view of `bounds`, which must have an area. Without a `width`, the longer side gets the default.
    pub(super) fn new(bounds: Bounds, width: Option<usize>) -> Result<Self, TooManyPixels> {
        let degrees = [bounds.east - bounds.west, bounds.north - bounds.south];
        let [east, north] = metres_per_degree(centre_of(bounds).lat);
        let tallness = degrees[1] * north / (degrees[0] * east);
        let width = width.map_or(DEFAULT_SIDE / tallness.max(1.0), |width| width as f64).round().max(1.0);
        let height = (width * tallness).round().max(1.0);
        if width * height > MAX_PIXELS {
            return Err(TooManyPixels { size: [width, height], limit: MAX_PIXELS });
        }
        let pixels_per_degree = [width / degrees[0], height / degrees[1]];
        Ok(Self { bounds, width: width as usize, height: height as usize, pixels_per_degree })
    }

    /// This view for data around longitude `lon`, which may lie across 180 from it.
    pub(super) fn near(&self, lon: f64) -> Self {
        let shift = lon_shift(centre_of(self.bounds).lon, lon);
        Self {
            bounds: Bounds { west: self.bounds.west + shift, east: self.bounds.east + shift, ..self.bounds },
            ..*self
        }
    }

    pub(super) fn shows(&self, other: Bounds) -> bool {
        let own = self.near(centre_of(other).lon).bounds;
        other.west <= own.east && own.west <= other.east && other.south <= own.north && own.south <= other.north
    }

    pub(super) fn pixel(&self, place: LonLat) -> Pixel {
        let [across, down] = self.pixels_per_degree;
        [(place.lon - self.bounds.west) * across, (self.bounds.north - place.lat) * down]
    }

    pub(super) fn place(&self, [x, y]: Pixel) -> LonLat {
        let [across, down] = self.pixels_per_degree;
        LonLat::new(self.bounds.west + x / across, self.bounds.north - y / down)
    }

    pub(super) fn degrees_per_pixel(&self) -> [f64; 2] {
        self.pixels_per_degree.map(f64::recip)
    }

    pub(super) fn metres_per_pixel(&self) -> f64 {
        metres_per_degree(centre_of(self.bounds).lat)[1] / self.pixels_per_degree[1]
    }
}
