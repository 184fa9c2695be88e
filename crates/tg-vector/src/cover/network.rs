//! The arcs of a bucket as chains of vertices, which can be changed only in ways that keep their topology.

use std::ops::RangeInclusive;

use tg_core::bucket::Bucket;
use tg_core::lattice::Point;

use super::cells::OUTSIDE;
use super::grid::CellScale;
use super::trace::BorderArc;

/// The side of a square of the spatial index.
const PIXELS_PER_BIN: f64 = 8.0;

pub(super) type VertexId = u32;

const NONE: VertexId = VertexId::MAX;

#[derive(Clone, Copy)]
struct ArcVertex {
    at: Point,
    /// The last vertex of an arc has none, nor has one that was removed.
    next: VertexId,
}

/// Points are in steps of the world grid, east and south from the bucket's north-west corner.
pub(super) struct Network {
    vertices: Vec<ArcVertex>,
    /// The first vertex of each arc. Until they are changed, the others follow it in order.
    pub(super) starts: Vec<VertexId>,
    /// Metres in a step, east and south.
    pub(super) step: [f64; 2],
    north_west: Point,
    size: Point,
    /// For each square, at least those vertices whose segment to the next has a box that meets it.
    bins: Vec<Vec<VertexId>>,
    bin_columns: usize,
    /// The sides of a square are two to these powers.
    bin_shifts: [u32; 2],
}

impl Network {
    /// `cells` are the bucket's columns and rows.
    pub(super) fn new(arcs: &[BorderArc], cells: [usize; 2], bucket: Bucket, scale: &CellScale) -> Self {
        let [low, high] = bucket.corners();
        let size = [high.x - low.x, high.y - low.y];
        let step = [0, 1].map(|axis| scale.cell[axis] * cells[axis] as f64 / size[axis] as f64);
        let bin_metres = PIXELS_PER_BIN * scale.pixel[0].max(scale.pixel[1]);
        let bin_shifts = [0, 1].map(|axis| ((bin_metres / step[axis]) as i64).clamp(1, size[axis]).ilog2());
        let [bin_columns, bin_rows] = [0, 1].map(|axis| (size[axis] >> bin_shifts[axis]) as usize + 1);
        let mut network = Self {
            vertices: Vec::new(),
            starts: Vec::new(),
            step,
            north_west: Point::new(low.x, high.y),
            size: Point::new(size[0], size[1]),
            bins: vec![Vec::new(); bin_columns * bin_rows],
            bin_columns,
            bin_shifts,
        };
        for arc in arcs {
            let start = network.vertices.len() as VertexId;
            network.starts.push(start);
            for (next, halves) in (start + 1..).zip(&arc.points) {
                let [x, y] = [0, 1].map(|axis| i64::from(halves[axis]) * size[axis] / (2 * cells[axis] as i64));
                let is_last = (next - start) as usize == arc.points.len();
                network.vertices.push(ArcVertex { at: Point::new(x, y), next: if is_last { NONE } else { next } });
            }
            // New points lie inside the bucket, so nothing can cross its sides.
            if arc.left != OUTSIDE && arc.right != OUTSIDE {
                (start..network.vertices.len() as VertexId - 1).for_each(|vertex| network.index(vertex));
            }
        }
        network
    }

    pub(super) fn len(&self) -> usize {
        self.vertices.len()
    }

    pub(super) fn at(&self, vertex: VertexId) -> Point {
        self.vertices[vertex as usize].at
    }

    pub(super) fn next(&self, vertex: VertexId) -> Option<VertexId> {
        Some(self.vertices[vertex as usize].next).filter(|&next| next != NONE)
    }

    /// `first` and the vertices after it.
    pub(super) fn chain(&self, first: VertexId) -> impl Iterator<Item = VertexId> {
        std::iter::successors(Some(first), |&vertex| self.next(vertex))
    }

    /// Where a vertex is on the world grid.
    pub(super) fn on_world_grid(&self, vertex: VertexId) -> Point {
        Point::new(self.north_west.x + self.at(vertex).x, self.north_west.y - self.at(vertex).y)
    }

    /// Puts up to two points in place of the inner vertices of `path`, unless the arc would then touch or pass
    /// anything. The first takes the number of the first inner vertex.
    pub(super) fn replace(&mut self, path: &[VertexId], inner: &[Point]) -> bool {
        let (first, last) = (path[0], path[path.len() - 1]);
        let (mut old, mut new) = ([Point::default(); 4], [self.at(first); 4]);
        old.iter_mut().zip(path).for_each(|(point, &vertex)| *point = self.at(vertex));
        new[1..=inner.len()].copy_from_slice(inner);
        new[inner.len() + 1] = self.at(last);
        let change = Detour { old: &old[..path.len()], new: &new[..inner.len() + 2] };
        let is_inside = |point: &Point| (1..self.size.x).contains(&point.x) && (1..self.size.y).contains(&point.y);
        if !inner.iter().all(is_inside) || !change.is_simple(self.size) || self.is_blocked(&change, path) {
            return false;
        }
        let freed = &path[1..path.len() - 1];
        freed.iter().for_each(|&vertex| self.vertices[vertex as usize].next = NONE);
        let mut previous = first;
        for (number, &at) in inner.iter().enumerate() {
            let vertex = freed.get(number).copied().unwrap_or_else(|| {
                self.vertices.push(ArcVertex { at, next: NONE });
                self.vertices.len() as VertexId - 1
            });
            self.vertices[vertex as usize].at = at;
            self.link(previous, vertex);
            previous = vertex;
        }
        self.link(previous, last);
        true
    }

    fn link(&mut self, from: VertexId, to: VertexId) {
        self.vertices[from as usize].next = to;
        self.index(from);
    }

    fn index(&mut self, vertex: VertexId) {
        let ArcVertex { at, next } = self.vertices[vertex as usize];
        let [columns, rows] = self.bins_under(bounding_box([at, self.at(next)].iter()));
        for row in rows {
            for bin in &mut self.bins[row * self.bin_columns..][columns.clone()] {
                if !bin.contains(&vertex) {
                    bin.push(vertex);
                }
            }
        }
    }

    fn bins_under(&self, [low, high]: [Point; 2]) -> [RangeInclusive<usize>; 2] {
        let [x, y] = self.bin_shifts;
        [(low.x >> x) as usize..=(high.x >> x) as usize, (low.y >> y) as usize..=(high.y >> y) as usize]
    }

    fn is_blocked(&mut self, change: &Detour, path: &[VertexId]) -> bool {
        let [low, high] = bounding_box(change.old.iter().chain(change.new));
        let [columns, rows] = self.bins_under([low, high]);
        let Self { vertices, bins, bin_columns, .. } = self;
        rows.into_iter().any(|row| {
            bins[row * *bin_columns..][columns.clone()].iter_mut().any(|bin| {
                let mut is_met = false;
                bin.retain(|vertex| {
                    let ArcVertex { at: p, next } = vertices[*vertex as usize];
                    if next == NONE {
                        return false;
                    }
                    let q = vertices[next as usize].at;
                    let is_near = (p.x.max(q.x) >= low.x) & (p.x.min(q.x) <= high.x);
                    let is_near = is_near & (p.y.max(q.y) >= low.y) & (p.y.min(q.y) <= high.y);
                    is_met = is_met || (is_near && !path[..path.len() - 1].contains(vertex) && change.meets(p, q));
                    true
                });
                is_met
            })
        })
    }
}

/// Two paths between the same two points.
struct Detour<'a> {
    old: &'a [Point],
    new: &'a [Point],
}

impl Detour<'_> {
    /// Whether the new path neither touches itself nor runs along a side of a bucket of this size.
    fn is_simple(&self, size: Point) -> bool {
        match *self.new {
            [a, b] => a != b && (a.x != b.x || a.x % size.x != 0) && (a.y != b.y || a.y % size.y != 0),
            [a, b, c] => !lies_on(a, b, c) && !lies_on(c, a, b),
            [a, b, c, d] => turn(a, b, c) * turn(b, c, d) != 0 && !crosses([a, b], [c, d]),
            _ => false,
        }
    }

    /// Whether the segment from `p` to `q` would touch the new path, or come to lie on its other side.
    fn meets(&self, p: Point, q: Point) -> bool {
        let ends = [self.new[0], self.new[self.new.len() - 1]];
        let segments = || self.new.windows(2).map(|pair| [pair[0], pair[1]]);
        let is_hit = |point: Point| segments().any(|[a, b]| lies_on(point, a, b)) || self.sweeps(point);
        let is_chord = ends.contains(&p) && ends.contains(&q);
        [p, q].into_iter().any(|point| !ends.contains(&point) && is_hit(point))
            || (is_chord && (self.new.len() == 2 || is_hit(Point::new(p.x.midpoint(q.x), p.y.midpoint(q.y)))))
            || self.new[1..self.new.len() - 1].iter().any(|&point| lies_on(point, p, q))
            || segments().any(|segment| crosses(segment, [p, q]))
    }

    /// Whether `point` lies between the old path and the new.
    fn sweeps(&self, point: Point) -> bool {
        let winding = |path: &[Point]| -> i64 {
            let passing = path.windows(2).filter(|pair| (pair[0].y <= point.y) != (pair[1].y <= point.y));
            passing.map(|pair| turn(pair[0], pair[1], point)).sum()
        };
        winding(self.old) != winding(self.new)
    }
}

fn bounding_box<'a>(points: impl Iterator<Item = &'a Point>) -> [Point; 2] {
    points.fold([Point::new(i64::MAX, i64::MAX), Point::new(i64::MIN, i64::MIN)], |[low, high], point| {
        [Point::new(low.x.min(point.x), low.y.min(point.y)), Point::new(high.x.max(point.x), high.y.max(point.y))]
    })
}

/// The side of the line from `a` to `b` on which `c` lies: -1, 0 or 1.
fn turn(a: Point, b: Point, c: Point) -> i64 {
    ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)).signum()
}

fn lies_on(point: Point, a: Point, b: Point) -> bool {
    turn(a, b, point) == 0 && (a.min(b)..=a.max(b)).contains(&point)
}

fn crosses([a, b]: [Point; 2], [p, q]: [Point; 2]) -> bool {
    turn(a, b, p) * turn(a, b, q) < 0 && turn(p, q, a) * turn(p, q, b) < 0
}
