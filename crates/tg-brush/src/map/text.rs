//! The syntax of entities, brushes and patches.

use std::fmt;

use rayon::prelude::*;

use crate::geometry::{Point, Prism, normal};
use crate::mesh::Patch;
use crate::settings::Plane;

/// Valve 220 texture axes for faces that look most nearly along X, Y and Z. They match the standard syntax's.
const TEXTURE_AXES: [[&str; 2]; 3] = [["0 1 0", "0 0 -1"], ["1 0 0", "0 0 -1"], ["1 0 0", "0 -1 0"]];

/// Brushes are formatted in parallel, this many to a task.
const BRUSHES_PER_TASK: usize = 128;

/// Only this many tasks hold text at once, so that a large map is not in memory twice.
const TASKS_PER_BATCH: usize = 8;

/// Enough for most faces, so that the buffer is seldom reallocated.
const BYTES_PER_FACE: usize = 112;

/// What was put into a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The number of brushes, with those of hints and the sky box.
    pub brushes: usize,
    /// The number of patches.
    pub patches: usize,
}

impl fmt::Display for Written {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { brushes, patches: 0 } => write!(formatter, "{brushes} brushes"),
            Self { brushes, patches: 1 } => write!(formatter, "1 patch and {brushes} brushes"),
            Self { brushes, patches } => write!(formatter, "{patches} patches and {brushes} brushes"),
        }
    }
}

/// What follows the three points of a face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Syntax {
    pub(crate) is_valve220: bool,
    /// Whether contents, flags and value end the line.
    pub(crate) has_flags: bool,
}

/// The texture alignment, contents, flags and value of a face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FaceAttributes {
    pub(crate) offset: [f64; 2],
    pub(crate) scale: [f64; 2],
    pub(crate) contents: u32,
    pub(crate) flags: u32,
    pub(crate) value: u32,
}

impl FaceAttributes {
    pub(crate) const PLAIN: Self = Self { offset: [0.0; 2], scale: [1.0; 2], contents: 0, flags: 0, value: 0 };
}

/// The end of a face's line, for faces that look along X, Y and Z.
#[derive(Debug)]
pub(crate) struct FaceSuffix([String; 3]);

impl Syntax {
    pub(crate) fn suffix(self, texture: &str, attributes: FaceAttributes) -> FaceSuffix {
        let FaceAttributes { offset: [right, down], scale: [wide, tall], contents, flags, value } = attributes;
        let ending = if self.has_flags { format!(" {contents} {flags} {value}") } else { String::new() };
        FaceSuffix(TEXTURE_AXES.map(|[u, v]| {
            let place =
                if self.is_valve220 { format!("[ {u} {right} ] [ {v} {down} ]") } else { format!("{right} {down}") };
            format!("{texture} {place} 0 {wide} {tall}{ending}\n")
        }))
    }
}

/// The suffix of each face of a prism.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrismFaces<'a> {
    pub(crate) front: &'a FaceSuffix,
    pub(crate) sides: &'a FaceSuffix,
    pub(crate) back: &'a FaceSuffix,
}

impl<'a> PrismFaces<'a> {
    pub(crate) fn all(suffix: &'a FaceSuffix) -> Self {
        Self { front: suffix, sides: suffix, back: suffix }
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
        brush: impl Fn(&Item) -> (Prism<SIDES>, PrismFaces<'a>) + Sync,
    ) {
        let bytes_for = |items: &[Item]| items.len() * (SIDES + 2) * BYTES_PER_FACE;
        self.bytes.reserve(bytes_for(items));
        let task = |items: &[Item]| {
            let mut text = Self { bytes: Vec::with_capacity(bytes_for(items)), ..Self::default() };
            items.iter().map(&brush).for_each(|(prism, faces)| text.prism(plane, &prism, faces));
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

    fn prism<const SIDES: usize>(&mut self, plane: Plane, Prism { front, back }: &Prism<SIDES>, faces: PrismFaces<'_>) {
        self.push("{\n");
        for side in 0..SIDES {
            self.face(plane, [back[side], back[(side + 1) % SIDES], front[side]], faces.sides);
        }
        self.face(plane, [back[0], back[2], back[1]], faces.back);
        self.face(plane, [front[0], front[1], front[2]], faces.front);
        self.push("}\n");
    }

    /// `corners` run anticlockwise as seen from outside. A map wants them clockwise.
    fn face(&mut self, plane: Plane, corners: [Point; 3], suffix: &FaceSuffix) {
        let [a, b, c] = corners.map(|corner| plane.to_world(corner));
        let points = if plane.is_mirrored() { [a, b, c] } else { [a, c, b] };
        points.into_iter().for_each(|point| self.bracketed(point));
        // Compilers break ties in this order too.
        let [x, y, z] = normal(points).map(f64::abs);
        let axis = if z >= x.max(y) { 2 } else { usize::from(y > x) };
        self.push(&suffix.0[axis]);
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
