//! Parses a map into its entities and solids, with the place of each key and face so that they can be edited.

mod brush;
mod patch;
mod solid;
mod words;

use std::ops::Range;

use tg_core::text;

use super::error::MapError;
use super::faces::Alignment;
use crate::geometry::{Bounds, Point};
use crate::settings::Game;
use brush::{Brush, Ending};
pub(crate) use solid::{Matter, Solid};
use words::Word;

/// A parsed map.
#[derive(Debug, Default)]
pub(crate) struct Document {
    pub(super) entities: Vec<Entity>,
    /// Each brush, and each triangle of each patch.
    pub(crate) solids: Vec<Solid>,
    /// The number of brushes and patches.
    pub(super) brushes: usize,
    pub(super) style: MapStyle,
}

/// What tells the syntax and the game of a map.
#[derive(Debug, Default)]
pub(super) struct MapStyle {
    /// From TrenchBroom's `// Format:` line, in lower case.
    pub(super) format: Option<String>,
    /// From its `// Game:` line, if that names one of ours.
    pub(super) game: Option<Game>,
    /// That of the first brush.
    pub(super) alignment: Option<Alignment>,
    /// Whether any face ends in contents, flags and value.
    pub(super) has_flags: bool,
    /// Whether any face ends in one more number, as in Hexen II.
    pub(super) has_extra_number: bool,
    pub(super) has_texture_folders: bool,
    pub(super) has_bare_textures: bool,
}

#[derive(Debug, Default)]
pub(super) struct Entity {
    pub(super) keys: Vec<Key>,
    /// The bytes from its opening brace up to its closing one.
    pub(super) span: Range<usize>,
}

#[derive(Debug)]
pub(super) struct Key {
    pub(super) name: String,
    pub(super) value: String,
    /// The bytes of the value, with its quotes.
    pub(super) span: Range<usize>,
}

impl Entity {
    pub(super) fn value(&self, name: &str) -> Option<&str> {
        self.keys.iter().rfind(|key| key.name == name).map(|key| key.value.as_str())
    }

    pub(super) fn class(&self) -> &str {
        self.value("classname").unwrap_or_default()
    }

    /// The value of a key as a point, rounded.
    pub(super) fn point(&self, name: &str) -> Option<Point> {
        solid::bounds(words::vector(self.value(name)?.split_whitespace())).map(Bounds::centre)
    }

    pub(super) fn is_start(&self) -> bool {
        matches!(self.class(), "info_player_start" | "info_player_deathmatch")
    }

    pub(super) fn is_light(&self) -> bool {
        self.class().starts_with("light")
    }

    pub(super) fn is_sun(&self) -> bool {
        self.class() == "light_environment"
    }

    /// What its brushes are, where the class decides.
    fn matter(&self) -> Option<Matter> {
        match self.class() {
            "func_water" => Some(Matter::Liquid),
            "func_areaportal" | "func_ladder" => Some(Matter::Air),
            class => (class.starts_with("trigger_") || class.ends_with("_illusionary")).then_some(Matter::Air),
        }
    }
}

impl Document {
    /// Fails unless `bytes` are complete entities, so that more can be appended.
    pub(super) fn parse(bytes: &[u8], sky_texture: &str) -> Result<Self, MapError> {
        let text = words::ascii(bytes).ok_or(MapError::NotText)?;
        let mut map = Self::default();
        let header = |label: &str| {
            let mut comments = text::lines(&text).map_while(|(_, line)| line.trim().strip_prefix("//"));
            comments.find_map(|line| line.trim().strip_prefix(label)).map(|name| name.trim().to_lowercase())
        };
        map.style.format = header("Format:");
        map.style.game = header("Game:").and_then(|name| name.parse().ok());

        let (mut open, mut keys, mut solid) = (Vec::<Word<'_>>::new(), Vec::new(), Vec::new());
        let mut first_solid = 0;
        for word in words::split(&text) {
            match (word.text, open.len()) {
                ("{", _) => open.push(word),
                ("Version", 0) | ("brushDef3", 2) => return Err(MapError::Doom3(word.line)),
                (_, 0) => return Err(MapError::NoEntity(word.line)),
                ("}", depth) => {
                    if depth == 1 {
                        map.add_entity(&keys, [open[0], word], first_solid)?;
                        first_solid = map.solids.len();
                        keys.clear();
                    } else if depth == 2 {
                        map.add_solid(&solid, sky_texture);
                        solid.clear();
                    }
                    open.pop();
                }
                (_, 1) => keys.push(word),
                _ => solid.push(word),
            }
        }
        open.last().map_or(Ok(map), |brace| Err(MapError::Unclosed(brace.line)))
    }

    pub(super) fn world(&self) -> Option<&Entity> {
        self.entities.iter().find(|entity| entity.class() == "worldspawn")
    }

    pub(super) fn has_origins(&self) -> bool {
        self.entities.iter().any(|entity| entity.value("origin").is_some())
    }

    /// The origin of the first player start.
    pub(crate) fn start(&self) -> Option<Point> {
        self.entities.iter().filter(|entity| entity.is_start()).find_map(|start| start.point("origin"))
    }

    fn add_entity(&mut self, words: &[Word<'_>], [open, close]: [Word<'_>; 2], solids: usize) -> Result<(), MapError> {
        let key = |[name, value]: &[Word<'_>; 2]| Key {
            name: name.unquoted().into(),
            value: value.unquoted().into(),
            span: value.span(),
        };
        let entity = Entity { keys: words.as_chunks().0.iter().map(key).collect(), span: open.at..close.at };
        if entity.class().is_empty() {
            return Err(MapError::NoClass(open.line));
        }
        if let Some(matter) = entity.matter() {
            self.solids[solids..].iter_mut().for_each(|solid| solid.matter = matter);
        }
        self.entities.push(entity);
        Ok(())
    }

    fn add_solid(&mut self, words: &[Word<'_>], sky_texture: &str) {
        self.brushes += 1;
        if words.first().is_some_and(|word| word.text.starts_with("patchDef")) {
            return self.solids.extend(patch::triangles(words));
        }
        let (brush, style) = (Brush::read(words), &mut self.style);
        for face in &brush.faces {
            style.alignment.get_or_insert(face.alignment);
            style.has_flags |= matches!(face.ending, Ending::Flags { .. });
            style.has_extra_number |= face.ending == Ending::Number;
            // Editors give unpainted faces a name such as `__TB_empty`, in every game.
            if !face.texture.starts_with("__") {
                let is_in_folder = face.texture.contains(['/', '\\']);
                style.has_texture_folders |= is_in_folder;
                style.has_bare_textures |= !is_in_folder;
            }
        }
        self.solids.extend(brush.into_solid(sky_texture));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutation::mutants;

    /// A wedge of 64 by 32 by 16, whose planes are given by points that lie off it, and a patch.
    const SAMPLE: &[u8] = b"// a } in a comment\r\n{\"classname\" \"worldspawn\"\n\"message\" \"s\xE3y \\\" } \\\"\"\n\
        \"wad\" \"c:\\\"\n{\n\
        ( 0 0 0 ) ( 0 900 0 ) ( 0 0 1 ) {fence 0 0 0 1 1\n( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) a 0 0 0 1 1\n\
        ( 0 32 0 ) ( 1 32 0 ) ( 0 32 1 ) a 0 0 0 1 1\n( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) SKY4 0 0 0 1 1\n\
        ( 0 0 16 ) ( 0 1 16 ) ( 128 0 -16 ) a 0 0 0 1 1\n}\n\
        { patchDef2 { a ( 3 3 0 0 0 ) ( ( ( 0 0 -3.5 0 0 ) ( 0 1 -3.5 0 0 ) ( 0 2 -3.5 0 0 ) )\n\
        ( ( 1 0 -3.5 0 0 ) ( 1 1 -3.5 0 0 ) ( 1 2 -3.5 0 0 ) )\n\
        ( ( 2 0 -3.5 0 0 ) ( 2 1 -3.5 0 0 ) ( 2 2 -3.5 0 0 ) ) ) } }\n}\n\
        { \"origin\" \"500 0 0\" \"classname\" \"info_player_start\" }";

    #[test]
    fn brushes_are_measured_by_their_corners_and_braces_in_names_do_not_count() {
        let map = Document::parse(SAMPLE, "").unwrap();
        let (wedge, half) = (Bounds { min: [0; 3], max: [64, 32, 16] }, Bounds { min: [0, 0, -4], max: [2, 2, -3] });
        assert_eq!(map.solids.iter().map(|solid| solid.bounds).collect::<Vec<_>>(), [wedge, half, half]);
        assert_eq!((map.solids[0].matter, map.style.alignment), (Matter::Sky, Some(Alignment::Standard)));
        assert_eq!(map.start(), Some([500, 0, 0]));
        assert_eq!(&SAMPLE[map.entities[1].keys[0].span.clone()], b"\"500 0 0\"");
    }

    #[test]
    fn a_damaged_map_is_refused_or_can_be_added_to() {
        for mutant in mutants(SAMPLE).filter(|mutant| Document::parse(mutant, "").is_ok()) {
            let longer = [&mutant[..], b"\n{ \"classname\" \"light\" \"origin\" \"0 0 -9e99\" }"].concat();
            let map = Document::parse(&longer, "").unwrap();
            assert!(map.entities.last().unwrap().point("origin").unwrap()[2] < -65536);
        }
    }
}
