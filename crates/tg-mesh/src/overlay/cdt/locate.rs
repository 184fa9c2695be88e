//! Finding the triangle that holds a point, by walking towards it.

use tg_core::lattice::Point;

use super::Cdt;
use super::predicates::orientation;
use super::triangles::{GHOST, HalfEdgeId};

impl Cdt {
    /// A side of a triangle that holds `point`, or of a ghost triangle whose real side faces it.
    pub(super) fn locate(&mut self, point: Point) -> HalfEdgeId {
        let mut side = self.last;
        let [mut from, mut to] = [side, side.next()].map(|side| self.point(self.triangles[side].from));
        if orientation(from, to, point) < 0 {
            (side, from, to) = (self.triangles[side].twin, to, from);
        }
        // Among constraints a walk can run in a circle if it always prefers the same hand, so a fixed sequence of
        // random numbers chooses.
        let mut dice = 1_u32;
        loop {
            let apex = self.triangles[side.previous()].from;
            if apex == GHOST {
                self.last = self.triangles[side].twin;
                return side;
            }
            let apex = self.point(apex);
            let (leaves_right, leaves_left) = (orientation(to, apex, point) < 0, orientation(apex, from, point) < 0);
            dice = dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            if leaves_right && (!leaves_left || dice >> 31 == 0) {
                (side, from) = (self.triangles[side.next()].twin, apex);
            } else if leaves_left {
                (side, to) = (self.triangles[side.previous()].twin, apex);
            } else {
                self.last = side;
                return side;
            }
        }
    }
}
