//! What follows the three points of a face: its texture, alignment and flags, in each syntax.

use std::borrow::Cow;

use crate::geometry::{Point, Vector, cross, dot, normal, unit};
use crate::settings::face_flags::{CONTENTS, FlagSyntax, SURFACE};

/// The standard syntax's texture axes, for faces that look most nearly along X, Y and Z.
const TEXTURE_AXES: [[Point; 2]; 3] = [[[0, 1, 0], [0, 0, -1]], [[1, 0, 0], [0, 0, -1]], [[1, 0, 0], [0, -1, 0]]];

/// How a face says where its texture lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Alignment {
    Standard,
    Valve220,
    /// Radiant's brush primitives.
    Primitives,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Syntax {
    pub(super) alignment: Alignment,
    pub(super) flags: FlagSyntax,
    /// Hexen II's compilers expect a number in place of flags.
    pub(super) has_extra_number: bool,
    /// In pixels. Brush primitives measure in whole textures.
    pub(super) texture_size: [f64; 2],
}

/// The texture alignment, contents, flags and value of a face.
#[derive(Clone, Copy, Debug)]
pub(super) struct FaceAttributes<'a> {
    pub(super) offset: [f64; 2],
    pub(super) scale: [f64; 2],
    pub(super) contents: u32,
    pub(super) flags: u32,
    pub(super) value: u32,
    /// SiN's words beyond those for the bits.
    pub(super) words: &'a str,
}

impl FaceAttributes<'_> {
    pub(super) const PLAIN: Self =
        Self { offset: [0.0; 2], scale: [1.0; 2], contents: 0, flags: 0, value: 0, words: "" };
}

/// The end of a face's line.
#[derive(Debug)]
pub(super) enum FaceSuffix {
    /// For faces that look along X, Y and Z.
    ByAxis([String; 3]),
    /// A matrix for each face, and then `rest`. The offset and the length of a texture are in textures and map units.
    Matrix { offset: [f64; 2], length: [f64; 2], rest: String },
}

impl Syntax {
    pub(super) fn suffix(self, texture: &str, attributes: FaceAttributes<'_>) -> FaceSuffix {
        let FaceAttributes { offset: offset @ [right, down], scale: scale @ [wide, tall], .. } = attributes;
        let ending = self.ending(attributes);
        if self.alignment == Alignment::Primitives {
            return FaceSuffix::Matrix {
                offset: [0, 1].map(|axis| offset[axis] / self.texture_size[axis]),
                length: [0, 1].map(|axis| scale[axis] * self.texture_size[axis]),
                rest: format!("{texture}{ending}\n"),
            };
        }
        FaceSuffix::ByAxis(TEXTURE_AXES.map(|axes| {
            let [u, v] = axes.map(|[x, y, z]| format!("{x} {y} {z}"));
            let place = match self.alignment {
                Alignment::Valve220 => format!("[ {u} {right} ] [ {v} {down} ]"),
                _ => format!("{right} {down}"),
            };
            format!("{texture} {place} 0 {wide} {tall}{ending}\n")
        }))
    }

    fn ending(self, FaceAttributes { contents, flags, value, words, .. }: FaceAttributes<'_>) -> String {
        match self.flags {
            FlagSyntax::Absent => if self.has_extra_number { " 0" } else { "" }.into(),
            FlagSyntax::Numbers => format!(" {} {} {value}", contents.cast_signed(), flags.cast_signed()),
            FlagSyntax::Words => {
                let light = if value == 0 { String::new() } else { format!(" lightvalue {value}") };
                format!("{}{}{light}{words}", CONTENTS.words_for(contents), SURFACE.words_for(flags))
            }
        }
    }
}

impl FaceSuffix {
    /// `points` are in the world, clockwise as seen from outside.
    pub(super) fn text(&self, points: [Point; 3]) -> Cow<'_, str> {
        let inward = normal(points);
        // Compilers break ties in this order too.
        let [x, y, z] = inward.map(f64::abs);
        let axis = if z >= x.max(y) { 2 } else { usize::from(y > x) };
        let (offset, length, rest) = match self {
            Self::ByAxis(texts) => return texts[axis].as_str().into(),
            Self::Matrix { offset, length, rest } => (offset, length, rest),
        };
        // The matrix gives the standard syntax's projection, so that the texture runs on across the triangles.
        let outward = unit(inward).map(|part| -part);
        let ([right, down], distance) = (plane_axes(outward), dot(outward, points[0].map(f64::from)));
        let [s, t] = [0, 1].map(|row| {
            let along = |direction| dot(direction, TEXTURE_AXES[axis][row].map(f64::from)) / length[row];
            let numbers = [along(right), along(down), (distance * along(outward) + offset[row]).rem_euclid(1.0)];
            numbers.map(|number| (number as f32 + 0.0).to_string()).join(" ")
        });
        format!("( ( {s} ) ( {t} ) ) {rest}").into()
    }
}

/// The directions in a face that a brush primitive's matrix applies to: the level one, and the one downhill.
fn plane_axes(normal @ [x, y, _]: Vector) -> [Vector; 2] {
    let right = if x == 0.0 && y == 0.0 { [0.0, 1.0, 0.0] } else { unit([-y, x, 0.0]) };
    [right, cross(right, normal)]
}
