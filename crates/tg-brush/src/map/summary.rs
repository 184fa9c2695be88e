//! Parses an existing map into the facts that appending needs.

use tg_core::text;

use super::error::MapError;
use super::solid::{self, Solid};
use crate::geometry::{Bounds, Point};

/// A summary of a map.
#[derive(Debug, Default)]
pub(crate) struct MapSummary {
    pub(crate) has_world: bool,
    pub(crate) has_start: bool,
    /// `None` if the map leaves the syntax open.
    pub(crate) is_valve220: Option<bool>,
    /// Each brush and patch.
    pub(crate) solids: Vec<Bounds>,
    /// All brushes with a sky texture.
    pub(crate) sky: Option<Bounds>,
    /// All entities with an origin.
    origins: Option<Bounds>,
    pub(crate) starts: Vec<Point>,
    pub(crate) lights: Vec<Point>,
    has_wad: bool,
    has_flags: bool,
    has_texture_folders: bool,
    has_bare_textures: bool,
}

impl MapSummary {
    /// Fails unless `bytes` are complete entities, so that more can be appended.
    pub(super) fn scan(bytes: &[u8], sky_texture: &str) -> Result<Self, MapError> {
        if bytes.contains(&0) {
            return Err(MapError::NotText);
        }
        let text = text::decode(bytes);
        let mut existing = Self::default();
        let (mut open_lines, mut keys, mut solid) = (Vec::new(), Vec::new(), Vec::new());
        for (line, word) in text::lines(&text).flat_map(|(line, content)| words(content).map(move |word| (line, word)))
        {
            match (word, open_lines.len()) {
                ("{", _) => open_lines.push(line),
                (_, 0) => return Err(MapError::NoEntity(line)),
                ("}", depth) => {
                    match depth {
                        1 => existing.add_entity(&std::mem::take(&mut keys), open_lines[0])?,
                        2 => existing.add(&Solid::read(&std::mem::take(&mut solid), open_lines[1])?, sky_texture),
                        _ => {}
                    }
                    open_lines.pop();
                }
                (_, 1) => keys.push(word.trim_matches('"')),
                _ => solid.push(word),
            }
        }
        open_lines.last().map_or(Ok(existing), |&line| Err(MapError::Unclosed(line)))
    }

    /// All that a sky box must enclose.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        const ENTITY_RADIUS: i32 = 64;
        self.solids
            .iter()
            .copied()
            .chain(self.origins.map(|origins| origins.grown(ENTITY_RADIUS)))
            .reduce(Bounds::union)
    }

    /// Whether the map is for Quake or Half-Life, whose compilers read no flags on faces.
    ///
    /// Later games may leave the flags out too, but keep their textures in folders and not in a wad.
    pub(super) fn forbids_flags(&self) -> bool {
        !self.has_flags && (self.has_wad || (self.has_bare_textures && !self.has_texture_folders))
    }

    fn add_entity(&mut self, keys: &[&str], line: usize) -> Result<(), MapError> {
        let (mut is_start, mut is_light, mut origin) = (false, false, None);
        for pair in keys.as_chunks().0 {
            match *pair {
                ["classname", "worldspawn"] => self.has_world = true,
                ["classname", "info_player_start" | "info_player_deathmatch"] => is_start = true,
                ["classname", class] => is_light = class.starts_with("light"),
                ["wad", files] => self.has_wad |= !files.is_empty(),
                ["mapversion", "220"] => self.is_valve220 = Some(true),
                ["origin", place] => {
                    origin = solid::bounds(solid::point(&place.split_whitespace().collect::<Vec<_>>()));
                    self.origins = self.origins.into_iter().chain(origin).reduce(Bounds::union);
                }
                _ => {}
            }
        }
        self.has_start |= is_start;
        self.starts.extend(origin.filter(|_| is_start).map(Bounds::centre));
        self.lights.extend(origin.filter(|_| is_light).map(Bounds::centre));
        if !self.has_world {
            return Err(MapError::NoWorldspawn(line));
        }
        // Some compilers go by the world's `mapversion` alone, and that cannot be added.
        self.is_valve220.get_or_insert(false);
        Ok(())
    }

    fn add(&mut self, solid: &Solid<'_>, sky_texture: &str) {
        let is_sky = |texture: &&str| {
            let name = texture.to_ascii_lowercase();
            texture.eq_ignore_ascii_case(sky_texture)
                || name.split('/').any(|part| part.starts_with("sky") || part == "skies")
        };
        if solid.textures.iter().any(is_sky) {
            self.sky = self.sky.into_iter().chain(solid.bounds).reduce(Bounds::union);
        }
        if solid.is_valve220 {
            self.is_valve220 = Some(true);
        }
        self.has_flags |= solid.has_flags;
        // Editors give unpainted faces a name such as `__TB_empty`, in every game.
        for texture in solid.textures.iter().filter(|texture| !texture.starts_with("__")) {
            let is_in_folder = texture.contains(['/', '\\']);
            self.has_texture_folders |= is_in_folder;
            self.has_bare_textures |= !is_in_folder;
        }
        self.solids.extend(solid.bounds);
    }
}

/// The words of a line up to any comment. Quoted text is one word, with its quotes.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_gap = |letter: char| letter <= ' ';
    let mut rest = if line.trim_start().starts_with([';', '#']) { "" } else { line };
    std::iter::from_fn(move || {
        let text = rest.trim_start_matches(is_gap);
        if text.is_empty() || text.starts_with("//") {
            return None;
        }
        let length = match text.strip_prefix('"') {
            Some(quoted) => closing_quote(quoted).map(|at| at + 2),
            None => text.find(|letter| is_gap(letter) || letter == '"'),
        };
        let word;
        (word, rest) = text.split_at(length.unwrap_or(text.len()));
        Some(word)
    })
}

/// A backslash escapes a quote, unless that is the last: a Windows folder may end in one.
fn closing_quote(text: &str) -> Option<usize> {
    let mut quotes = text.match_indices('"').map(|(at, _)| at);
    quotes.find(|&at| !text[..at].ends_with('\\')).or_else(|| text.rfind('"'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutation::mutants;

    /// A wedge of 64 by 32 by 16, whose planes are given by points that lie off it.
    const SAMPLE: &[u8] = b"// a } in a comment\r\n{\"classname\" \"worldspawn\"\n\"message\" \"say \\\" } \\\"\"\n\
        \"wad\" \"c:\\\"\n{\n\
        ( 0 0 0 ) ( 0 900 0 ) ( 0 0 1 ) {fence 0 0 0 1 1\n( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) a 0 0 0 1 1\n\
        ( 0 32 0 ) ( 1 32 0 ) ( 0 32 1 ) a 0 0 0 1 1\n( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) SKY4 0 0 0 1 1\n\
        ( 0 0 16 ) ( 0 1 16 ) ( 128 0 -16 ) a 0 0 0 1 1\n}\n\
        { patchDef2 { a ( 3 3 0 0 0 ) ( ( ( 1 2 -3.5 0 0 ) ) ) } }\n}\n\
        { \"origin\" \"500 0 0\" \"classname\" \"info_player_start\" }";

    #[test]
    fn brushes_are_measured_by_their_corners_and_braces_in_names_do_not_count() {
        let existing = MapSummary::scan(SAMPLE, "").unwrap();
        let wedge = Bounds { min: [0; 3], max: [64, 32, 16] };
        assert_eq!(existing.solids, [wedge, Bounds { min: [1, 2, -4], max: [1, 2, -3] }]);
        assert_eq!((existing.sky, existing.has_start, existing.is_valve220), (Some(wedge), true, Some(false)));
        assert_eq!(existing.bounds().unwrap().max[0], 564);
    }

    #[test]
    fn a_damaged_map_is_refused_or_can_be_added_to() {
        for mutant in mutants(SAMPLE).filter(|mutant| MapSummary::scan(mutant, "").is_ok()) {
            let longer = [&mutant[..], b"\n{ \"classname\" \"worldspawn\" \"origin\" \"0 0 -9e99\" }"].concat();
            assert!(MapSummary::scan(&longer, "").unwrap().bounds().unwrap().min[2] < -65536);
        }
    }
}
