//! Reads the faces of a brush, in any syntax.

use super::solid::{BrushSide, Matter, Solid};
use super::words::{self, Word};
use crate::map::faces::Alignment;
use crate::settings::face_flags::{CONTENTS, CONTENTS_LIQUID, SURFACE, SURFACE_HINT, SURFACE_SKY};

/// `( x y z )`.
const WORDS_PER_POINT: usize = 5;

/// `( ( a b c ) ( d e f ) )`.
const WORDS_PER_MATRIX: usize = 12;

pub(super) struct Brush<'a> {
    pub(super) faces: Vec<BrushFace<'a>>,
}

pub(super) struct BrushFace<'a> {
    /// `None` if its points lie on a line.
    side: Option<BrushSide>,
    pub(super) texture: &'a str,
    pub(super) alignment: Alignment,
    pub(super) ending: Ending,
}

/// What follows the texture and its alignment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Number,
    Flags {
        contents: u32,
        surface: u32,
    },
    /// SiN's words, or nothing.
    Words {
        contents: u32,
        surface: u32,
    },
}

impl<'a> Brush<'a> {
    /// Reads the words between the braces of a brush.
    pub(super) fn read(mut words: &[Word<'a>]) -> Self {
        let mut faces = Vec::new();
        while let Some((_, rest)) = words.split_first() {
            words = BrushFace::read(words).map_or(rest, |(face, rest)| {
                faces.push(face);
                rest
            });
        }
        Self { faces }
    }

    /// `None` if the planes enclose nothing.
    pub(super) fn into_solid(self, sky_texture: &str) -> Option<Solid> {
        let matter = self.faces.iter().map(|face| face.matter(sky_texture)).max()?;
        Solid::of_brush(self.faces.into_iter().filter_map(|face| face.side).collect(), matter)
    }
}

impl<'a> BrushFace<'a> {
    /// The face that `words` start with, and the words after it.
    fn read<'b>(words: &'b [Word<'a>]) -> Option<(Self, &'b [Word<'a>])> {
        let (points, rest) = words.split_at_checked(3 * WORDS_PER_POINT)?;
        let point = |index: usize| {
            let [open, numbers @ ..] = &points[index * WORDS_PER_POINT..] else { return None };
            words::vector(numbers.iter().map(|word| word.text)).filter(|_| open.text == "(")
        };
        let span = points[0].at..points.last()?.span().end;
        let side = BrushSide::through([point(0)?, point(1)?, point(2)?]).map(|side| BrushSide { span, ..side });
        let (alignment, texture, length) = match rest {
            [first, ..] if first.text == "(" => (Alignment::Primitives, WORDS_PER_MATRIX, WORDS_PER_MATRIX + 1),
            [_, second, ..] if second.text == "[" => (Alignment::Valve220, 0, 16),
            _ => (Alignment::Standard, 0, 6),
        };
        let (texture, rest) = (rest.get(texture)?.unquoted(), rest.get(length..)?);
        let (ending, rest) = rest.split_at(rest.iter().position(|word| word.text == "(").unwrap_or(rest.len()));
        Some((Self { side, texture, alignment, ending: Ending::read(ending) }, rest))
    }

    /// Each game has its own tool textures, so this goes by the names that they share.
    fn matter(&self, sky_texture: &str) -> Matter {
        let (contents, surface) = match self.ending {
            Ending::Flags { contents, surface } | Ending::Words { contents, surface } => (contents, surface),
            Ending::Number => (0, 0),
        };
        let path = self.texture.to_ascii_lowercase();
        let name = path.rsplit(['/', '_']).next().unwrap_or_default();
        if surface & SURFACE_HINT != 0 || ["hint", "hintskip", "trigger", "areaportal", "origin"].contains(&name) {
            Matter::Air
        } else if contents & CONTENTS_LIQUID != 0 || path.starts_with(['*', '!']) || path.starts_with("liquids/") {
            Matter::Liquid
        } else if surface & SURFACE_SKY != 0
            || path.eq_ignore_ascii_case(sky_texture)
            || path.split('/').any(|part| part.starts_with("sky") || part == "skies")
        {
            Matter::Sky
        } else {
            Matter::Solid
        }
    }
}

impl Ending {
    fn read(words: &[Word<'_>]) -> Self {
        // Editors write the top bit as a sign.
        let number = |word: &Word<'_>| word.text.parse::<i64>().ok().map(|bits| bits as u32);
        match (words.first().and_then(number), words.get(1).and_then(number)) {
            (Some(contents), Some(surface)) => Self::Flags { contents, surface },
            (Some(_), None) => Self::Number,
            _ => {
                let set = || words.iter().map(|word| word.text).filter(|word| word.starts_with('+'));
                let [contents, surface] = [CONTENTS, SURFACE]
                    .map(|field| set().filter_map(|word| field.bits(word)).fold(0, |all, bit| all | bit));
                Self::Words { contents, surface }
            }
        }
    }
}
