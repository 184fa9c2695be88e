//! The bounds of a brush or a patch in an existing map.

use super::error::MapError;
use crate::geometry::{Bounds, MAX_COORDINATE, cross, dot, minus};

/// Finding vertices takes time in the fourth power of the faces. Above this many, the plane points stand in for them.
const MAX_FACES: usize = 64;

/// How far outside a plane a corner may lie, since editors round what they write.
const TOLERANCE: f64 = 0.01;

/// `( x y z )`.
const WORDS_PER_POINT: usize = 5;

pub(super) struct Solid<'a> {
    /// `None` if the planes enclose nothing.
    pub(super) bounds: Option<Bounds>,
    pub(super) textures: Vec<&'a str>,
    pub(super) is_valve220: bool,
    /// Whether any face ends in contents, flags and value.
    pub(super) has_flags: bool,
}

impl<'a> Solid<'a> {
    /// Reads the words between the braces of a brush or a patch.
    pub(super) fn read(words: &[&'a str], line: usize) -> Result<Self, MapError> {
        match words.first() {
            Some(word) if word.starts_with("brushDef") => Err(MapError::BrushPrimitives(line)),
            Some(word) if word.starts_with("patchDef") => {
                // The first bracket of numbers holds the size.
                let controls = words.split(|&word| word == "(").filter_map(point).skip(1);
                Ok(Self { bounds: bounds(controls), textures: Vec::new(), is_valve220: false, has_flags: false })
            }
            _ => {
                let (faces, textures): (Vec<_>, _) = words.windows(3 * WORDS_PER_POINT + 1).filter_map(face).unzip();
                let corners = if faces.len() <= MAX_FACES { corners(&faces) } else { faces.concat() };
                let is_valve220 = words.contains(&"[");
                // The rest of the last point, the texture, and its placement.
                let plain_ending = WORDS_PER_POINT + if is_valve220 { 15 } else { 5 };
                let has_flags = words.split(|&word| word == "(").any(|ending| ending.len() > plain_ending);
                Ok(Self { bounds: bounds(corners), textures, is_valve220, has_flags })
            }
        }
    }
}

/// The three numbers that `words` start with.
pub(super) fn point(words: &[&str]) -> Option<[f64; 3]> {
    let [x, y, z] = words.first_chunk()?.map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
    Some([x?, y?, z?])
}

pub(super) fn bounds(points: impl IntoIterator<Item = [f64; 3]>) -> Option<Bounds> {
    let whole = |at: f64| (at as i32).clamp(-MAX_COORDINATE, MAX_COORDINATE);
    let below_and_above = |point: [f64; 3]| {
        [point.map(|at| whole((at + TOLERANCE).floor())), point.map(|at| whole((at - TOLERANCE).ceil()))]
    };
    Bounds::around(points.into_iter().flat_map(below_and_above))
}

/// The points and the texture of the face that `words` start with.
fn face<'a>(words: &[&'a str]) -> Option<([[f64; 3]; 3], &'a str)> {
    let bracketed = |index: usize| point(words[index * WORDS_PER_POINT..].strip_prefix(&["("])?);
    Some(([bracketed(0)?, bracketed(1)?, bracketed(2)?], words[3 * WORDS_PER_POINT]))
}

/// Each place where three planes meet that lies behind all the others.
fn corners(faces: &[[[f64; 3]; 3]]) -> Vec<[f64; 3]> {
    let plane = |&[a, b, c]: &[[f64; 3]; 3]| {
        let outward = cross(minus(a, b), minus(c, b));
        let length = dot(outward, outward).sqrt();
        (length > 0.0).then(|| (outward.map(|part| part / length), dot(outward, b) / length))
    };
    let planes: Vec<([f64; 3], f64)> = faces.iter().filter_map(plane).collect();
    let mut corners = Vec::new();
    for (first, &(a, to_a)) in planes.iter().enumerate() {
        for (second, &(b, to_b)) in planes[..first].iter().enumerate() {
            for &(c, to_c) in &planes[..second] {
                let (bc, ca, ab) = (cross(b, c), cross(c, a), cross(a, b));
                let corner = [0, 1, 2].map(|axis| (to_a * bc[axis] + to_b * ca[axis] + to_c * ab[axis]) / dot(a, bc));
                let is_inside = planes.iter().all(|&(normal, distance)| dot(normal, corner) <= distance + TOLERANCE);
                if dot(a, bc).abs() > 1e-9 && is_inside {
                    corners.push(corner);
                }
            }
        }
    }
    corners
}
