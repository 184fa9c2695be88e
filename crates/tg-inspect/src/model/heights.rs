//! The height of a model's ground at given places.

use tg_core::geodesy::{LonLat, Position};
use tg_mesh::btg::Corner;

use super::Model;
use crate::extent::bounds_of;

/// Degrees by which rounding may have moved a vertex, and so a border: about 2 mm.
const SLACK: f64 = 2e-8;

impl Model {
    /// The height of the ground at each of `places`, where there is ground.
    pub(crate) fn heights_at(&self, places: &[LonLat]) -> Vec<Option<f64>> {
        self.heights_in(self.ground().flat_map(|surface| &surface.triangles), places)
    }

    /// Like [`heights_at`](Self::heights_at), for some of its triangles.
    pub(crate) fn heights_in<'a>(
        &self,
        triangles: impl IntoIterator<Item = &'a [Corner; 3]>,
        places: &[LonLat],
    ) -> Vec<Option<f64>> {
        let mut found = vec![(SLACK, None); places.len()];
        let Some(index) = PlaceIndex::new(places) else { return Vec::new() };
        for triangle in triangles {
            let corners = self.corners(triangle);
            index.visit_near(corners.map(|corner| corner.place), |at| {
                let (distance, height) = height_in(corners, places[at]);
                if distance < found[at].0 {
                    found[at] = (distance, Some(height));
                }
            });
        }
        found.into_iter().map(|(_, height)| height).collect()
    }
}

/// How many degrees `place` lies outside a triangle (negative inside), and the triangle's height nearest to it.
fn height_in(corners: [Position; 3], place: LonLat) -> (f64, f64) {
    let (mut distance, mut weighted, mut total) = (f64::NEG_INFINITY, 0.0, 0.0);
    for opposite in 0..3 {
        let [from, to] = [1, 2].map(|step| corners[(opposite + step) % 3].place);
        let (east, north) = (to.lon - from.lon, to.lat - from.lat);
        let weight = east * (place.lat - from.lat) - north * (place.lon - from.lon);
        distance = distance.max(-weight / (east * east + north * north).sqrt());
        weighted += weight.max(0.0) * corners[opposite].height;
        total += weight.max(0.0);
    }
    if total > 0.0 { (distance, weighted / total) } else { (f64::INFINITY, 0.0) }
}

/// Places sorted into bands of latitude, and within each by longitude.
struct PlaceIndex {
    south: f64,
    bands_per_degree: f64,
    bands: Vec<Vec<(LonLat, usize)>>,
}

impl PlaceIndex {
    fn new(places: &[LonLat]) -> Option<Self> {
        let bounds = bounds_of(places.iter().copied())?;
        let count = places.len().isqrt();
        let bands_per_degree = count as f64 / (bounds.north - bounds.south + SLACK);
        let mut index = Self { south: bounds.south, bands_per_degree, bands: vec![Vec::new(); count] };
        for (at, &place) in places.iter().enumerate() {
            let band = index.band(place.lat);
            index.bands[band].push((place, at));
        }
        index.bands.iter_mut().for_each(|band| band.sort_by(|a, b| a.0.lon.total_cmp(&b.0.lon)));
        Some(index)
    }

    fn band(&self, lat: f64) -> usize {
        (((lat - self.south) * self.bands_per_degree) as usize).min(self.bands.len() - 1)
    }

    /// Visits the places in the box around `corners`.
    fn visit_near(&self, corners: [LonLat; 3], mut visit: impl FnMut(usize)) {
        let Some(around) = bounds_of(corners) else { return };
        let lats = around.south - SLACK..=around.north + SLACK;
        for band in &self.bands[self.band(*lats.start())..=self.band(*lats.end())] {
            let from_west = &band[band.partition_point(|(place, _)| place.lon < around.west - SLACK)..];
            let within = from_west.iter().take_while(|(place, _)| place.lon <= around.east + SLACK);
            within.filter(|(place, _)| lats.contains(&place.lat)).for_each(|&(_, at)| visit(at));
        }
    }
}
