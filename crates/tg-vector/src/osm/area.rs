//! Areas from closed ways and from the members of multipolygons.

use geo::{Coord, Geometry, Intersects, Line, LineString, Polygon};
use tg_core::geodesy::metres_per_degree;
use tg_core::polygon::{HoleOwner, assign_holes};

use super::element::Location;
use super::shapes::{Path, Shapes, line};
use crate::chains::{self, Chain};

/// A cut ring is closed with straight lines if these are no longer than this share of what is left of it.
const MAX_CHORD_SHARE: f64 = 0.5;

/// One polygon, whose rings are read by the even-odd rule: mappers often give members the wrong role, or none.
///
/// Each way comes with whether its role is `inner`.
pub(super) fn assemble(ways: &[(&Path, bool)]) -> Shapes {
    let known: Vec<Vec<Location>> = ways.iter().map(|(path, _)| path.iter().flatten().copied().collect()).collect();
    let chains = chains::join(&known);
    let lacks_nodes = ways.iter().any(|(path, _)| path.is_empty() || path.contains(&None));
    if !lacks_nodes && chains.iter().all(Chain::is_closed) {
        return Shapes::whole(polygon(chains.iter().map(|chain| line(&chain.points))));
    }
    let (mut outers, mut inners) = (Vec::new(), Vec::new());
    for chain in &chains {
        let paths = chain.ways.iter().map(|&(way, _)| ways[way].0);
        let is_inner = chain.ways.iter().all(|&(way, _)| ways[way].1);
        if is_inner { &mut inners } else { &mut outers }.extend(mended(line(&chain.points), paths));
    }
    // An island whose lake is missing must not become the lake.
    let owners = assign_holes(&outers, &inners);
    let holes = inners.into_iter().zip(owners).filter(|(_, owner)| *owner != HoleOwner::Outside);
    Shapes {
        parts: polygon(outers.into_iter().chain(holes.map(|(hole, _)| hole))),
        cut: Some(known.iter().filter(|way| !way.is_empty()).map(|way| line(way).into()).collect()),
    }
}

fn polygon(rings: impl Iterator<Item = LineString>) -> Vec<Geometry> {
    let mut rings = rings.filter(|ring| ring.0.len() > 3);
    Vec::from_iter(rings.next().map(|first| Polygon::new(first, rings.collect()).into()))
}

/// The closed ring, if most of it is there and the lines that close it cross nothing.
fn mended<'a>(mut ring: LineString, paths: impl Iterator<Item = &'a Path>) -> Option<LineString> {
    let mut chords = vec![Line::new(*ring.0.last()?, ring[0])];
    for path in paths {
        let runs: Vec<_> = path.split(Option::is_none).filter(|run| !run.is_empty()).collect();
        let ends = runs.windows(2).filter_map(|pair| pair[0][pair[0].len() - 1].zip(pair[1][0]));
        chords.extend(ends.map(|(from, to)| Line::new(from.degrees(), to.degrees())));
    }
    chords.retain(|chord| chord.start != chord.end);
    ring.close();
    let [east, north] = metres_per_degree(ring[0].y);
    let metres = |step: Coord| ((step.x * east).powi(2) + (step.y * north).powi(2)).sqrt();
    let missing: f64 = chords.iter().map(|chord| metres(chord.delta())).sum();
    let present = ring.lines().map(|edge| metres(edge.delta())).sum::<f64>() - missing;
    let crosses = |chord: &Line| {
        let is_apart = |edge: &Line| [edge.start, edge.end].iter().all(|&end| end != chord.start && end != chord.end);
        ring.lines().filter(is_apart).any(|edge| edge.intersects(chord))
    };
    (missing <= MAX_CHORD_SHARE * present && !chords.iter().any(crosses)).then_some(ring)
}
