//! The syntax of entities, brushes and patches.

use std::fmt;

use rayon::prelude::*;

use super::faces::FaceSuffix;
use super::key_list::KeyList;
use crate::geometry::{Bounds, Prism};
use crate::mesh::BezierPatch;
use crate::settings::Plane;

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
    /// Whether the map's sky box was resized.
    pub moved_sky: bool,
    /// Whether the map's player start was moved.
    pub moved_start: bool,
    /// Whether the map's light was moved.
    pub moved_light: bool,
}

impl fmt::Display for Written {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { brushes, patches: 0, .. } => write!(formatter, "{brushes} brushes"),
            Self { brushes, patches: 1, .. } => write!(formatter, "1 patch and {brushes} brushes"),
            Self { brushes, patches, .. } => write!(formatter, "{patches} patches and {brushes} brushes"),
        }
    }
}

/// The suffix of each face of a prism.
#[derive(Clone, Copy, Debug)]
pub(super) struct PrismFaces<'a> {
    pub(super) front: &'a FaceSuffix,
    pub(super) sides: &'a FaceSuffix,
    pub(super) back: &'a FaceSuffix,
    /// The number of a side that is in view, and so looks like the front.
    pub(super) shown_side: Option<usize>,
}

impl<'a> PrismFaces<'a> {
    pub(super) fn all(suffix: &'a FaceSuffix) -> Self {
        Self { front: suffix, sides: suffix, back: suffix, shown_side: None }
    }
}

/// Part of a map as text.
#[derive(Debug, Default)]
pub(super) struct MapText {
    pub(super) bytes: Vec<u8>,
    pub(super) written: Written,
}

impl MapText {
    /// Adds an entity, with the brushes and patches that `fill` adds.
    pub(super) fn entity(&mut self, keys: &KeyList, fill: impl FnOnce(&mut Self)) {
        self.push("{\n");
        keys.iter().for_each(|(name, value)| self.push(&format!("\"{name}\" \"{value}\"\n")));
        fill(self);
        self.push("}\n");
    }

    /// Puts `head` first. It is copied, so it should be the smaller.
    pub(super) fn prepend(&mut self, head: Self) {
        self.bytes.splice(..0, head.bytes);
        self.written.brushes += head.written.brushes;
        self.written.patches += head.written.patches;
    }

    pub(super) fn append(&mut self, mut tail: Self) {
        std::mem::swap(self, &mut tail);
        self.prepend(tail);
    }

    /// Adds a brush for each item. `brush` gives its shape in the coordinates of a surface on `plane`.
    pub(super) fn brushes<'a, Item: Sync, const SIDES: usize>(
        &mut self,
        plane: Plane,
        items: &[Item],
        brush: impl Fn(&Item) -> (Prism<SIDES>, PrismFaces<'a>) + Sync,
    ) {
        let bytes_for = |items: &[Item]| items.len() * (SIDES + 2) * BYTES_PER_FACE;
        self.bytes.reserve(bytes_for(items));
        let task = |items: &[Item]| {
            let mut text = Self { bytes: Vec::with_capacity(bytes_for(items)), ..Self::default() };
            items.iter().map(&brush).for_each(|(prism, faces)| text.prism(plane, prism, faces));
            text.bytes
        };
        for batch in items.chunks(BRUSHES_PER_TASK * TASKS_PER_BATCH) {
            let parts: Vec<Vec<u8>> = batch.par_chunks(BRUSHES_PER_TASK).map(task).collect();
            parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
        }
        self.written.brushes += items.len();
    }

    pub(super) fn boxes(&mut self, plane: Plane, boxes: &[Bounds], faces: PrismFaces<'_>) {
        self.brushes(plane, boxes, |&bounds| (bounds.into(), faces));
    }

    pub(super) fn patch(&mut self, patch: &BezierPatch, texture: &str) {
        self.push(&format!("{{\npatchDef2\n{{\n{texture}\n( {} {} 0 0 0 )\n(\n", patch.len(), patch[0].len()));
        for (s, column) in (0..).zip(patch) {
            self.push("( ");
            (0..).zip(column).for_each(|(t, &[x, y, z])| self.bracketed([x, y, z, s, t]));
            self.push(")\n");
        }
        self.push(")\n}\n}\n");
        self.written.patches += 1;
    }

    fn prism<const SIDES: usize>(&mut self, plane: Plane, prism: Prism<SIDES>, faces: PrismFaces<'_>) {
        let is_primitive = matches!(faces.front, FaceSuffix::Matrix { .. });
        self.push(if is_primitive { "{\nbrushDef\n{\n" } else { "{\n" });
        let sides = (0..SIDES).map(|side| if faces.shown_side == Some(side) { faces.front } else { faces.sides });
        for (corners, suffix) in prism.faces().zip(sides.chain([faces.back, faces.front])) {
            let points = plane.to_face_points(corners);
            points.into_iter().for_each(|point| self.bracketed(point));
            self.push(&suffix.text(points));
        }
        self.push(if is_primitive { "}\n}\n" } else { "}\n" });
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
