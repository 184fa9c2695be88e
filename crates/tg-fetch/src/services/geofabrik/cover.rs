//! Choosing the smallest extracts that cover the land of an area.
//!
//! The land is known only to the degree, and the sea between two regions often lies in nothing smaller than their
//! country or continent. Such a *union* of smaller extracts may be a thousand times their size. So it is chosen only
//! where there is surely land that nothing else holds: at the named airport, or in a degree that no region reaches.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use tg_core::bucket::Bounds;
use tg_core::geodesy::LonLat;

use super::index::{Extract, Index, Overlap, SizeRank};
use crate::area::{self, Square};

/// About one for each 400 m.
const ROWS_PER_DEGREE: f64 = 256.0;

/// Enough scan lines to estimate a share of an extract's area.
const ROWS_PER_EXTRACT: u32 = 64;

pub(super) struct Cover<'a> {
    pub(super) chosen: Vec<&'a Extract>,
    /// The unions that hold parts of the area which are taken for sea.
    pub(super) passed_over: Vec<&'a Extract>,
}

pub(super) fn smallest<'a>(index: &'a Index, bounds: Bounds, land: &[Square], airport: Option<LonLat>) -> Cover<'a> {
    let unions = vec![OnceCell::new(); index.extracts.len()];
    let smallest_region =
        |overlap: &Overlap| overlap.iter().copied().find(|&rank| !unions[rank].get_or_init(|| is_union(index, rank)));
    let overlaps =
        |part: Bounds| index.overlaps(part, ((part.north - part.south) * ROWS_PER_DEGREE).ceil() as u32).into_keys();

    let (mut needed, mut sea) = (BTreeSet::new(), BTreeSet::new());
    needed.extend(airport.into_iter().flat_map(|place| overlaps(area::around(place, 100.0))));
    for square in land {
        let has_region = OnceCell::new();
        let has_region =
            || *has_region.get_or_init(|| overlaps(square.bounds()).any(|any| smallest_region(&any).is_some()));
        for overlap in square.parts_of(bounds).flat_map(overlaps) {
            let is_sea = smallest_region(&overlap).is_none() && has_region();
            if is_sea {
                sea.insert(overlap)
            } else {
                needed.insert(overlap)
            };
        }
    }

    let mut chosen: Overlap =
        needed.iter().filter_map(|overlap| smallest_region(overlap).or(overlap.first().copied())).collect();
    // Outlines overlap along borders, so the others may already hold all that one was chosen for.
    for rank in chosen.clone().into_iter().rev() {
        chosen.remove(&rank);
        if needed.iter().any(|overlap| overlap.is_disjoint(&chosen)) {
            chosen.insert(rank);
        }
    }
    let uncovered = sea.iter().filter(|overlap| overlap.is_disjoint(&chosen));
    let passed_over: Overlap = uncovered.filter_map(|overlap| overlap.first().copied()).collect();
    let extracts = |ranks: Overlap| ranks.into_iter().map(|rank| &index.extracts[rank]).collect();
    Cover { chosen: extracts(chosen), passed_over: extracts(passed_over) }
}

/// Whether smaller extracts cover most of it. The index's parents do not tell: `alps` and `us` have no children, and
/// Greater London's one child is a borough.
fn is_union(index: &Index, rank: SizeRank) -> bool {
    let extract = &index.extracts[rank];
    extract.is_continent || {
        let (mut alone, mut shared) = (0.0, 0.0);
        for (overlap, length) in index.overlaps(extract.bounds(), ROWS_PER_EXTRACT) {
            if overlap.first() == Some(&rank) {
                alone += length;
            } else if overlap.contains(&rank) {
                shared += length;
            }
        }
        shared > alone
    }
}
