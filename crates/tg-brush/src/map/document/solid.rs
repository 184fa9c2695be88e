//! A convex solid of a map: its polygons, and what it blocks.

use std::ops::Range;

use crate::geometry::{Bounds, MAX_COORDINATE, Point, Prism, Vector, cross, dot, length, minus, unit};
use crate::settings::Plane;

/// How far from a plane a corner may lie and still be on it, since editors round what they write.
const TOLERANCE: f64 = 0.01;

/// Half the side of the square that a face is cut from.
const FAR: f64 = 8.0 * MAX_COORDINATE as f64;

/// The faces of a brush may differ. The latest in this order counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Matter {
    Solid,
    Sky,
    Liquid,
    /// Hints, triggers and the like.
    Air,
}

/// One plane of a solid.
#[derive(Debug)]
pub(crate) struct BrushSide {
    /// Outwards, of length 1.
    pub(crate) normal: Vector,
    pub(super) distance: f64,
    /// The bytes of its three points in the file.
    pub(crate) span: Range<usize>,
}

impl BrushSide {
    /// The points run clockwise as seen from outside. `None` if they lie on a line.
    pub(super) fn through([a, b, c]: [Vector; 3]) -> Option<Self> {
        let outward = cross(minus(a, b), minus(c, b));
        length(outward).is_normal().then(|| Self::at(b, unit(outward)))
    }

    fn at(point: Vector, normal: Vector) -> Self {
        Self { normal, distance: dot(normal, point), span: 0..0 }
    }

    /// Positive outside.
    fn distance_to(&self, point: Vector) -> f64 {
        dot(self.normal, point) - self.distance
    }

    /// A huge square on the plane, anticlockwise as seen from outside.
    fn square(&self) -> Vec<Vector> {
        let right =
            unit(cross(if self.normal[2].abs() < 0.9 { [0.0, 0.0, 1.0] } else { [0.0, 1.0, 0.0] }, self.normal));
        let up = cross(self.normal, right);
        let corner =
            |[x, y]: [f64; 2]| [0, 1, 2].map(|at| self.normal[at] * self.distance + x * right[at] + y * up[at]);
        [[-FAR, -FAR], [FAR, -FAR], [FAR, FAR], [-FAR, FAR]].map(corner).into()
    }

    /// The part of `polygon` that lies behind this plane.
    fn clip(&self, polygon: Vec<Vector>) -> Vec<Vector> {
        if polygon.iter().all(|&corner| self.distance_to(corner) <= TOLERANCE) {
            return polygon;
        }
        let mut kept = Vec::with_capacity(polygon.len() + 1);
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (before, after) = (self.distance_to(from), self.distance_to(to));
            if before <= TOLERANCE {
                kept.push(from);
            }
            if before.min(after) < -TOLERANCE && before.max(after) > TOLERANCE {
                kept.push([0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * before / (before - after)));
            }
        }
        kept
    }
}

#[derive(Debug)]
pub(crate) struct Solid {
    pub(crate) sides: Vec<BrushSide>,
    pub(crate) bounds: Bounds,
    pub(crate) matter: Matter,
    /// If it is part of a height field: the way that it faces, and the height of its back in surface coordinates.
    pub(crate) surface: Option<(Plane, i32)>,
}

/// The heights of a body's origin at which it overlaps a solid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockedHeights {
    pub(crate) bottom: f64,
    pub(crate) top: f64,
    /// Z of the normal of the side that the body would rest on.
    pub(crate) upright: f64,
}

impl Solid {
    /// `None` if the sides enclose nothing.
    pub(super) fn of_brush(sides: Vec<BrushSide>, matter: Matter) -> Option<Self> {
        let polygons = polygons(&sides);
        let corners = || polygons.iter().flatten().copied();
        let bounds = bounds(corners()).filter(|_| corners().all(|corner| length(corner) < FAR / 2.0))?;
        let surface = facing(&sides, &polygons).map(|plane| (plane, plane.bounds_to_surface(bounds).min[2]));
        Some(Self { sides, bounds, matter, surface })
    }

    /// One brush of a surface on `plane`. `prism` is in the surface's coordinates.
    pub(in crate::map) fn of_prism(plane: Plane, prism: Prism<3>, matter: Matter) -> Option<Self> {
        let side = |corners| BrushSide::through(plane.to_face_points(corners).map(|point| point.map(f64::from)));
        let bounds = plane.bounds_to_world(Bounds::around(prism.front.into_iter().chain(prism.back))?);
        let surface = Some((plane, prism.back[0][2]));
        Some(Self { sides: prism.faces().filter_map(side).collect(), bounds, matter, surface })
    }

    /// A thin plate behind a triangle whose corners run anticlockwise.
    pub(super) fn of_triangle(corners @ [a, b, c]: [Vector; 3], surface: Option<(Plane, i32)>) -> Option<Self> {
        let front = BrushSide::through([a, c, b])?;
        let back = BrushSide::at(minus(a, front.normal), front.normal.map(|part| -part));
        let edges =
            [(a, b), (b, c), (c, a)].map(|(from, to)| BrushSide::at(from, unit(cross(minus(to, from), front.normal))));
        let sides = edges.into_iter().chain([back, front]).collect();
        Some(Self { sides, bounds: bounds(corners)?, matter: Matter::Solid, surface })
    }

    pub(crate) fn plane(&self) -> Option<Plane> {
        self.surface.map(|(plane, _)| plane)
    }

    pub(crate) fn is_obstacle(&self) -> bool {
        self.matter <= Matter::Sky
    }

    /// The polygon of each side, anticlockwise as seen from outside.
    pub(crate) fn polygons(&self) -> Vec<Vec<Vector>> {
        polygons(&self.sides)
    }

    /// Where `body` overlaps this as its origin moves up and down over `x` and `y`. Touching does not count.
    ///
    /// As in the games, each plane is moved out by the body's size. So it errs on the safe side at slanted edges.
    pub(crate) fn overlap(&self, [x, y]: [i32; 2], body: Bounds) -> Option<BlockedHeights> {
        let reach = Bounds { min: minus(self.bounds.min, body.max), max: minus(self.bounds.max, body.min) };
        if !(reach.min[0] < x && x < reach.max[0] && reach.min[1] < y && y < reach.max[1]) {
            return None;
        }
        let (mut bottom, mut top, mut upright) = (f64::from(reach.min[2]), f64::INFINITY, 1.0);
        for side @ BrushSide { normal, .. } in &self.sides {
            let deepest = [0, 1, 2].map(|axis| if normal[axis] > 0.0 { body.min[axis] } else { body.max[axis] });
            let outside = side.distance_to([x + deepest[0], y + deepest[1], deepest[2]].map(f64::from));
            if normal[2].abs() < 1e-9 {
                if outside > -TOLERANCE {
                    return None;
                }
            } else if normal[2] < 0.0 {
                bottom = bottom.max(-outside / normal[2]);
            } else if -outside / normal[2] < top {
                (top, upright) = (-outside / normal[2], normal[2]);
            }
        }
        let top = top.min(reach.max[2].into());
        (bottom < top).then_some(BlockedHeights { bottom, top, upright })
    }

    /// Whether `body` overlaps this when its origin is at `origin`.
    pub(crate) fn buries(&self, [x, y, z]: Point, body: Bounds) -> bool {
        self.overlap([x, y], body).is_some_and(|BlockedHeights { bottom, top, .. }| bottom < z.into() && top > z.into())
    }

    /// Whether the line between two points touches this.
    pub(crate) fn blocks(&self, from: Vector, to: Vector) -> bool {
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for side in &self.sides {
            let [before, after] = [from, to].map(|point| side.distance_to(point) - TOLERANCE);
            match (before > 0.0, after > 0.0) {
                (true, true) => return false,
                (true, false) => enters = enters.max(before / (before - after)),
                (false, true) => leaves = leaves.min(before / (before - after)),
                (false, false) => {}
            }
        }
        enters <= leaves
    }
}

fn polygons(sides: &[BrushSide]) -> Vec<Vec<Vector>> {
    sides.iter().map(|side| sides.iter().fold(side.square(), |polygon, other| other.clip(polygon))).collect()
}

/// The way that a triangular prism faces, if it stands along an axis on a level back.
fn facing(sides: &[BrushSide], polygons: &[Vec<Vector>]) -> Option<Plane> {
    let (caps, walls): (Vec<usize>, Vec<usize>) = (0..sides.len()).partition(|&side| polygons[side].len() == 3);
    let (&[first, second], 3) = (&caps[..], walls.len()) else { return None };
    let from_back = |back: usize| {
        let along = |side: usize, plane: Plane| dot(sides[side].normal, plane.facing().map(f64::from));
        let plane = Plane::ALL.into_iter().find(|&plane| along(back, plane) < 1e-12 - 1.0)?;
        walls.iter().all(|&wall| along(wall, plane).abs() < 1e-6).then_some(plane)
    };
    match (from_back(first), from_back(second)) {
        // A flat one could face either way. The front is written last, unless an editor has sorted the faces.
        (Some(plane), Some(_)) => (first == 3).then_some(plane),
        (one, other) => one.or(other),
    }
}

/// The least box with whole coordinates around `points`.
pub(super) fn bounds(points: impl IntoIterator<Item = Vector>) -> Option<Bounds> {
    let whole = |at: f64| (at as i32).clamp(-2 * MAX_COORDINATE, 2 * MAX_COORDINATE);
    let below_and_above = |point: Vector| {
        [point.map(|at| whole((at + TOLERANCE).floor())), point.map(|at| whole((at - TOLERANCE).ceil()))]
    };
    Bounds::around(points.into_iter().flat_map(below_and_above))
}
