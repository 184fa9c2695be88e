//! Laying the rims of tiles and airports together, to see which edges stay open.

use rustc_hash::{FxHashMap, FxHashSet};
use tg_core::bucket::Bucket;
use tg_core::geodesy::{LonLat, Position, TangentPlane, Vector, metres_per_degree};

use super::rim::{Rim, unmatched};
use super::{Defect, Fault, ROUNDING};

/// Metres from a bucket's side within which an edge lies on it.
const ON_BORDER: f64 = 0.022;

/// Metres to the right of an airport's edge at which other ground is looked for.
const PROBE: f64 = 0.05;

/// An edge of the rim with this index, between two welded vertices.
#[derive(Clone, Copy)]
struct OpenEdge {
    rim: usize,
    ends: [Vector; 2],
    vertices: [u32; 2],
}

/// The cracks of each model, given its rim and its bucket, which an airport lacks.
///
/// Among the given tiles every open edge is a crack, but for those on a border with a tile that is not given.
/// Elsewhere an airport stands alone, and its outline is no crack.
pub fn cracks(models: &[(Option<Bucket>, &Rim)]) -> Vec<Vec<Fault>> {
    let built: FxHashSet<Bucket> = models.iter().filter_map(|&(tile, _)| tile).collect();
    let mut found = vec![Vec::new(); models.len()];
    for own in open_edges(models.iter().map(|&(_, rim)| rim)).chunk_by(|a, b| a.rim == b.rim) {
        let (tile, rim) = models[own[0].rim];
        let inner = if tile.is_none() { inner_edges(rim) } else { FxHashSet::default() };
        let mut seen = FxHashSet::default();
        for edge in own.iter().filter(|edge| seen.insert(edge.vertices)) {
            let place = middle(edge.ends);
            if buckets_around(place).iter().all(|bucket| built.contains(bucket)) || inner.contains(&key(edge.ends)) {
                let length = (edge.ends[1] - edge.ends[0]).length();
                found[edge.rim].push(Fault { place, defect: Defect::Crack { length } });
            }
        }
    }
    found
}

fn key(ends: [Vector; 2]) -> [[u64; 3]; 2] {
    ends.map(|end| [end.x, end.y, end.z].map(f64::to_bits))
}

/// The edges that no opposite one cancels once close vertices are welded, rim by rim.
fn open_edges<'a>(rims: impl Iterator<Item = &'a Rim>) -> Vec<OpenEdge> {
    let (owners, edges): (Vec<usize>, Vec<[Vector; 2]>) =
        rims.enumerate().flat_map(|(owner, rim)| rim.edges.iter().map(move |&ends| (owner, ends))).unzip();
    let welded = weld(edges.as_flattened());
    let (pairs, _) = welded.as_chunks();
    unmatched(pairs).into_iter().map(|at| OpenEdge { rim: owners[at], ends: edges[at], vertices: pairs[at] }).collect()
}

/// For each point a number, which it shares with all within [`ROUNDING`] of it.
fn weld(points: &[Vector]) -> Vec<u32> {
    const CELL: f64 = 16.0 * ROUNDING;
    let cell = |value: f64| (value / CELL).floor() as i32;
    let mut groups = Groups::new(points.len());
    let mut cells: FxHashMap<[i32; 3], Vec<u32>> = FxHashMap::default();
    for (index, &point) in (0..).zip(points) {
        let near = |value: f64| cell(value - ROUNDING)..=cell(value + ROUNDING);
        let around = near(point.x).flat_map(|x| near(point.y).flat_map(move |y| near(point.z).map(move |z| [x, y, z])));
        let mut is_new = true;
        for &other in around.filter_map(|cell| cells.get(&cell)).flatten() {
            let distance = (points[other as usize] - point).length();
            is_new &= distance > 0.0;
            if distance <= ROUNDING {
                groups.join(index, other);
            }
        }
        if is_new {
            cells.entry([point.x, point.y, point.z].map(cell)).or_default().push(index);
        }
    }
    (0..points.len() as u32).map(|index| groups.leader(index)).collect()
}

/// On the map and not in space, since a chord between two points of a parallel leaves it.
fn middle(ends: [Vector; 2]) -> LonLat {
    let [from, to, half_way] = [ends[0], ends[1], (ends[0] + ends[1]) * 0.5].map(Position::from_cartesian);
    LonLat::new(half_way.place.lon, (from.place.lat + to.place.lat) / 2.0)
}

fn buckets_around(place: LonLat) -> [Bucket; 4] {
    let [east, north] = metres_per_degree(place.lat).map(|metres| (ON_BORDER / metres).min(1.0));
    [(-east, -north), (east, -north), (east, north), (-east, north)]
        .map(|(lon, lat)| Bucket::containing(LonLat::new(place.lon + lon, place.lat + lat)))
}

/// The open edges of an airport that are not its outline: they have ground just beyond them, or surround a hole.
fn inner_edges(rim: &Rim) -> FxHashSet<[[u64; 3]; 2]> {
    let open = open_edges([rim].into_iter());
    let Some(first) = open.first() else { return FxHashSet::default() };
    let plane = TangentPlane::new(Position::from_cartesian(first.ends[0]).place);
    let plan: Vec<[[f64; 2]; 2]> = open.iter().map(|edge| edge.ends.map(|end| plane.project(end))).collect();

    let mut loops = Groups::new(2 * rim.edges.len());
    open.iter().for_each(|edge| loops.join(edge.vertices[0], edge.vertices[1]));
    // Areas are taken about a point of each loop, since its welded corners do not quite close.
    let mut areas: FxHashMap<u32, ([f64; 2], f64)> = FxHashMap::default();
    for (edge, &[from, to]) in open.iter().zip(&plan) {
        let (origin, area) = areas.entry(loops.leader(edge.vertices[0])).or_insert((from, 0.0));
        *area += (from[0] - origin[0]) * (to[1] - origin[1]) - (from[1] - origin[1]) * (to[0] - origin[0]);
    }
    let judged = open.iter().zip(windings_to_the_right(&plan));
    let inner = judged.filter(|(edge, winding)| *winding != 0 || areas[&loops.leader(edge.vertices[0])].1 < 0.0);
    inner.map(|(edge, _)| key(edge.ends)).collect()
}

/// How many times the edges wind round a point just to the right of each.
fn windings_to_the_right(edges: &[[[f64; 2]; 2]]) -> Vec<i32> {
    let probe = |&[from, to]: &[[f64; 2]; 2]| {
        let (east, north) = (to[0] - from[0], to[1] - from[1]);
        let scale = PROBE / (east * east + north * north).sqrt().max(f64::EPSILON);
        [(from[0] + to[0]) / 2.0 + north * scale, (from[1] + to[1]) / 2.0 - east * scale]
    };
    let mut probes: Vec<(usize, [f64; 2])> = edges.iter().map(probe).enumerate().collect();
    probes.sort_by(|a, b| a.1[1].total_cmp(&b.1[1]));
    let mut windings = vec![0; edges.len()];
    for &[from, to] in edges {
        let [start, end] = [from[1], to[1]].map(|north| probes.partition_point(|(_, probe)| probe[1] < north));
        for &(at, [east, north]) in &probes[start.min(end)..start.max(end)] {
            if east < from[0] + (north - from[1]) / (to[1] - from[1]) * (to[0] - from[0]) {
                windings[at] += if start < end { 1 } else { -1 };
            }
        }
    }
    windings
}

/// Numbers that are joined into groups.
struct Groups(Vec<u32>);

impl Groups {
    fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn leader(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    fn join(&mut self, one: u32, other: u32) {
        let (one, other) = (self.leader(one), self.leader(other));
        self.0[one.max(other) as usize] = one.min(other);
    }
}
