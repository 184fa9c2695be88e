//! Texture names: the user's choices, and the checked names that go into the map.

use std::collections::BTreeSet;

use super::error::SettingError;
use super::game::GameProfile;
use super::layer::BlendLayer;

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
    /// That of the first layer, if there are layers.
    pub(crate) surface: String,
    /// The surface's as the settings give it, layers or not.
    pub(crate) chosen: String,
    pub(crate) layers: Vec<String>,
    pub(crate) other: String,
    pub(crate) steep: String,
    pub(crate) sky: String,
}

impl Textures {
    pub(super) fn names(&self, profile: &GameProfile, layers: &[BlendLayer]) -> Result<TextureNames, SettingError> {
        let blended = layers.iter().map(|layer| name(Some(&layer.texture), "")).collect::<Result<Vec<_>, _>>()?;
        let chosen = name(self.surface.as_deref(), profile.surface)?;
        let surface = blended.first().unwrap_or(&chosen).clone();
        let for_slopes = layers.iter().rposition(BlendLayer::is_for_slopes).map_or(&surface, |index| &blended[index]);
        Ok(TextureNames {
            other: name(self.other.as_deref().or(profile.hidden), &surface)?,
            steep: name(self.steep.as_deref(), for_slopes)?,
            sky: name(self.sky.as_deref(), profile.sky)?,
            layers: blended,
            chosen,
            surface,
        })
    }
}

impl TextureNames {
    pub(crate) fn distinct(&self) -> BTreeSet<&str> {
        [&self.surface, &self.other, &self.steep, &self.sky]
            .into_iter()
            .chain(&self.layers)
            .map(String::as_str)
            .collect()
    }
}

/// Whether `name` is one of Quake 3's own shaders that the compiler replaces with blended ones.
pub(crate) fn is_terrain_shader(name: &str) -> bool {
    ["common/terrain", "common/terrain2"].iter().any(|shader| shader.eq_ignore_ascii_case(name))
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
