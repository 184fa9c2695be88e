//! Finding the airports whose bases overlap, such as a heliport on the apron of a large field.

use disjoint::DisjointSet;
use rayon::prelude::*;

use super::survey::Surveyed;
use crate::geometry::{Projection, Region, distance};
use crate::layout::Footprint;
use crate::settings::Margin;

/// No degree of latitude is shorter, in metres.
const SHORTEST_DEGREE: f64 = 110_000.0;

impl Surveyed<'_> {
    fn base(&self, projection: &Projection) -> Option<Region> {
        let (airport, _) = self.entry.read(&mut Vec::new()).ok()?;
        Some(Footprint::new(&airport, projection, self.margin).base())
    }

    fn may_reach(&self, other: &Self) -> bool {
        distance(self.extent.centre, other.extent.centre) < self.radius() + other.radius()
    }

    /// The base lies within this many metres of the centre. A squared corner reaches farther than the margin.
    fn radius(&self) -> f64 {
        self.extent.radius + 1.5 * self.margin.map_or(0.0, Margin::metres)
    }
}

/// The sites that hold a wanted airport, each with its largest airport first.
pub(crate) fn sites(mut airports: Vec<Surveyed>) -> Vec<Vec<Surveyed>> {
    airports.sort_by(|one, other| {
        other.extent.radius.total_cmp(&one.extent.radius).then_with(|| one.entry.id().cmp(other.entry.id()))
    });
    let near = near_pairs(&airports);
    // Only the airports that a chain of neighbours joins to a wanted one are worth laying out.
    let leaders = leaders_of(airports.len(), near.iter().copied());
    let mut matters = vec![false; airports.len()];
    airports.iter().zip(&leaders).for_each(|(airport, &leader)| matters[leader] |= airport.is_wanted);

    let by_larger = near.par_chunk_by(|one, next| one.0 == next.0).filter(|pairs| matters[leaders[pairs[0].0]]);
    let overlapping: Vec<_> = by_larger.flat_map_iter(|pairs| overlapping(pairs, &airports)).collect();
    let mut sites: Vec<Vec<_>> = airports.iter().map(|_| Vec::new()).collect();
    for (leader, airport) in leaders_of(airports.len(), overlapping.into_iter()).into_iter().zip(airports) {
        sites[leader].push(airport);
    }
    sites.retain(|site| site.iter().any(|airport| airport.is_wanted));
    sites
}

/// The pairs, larger first, that are close enough to overlap. `airports` are sorted from large to small.
fn near_pairs(airports: &[Surveyed]) -> Vec<(usize, usize)> {
    let mut by_latitude: Vec<_> = airports.iter().map(|airport| airport.extent.centre.lat).zip(0..).collect();
    by_latitude.sort_by(|one, other| one.0.total_cmp(&other.0));
    let by_latitude = &by_latitude;
    let widest = airports.iter().map(|airport| airport.radius() - airport.extent.radius).fold(0.0, f64::max);
    let smaller_neighbours = |(index, airport): (usize, &'_ Surveyed)| {
        let (lat, reach) = (airport.extent.centre.lat, 2.0 * (airport.extent.radius + widest) / SHORTEST_DEGREE);
        let band = by_latitude[by_latitude.partition_point(|other| other.0 < lat - reach)..].iter();
        let band = band.take_while(move |other| other.0 <= lat + reach).map(move |&(_, other)| (index, other));
        band.filter(|&(larger, other): &(usize, usize)| other > larger && airports[larger].may_reach(&airports[other]))
    };
    airports.par_iter().enumerate().flat_map_iter(smaller_neighbours).collect()
}

/// Those of the pairs, which share their larger airport, whose bases really overlap.
fn overlapping(pairs: &[(usize, usize)], airports: &[Surveyed]) -> Vec<(usize, usize)> {
    let larger = &airports[pairs[0].0];
    let projection = Projection::new(larger.extent.centre);
    let Some(base) = larger.base(&projection) else { return Vec::new() };
    let overlaps =
        |&(_, other): &(usize, usize)| airports[other].base(&projection).is_some_and(|other| base.overlaps(&other));
    pairs.iter().copied().filter(overlaps).collect()
}

/// For each of `count` items, the first that a chain of `pairs` joins it to.
fn leaders_of(count: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut sets = DisjointSet::with_len(count);
    for (one, other) in pairs {
        sets.join(one, other);
    }
    let mut firsts = vec![None; count];
    (0..count).map(|item| *firsts[sets.root_of(item)].get_or_insert(item)).collect()
}
