//! Matching the boundaries of tiles and airports against each other, to find the cracks in and between them.

use rustc_hash::FxHashSet;
use tg_core::bucket::Bucket;
use tg_core::geodesy::{LonLat, Position, Vector, metres_per_degree};

use super::airport::inner_edges;
use super::weld::open_edges;
use super::{Boundary, Defect, Fault};

/// Metres from a bucket's side within which an edge lies on it.
const ON_BORDER: f64 = 0.022;

/// The cracks of each model, given its boundary and its bucket, which an airport lacks.
///
/// Among the given tiles every open edge is a crack, but for those on a border with a tile that is not given.
/// Elsewhere an airport stands alone, and its outline is no crack.
pub fn cracks(models: &[(Option<Bucket>, &Boundary)]) -> Vec<Vec<Fault>> {
    let built: FxHashSet<Bucket> = models.iter().filter_map(|&(tile, _)| tile).collect();
    // An edge that is open in two models goes to the same one, in whatever order they are given.
    let mut order: Vec<usize> = (0..models.len()).collect();
    order.sort_by_key(|&model| std::cmp::Reverse(models[model].0));
    let mut seen = FxHashSet::default();
    let mut found = vec![Vec::new(); models.len()];
    for own in open_edges(order.iter().map(|&model| models[model].1)).chunk_by(|a, b| a.boundary == b.boundary) {
        let model = order[own[0].boundary];
        let (tile, boundary) = models[model];
        let inner = if tile.is_none() { inner_edges(boundary) } else { FxHashSet::default() };
        for edge in own.iter().filter(|edge| seen.insert(edge.vertices)) {
            let place = middle(edge.ends);
            if buckets_around(place).iter().all(|bucket| built.contains(bucket)) || inner.contains(&edge.index) {
                let length = (edge.ends[1] - edge.ends[0]).length();
                found[model].push(Fault { place, defect: Defect::Crack { length } });
            }
        }
    }
    found
}

/// The latitude is the mean of the ends', since a chord between two points of a parallel leaves it.
fn middle(ends: [Vector; 2]) -> LonLat {
    let [from, to, half_way] = [ends[0], ends[1], (ends[0] + ends[1]) * 0.5].map(Position::from_ecef);
    LonLat::new(half_way.place.lon, (from.place.lat + to.place.lat) / 2.0)
}

fn buckets_around(place: LonLat) -> [Bucket; 4] {
    let [east, north] = metres_per_degree(place.lat).map(|metres| (ON_BORDER / metres).min(1.0));
    [(-east, -north), (east, -north), (east, north), (-east, north)]
        .map(|(lon, lat)| Bucket::containing(LonLat::new(place.lon + lon, place.lat + lat)))
}
