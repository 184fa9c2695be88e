//! Texture names: the user's choices, and the checked names that go into the map.

use std::collections::BTreeSet;

use super::error::SettingError;
use super::game::Profile;

const FOLDER: &str = "textures/";
const EXTENSIONS: [&str; 7] = [".wal", ".m8", ".m32", ".swl", ".tga", ".jpg", ".png"];

/// The textures that were chosen for one game. `None` leaves the choice to the game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Textures {
    /// For the surface.
    pub surface: Option<String>,
    /// For the sides and the back of each brush. Blank means the surface's.
    pub other: Option<String>,
    /// For steep parts of the surface. Blank means the surface's.
    pub steep: Option<String>,
    /// For the sky box.
    pub sky: Option<String>,
}

/// Texture names that are safe to write into a map.
#[derive(Debug)]
pub(crate) struct TextureNames {
    pub(crate) surface: String,
    pub(crate) other: String,
    pub(crate) steep: String,
    pub(crate) sky: String,
}

impl Textures {
    pub(crate) fn names(&self, profile: &Profile) -> Result<TextureNames, SettingError> {
        let surface = name(self.surface.as_deref(), profile.surface)?;
        Ok(TextureNames {
            other: name(self.other.as_deref().or(profile.hidden), &surface)?,
            steep: name(self.steep.as_deref(), &surface)?,
            sky: name(self.sky.as_deref(), profile.sky)?,
            surface,
        })
    }
}

impl TextureNames {
    pub(crate) fn distinct(&self) -> BTreeSet<&str> {
        [&self.surface, &self.other, &self.steep, &self.sky].map(String::as_str).into()
    }
}

/// `chosen` as a map spells it: without the folder `textures` and without an extension.
fn name(chosen: Option<&str>, fallback: &str) -> Result<String, SettingError> {
    let Some(chosen) = chosen.map(str::trim).filter(|chosen| !chosen.is_empty()) else { return Ok(fallback.into()) };
    let path = chosen.replace('\\', "/");
    let lower = path.to_ascii_lowercase();
    let start = if lower.starts_with(FOLDER) { FOLDER.len() } else { 0 };
    let extension = EXTENSIONS.into_iter().find(|extension| lower.ends_with(extension)).unwrap_or_default();
    let name = &path[start..path.len() - extension.len()];
    if is_one_token(name) { Ok(name.into()) } else { Err(SettingError::TextureName(chosen.into())) }
}

/// Compilers end a token at any non-ASCII byte. A leading brace marks an alpha-tested texture in Half-Life.
fn is_one_token(name: &str) -> bool {
    let rest = name.strip_prefix('{').unwrap_or(name);
    !rest.is_empty()
        && rest.chars().all(|letter| letter.is_ascii_graphic() && !"\";()[]{}".contains(letter))
        && !name.starts_with(['#', '$'])
        && !["//", "/*"].iter().any(|comment| name.contains(comment))
}
