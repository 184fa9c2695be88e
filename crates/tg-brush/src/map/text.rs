//! The syntax of entities, brushes and patches.

use rayon::prelude::*;

use super::Written;
use crate::Plane;
use crate::geometry::{Point, Prism, normal};
use crate::patch::Patch;

/// Valve 220 texture axes for faces that look most nearly along X, Y and Z. They match the standard syntax's.
const TEXTURE_AXES: [[&str; 2]; 3] = [["0 1 0", "0 0 -1"], ["1 0 0", "0 0 -1"], ["1 0 0", "0 -1 0"]];

/// Brushes are formatted in parallel, this many to a task.
const BRUSHES_PER_TASK: usize = 128;

/// Only this many tasks hold text at once, so that a large map is not in memory twice.
const TASKS_PER_BATCH: usize = 8;

/// Enough for most, so that the text seldom has to move.
const BYTES_PER_FACE: usize = 112;

/// What follows the three points of a face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Syntax {
    pub(crate) is_valve220: bool,
    /// Whether contents, flags and value end the line.
    pub(crate) has_flags: bool,
}

/// Everything about a face but its place and its texture's name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finish {
    pub(crate) offset: [f64; 2],
    pub(crate) scale: [f64; 2],
    pub(crate) contents: u32,
    pub(crate) flags: u32,
    pub(crate) value: u32,
}

impl Finish {
    pub(crate) const PLAIN: Self = Self { offset: [0.0; 2], scale: [1.0; 2], contents: 0, flags: 0, value: 0 };
}

/// The end of a face's line, for faces that look along X, Y and Z.
#[derive(Debug)]
pub(crate) struct Paint([String; 3]);

impl Syntax {
    pub(crate) fn paint(self, texture: &str, finish: Finish) -> Paint {
        let Finish { offset: [right, down], scale: [wide, tall], contents, flags, value } = finish;
        let ending = if self.has_flags { format!(" {contents} {flags} {value}") } else { String::new() };
        Paint(TEXTURE_AXES.map(|[u, v]| {
            let place =
                if self.is_valve220 { format!("[ {u} {right} ] [ {v} {down} ]") } else { format!("{right} {down}") };
            format!("{texture} {place} 0 {wide} {tall}{ending}\n")
        }))
    }
}

/// The paint on each face of a prism.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Skin<'a> {
    pub(crate) front: &'a Paint,
    pub(crate) sides: &'a Paint,
    pub(crate) back: &'a Paint,
}

impl<'a> Skin<'a> {
    pub(crate) fn all(paint: &'a Paint) -> Self {
        Self { front: paint, sides: paint, back: paint }
    }
}

/// Entities as text. Brushes and patches go into the entity that was started last.
#[derive(Debug, Default)]
pub(crate) struct MapText {
    bytes: Vec<u8>,
    pub(crate) written: Written,
}

impl MapText {
    pub(crate) fn entity(&mut self, class: &str) {
        self.push(if self.bytes.is_empty() { "{\n" } else { "}\n{\n" });
        self.key("classname", class);
    }

    pub(crate) fn key(&mut self, key: &str, value: &str) {
        self.push(&format!("\"{key}\" \"{value}\"\n"));
    }

    /// Adds a brush for each item. `brush` gives its shape in the coordinates of a surface on `plane`.
    pub(crate) fn brushes<'a, Item: Sync, const SIDES: usize>(
        &mut self,
        plane: Plane,
        items: &[Item],
        brush: impl Fn(&Item) -> (Prism<SIDES>, Skin<'a>) + Sync,
    ) {
        let bytes_for = |items: &[Item]| items.len() * (SIDES + 2) * BYTES_PER_FACE;
        self.bytes.reserve(bytes_for(items));
        let task = |items: &[Item]| {
            let mut text = Self { bytes: Vec::with_capacity(bytes_for(items)), ..Self::default() };
            items.iter().map(&brush).for_each(|(prism, skin)| text.prism(plane, &prism, skin));
            text.bytes
        };
        for batch in items.chunks(BRUSHES_PER_TASK * TASKS_PER_BATCH) {
            let parts: Vec<Vec<u8>> = batch.par_chunks(BRUSHES_PER_TASK).map(task).collect();
            parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
        }
        self.written.brushes += items.len();
    }

    pub(crate) fn patch(&mut self, patch: &Patch, texture: &str) {
        self.push(&format!("{{\npatchDef2\n{{\n{texture}\n( {} {} 0 0 0 )\n(\n", patch.len(), patch[0].len()));
        for (s, column) in (0..).zip(patch) {
            self.push("( ");
            (0..).zip(column).for_each(|(t, &[x, y, z])| self.bracketed([x, y, z, s, t]));
            self.push(")\n");
        }
        self.push(")\n}\n}\n");
        self.written.patches += 1;
    }

    pub(crate) fn finish(mut self) -> (Vec<u8>, Written) {
        self.push("}\n");
        (self.bytes, self.written)
    }

    fn prism<const SIDES: usize>(&mut self, plane: Plane, Prism { front, back }: &Prism<SIDES>, skin: Skin<'_>) {
        self.push("{\n");
        for side in 0..SIDES {
            self.face(plane, [back[side], back[(side + 1) % SIDES], front[side]], skin.sides);
        }
        self.face(plane, [back[0], back[2], back[1]], skin.back);
        self.face(plane, [front[0], front[1], front[2]], skin.front);
        self.push("}\n");
    }

    /// `corners` run anticlockwise as seen from outside. A map wants them clockwise.
    fn face(&mut self, plane: Plane, corners: [Point; 3], paint: &Paint) {
        let [a, b, c] = corners.map(|corner| plane.to_world(corner));
        let points = if plane.is_mirrored() { [a, b, c] } else { [a, c, b] };
        points.into_iter().for_each(|point| self.bracketed(point));
        // Compilers break ties in this order too.
        let [x, y, z] = normal(points).map(f64::abs);
        let axis = if z >= x.max(y) { 2 } else { usize::from(y > x) };
        self.push(&paint.0[axis]);
    }

    fn bracketed<const COUNT: usize>(&mut self, numbers: [i32; COUNT]) {
        self.push("( ");
        for number in numbers {
            self.push(itoa::Buffer::new().format(number));
            self.bytes.push(b' ');
        }
        self.push(") ");
    }

    fn push(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
    }
}
