//! Joining arcs into polygons.

use std::collections::BTreeSet;

use geo::{Coord, LineString, Polygon};
use rustc_hash::FxHashMap;

use super::cells::{ClassRuns, CoverClass, NO_DATA, OUTSIDE};
use super::network::Network;
use super::trace::{CellCorner, Heading, Traced};

/// The finished borders in a bucket.
pub(super) struct Outlines {
    traced: Traced,
    runs: ClassRuns,
    /// Each arc in longitude and latitude.
    lines: Vec<Vec<Coord>>,
}

/// An arc, in the direction that has the polygon on its left.
#[derive(Clone, Copy)]
struct DirectedArc {
    arc: usize,
    is_reversed: bool,
}

impl Outlines {
    pub(super) fn new(traced: Traced, runs: ClassRuns, network: &Network) -> Self {
        let place = |vertex| network.on_world_grid(vertex).lon_lat();
        let line = |&start| network.chain(start).map(place).map(|at| Coord { x: at.lon, y: at.lat }).collect();
        Self { traced, runs, lines: network.starts.iter().map(line).collect() }
    }

    pub(super) fn classes(&self) -> BTreeSet<CoverClass> {
        let sides = self.traced.arcs.iter().flat_map(|arc| [arc.left, arc.right]);
        sides.filter(|&class| class != NO_DATA && class != OUTSIDE).collect()
    }

    /// The union of `classes`, which are sorted. Outlines run anticlockwise, and holes clockwise.
    pub(super) fn polygons(&self, classes: &[CoverClass]) -> Vec<Polygon> {
        let is_inside = |class: CoverClass| classes.binary_search(&class).is_ok();
        let first_run = |ring: &Vec<DirectedArc>| ring.iter().map(|edge| self.traced.arcs[edge.arc].first_run).min();
        let rings = self.rings(is_inside).into_iter().filter_map(|ring| Some((first_run(&ring)?, ring)));
        let mut rings = Vec::from_iter(rings);
        rings.sort_by_key(|&(run, _)| run);
        let (mut polygons, mut polygon_of_arc) = (Vec::new(), vec![0; self.traced.arcs.len()]);
        for (run, ring) in rings {
            let owner = if is_inside(self.runs.all[run].class) {
                polygons.push(Polygon::new(self.line(&ring), Vec::new()));
                polygons.len() - 1
            } else {
                // West of a hole lies its polygon, up to that one's outline or an earlier hole.
                let inside = self.runs.all[..run].iter().rev().take_while(|run| is_inside(run.class)).count();
                let owner = polygon_of_arc[self.traced.arc_of_run[run - inside] as usize];
                Polygon::interiors_push(&mut polygons[owner], self.line(&ring));
                owner
            };
            ring.iter().for_each(|edge| polygon_of_arc[edge.arc] = owner);
        }
        polygons
    }

    fn rings(&self, is_inside: impl Fn(CoverClass) -> bool) -> Vec<Vec<DirectedArc>> {
        let arcs = self.traced.arcs.iter().enumerate();
        let edges = arcs.filter(|(_, arc)| is_inside(arc.left) != is_inside(arc.right));
        let edges =
            Vec::from_iter(edges.map(|(number, arc)| DirectedArc { arc: number, is_reversed: is_inside(arc.right) }));
        let leaving: FxHashMap<_, _> = edges.iter().filter_map(|&edge| Some((self.ends(edge)?[0], edge))).collect();
        // Of two ways on, the left one stays with the same cell.
        let next = |edge: DirectedArc| {
            let [_, (corner, back)] = self.ends(edge)?;
            (1..4).find_map(|turns| leaving.get(&(corner, (back + turns) % 4)).copied())
        };
        let mut is_used = vec![false; self.traced.arcs.len()];
        let mut ring_from = |first: DirectedArc| {
            let edges = std::iter::successors(Some(first), |&edge| next(edge));
            Vec::from_iter(edges.take_while(|edge| !std::mem::replace(&mut is_used[edge.arc], true)))
        };
        edges.iter().map(|&first| ring_from(first)).filter(|ring| !ring.is_empty()).collect()
    }

    fn ends(&self, DirectedArc { arc, is_reversed }: DirectedArc) -> Option<[(CellCorner, Heading); 2]> {
        self.traced.arcs[arc].ends.map(|[start, end]| if is_reversed { [end, start] } else { [start, end] })
    }

    fn line(&self, ring: &[DirectedArc]) -> LineString {
        let mut points = Vec::new();
        for &DirectedArc { arc, is_reversed } in ring {
            points.pop();
            match is_reversed {
                true => points.extend(self.lines[arc].iter().rev()),
                false => points.extend(&self.lines[arc]),
            }
        }
        LineString(points)
    }
}
