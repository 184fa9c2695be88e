//! Chooses the syntax of the new faces: that of the map's own brushes, or else of its header, or else of the settings.

use tg_core::report::Reporter;

use super::document::Document;
use super::error::MapError;
use super::faces::{Alignment, Syntax};
use crate::mesh::Terrain;
use crate::settings::Game;
use crate::settings::face_flags::FlagSyntax;

pub(super) fn choose(terrain: &Terrain, map: &Document, reporter: &dyn Reporter) -> Result<Syntax, MapError> {
    let Terrain { settings, .. } = terrain;
    let asked = if settings.valve220 { Alignment::Valve220 } else { Alignment::Standard };
    let alignment = alignment(map).unwrap_or(asked);
    match alignment {
        Alignment::Standard if settings.valve220 => return Err(MapError::NotValve220("the standard syntax")),
        Alignment::Primitives if settings.valve220 => return Err(MapError::NotValve220("brush primitives")),
        _ => {}
    }
    if settings.texture_size.is_some() && alignment != Alignment::Primitives && terrain.layers.is_empty() {
        reporter.warn(&"ignoring --texture-size: it is for layers and brush primitives");
    }
    let flags = if alignment == Alignment::Primitives { FlagSyntax::Numbers } else { flags(terrain, map, reporter)? };
    if let Some(game) = map.style.game.filter(|&game| game != settings.game) {
        let (theirs, ours) = (game.profile().title, terrain.profile.title);
        reporter.warn(&format_args!("the map says that it is for {theirs}, but the surface is for {ours}: see --game"));
    }
    let is_hexen2 = map.style.has_extra_number || map.style.format.as_deref() == Some("hexen2");
    Ok(Syntax { alignment, flags, has_extra_number: is_hexen2, texture_size: settings.texture_pixels() })
}

/// `None` if the map leaves it open. A `mapversion` key counts last, since editors leave it behind when they convert.
fn alignment(map: &Document) -> Option<Alignment> {
    // TrenchBroom drops brush primitives, even from a map in its format `Quake3`.
    let of_format = |format: &str| if format.contains("valve") { Alignment::Valve220 } else { Alignment::Standard };
    let by_header = map.style.format.as_deref().map(of_format);
    let by_key = map.world().filter(|world| world.value("mapversion") == Some("220")).map(|_| Alignment::Valve220);
    map.style.alignment.or(by_header).or(by_key)
}

fn flags(terrain: &Terrain, map: &Document, reporter: &dyn Reporter) -> Result<FlagSyntax, MapError> {
    let (style, Terrain { settings, profile, .. }) = (&map.style, terrain);
    let (title, format) = (profile.title, style.format.as_deref());
    let takes_flags = style.has_flags
        || format.is_some_and(|format| ["quake2", "quake3", "daikatana"].iter().any(|name| format.starts_with(name)));
    if profile.flags != FlagSyntax::Numbers || takes_flags {
        if profile.flags != FlagSyntax::Numbers && takes_flags {
            reporter.warn(&format_args!("the map's faces take flags, and {title}'s do not: is --game right?"));
        }
        return Ok(profile.flags);
    }
    // Editors leave out flags that are all 0. But games with flags have no wad, and most keep textures in folders.
    let has_wad = map.world().and_then(|world| world.value("wad")).is_some_and(|files| !files.is_empty());
    let has_no_folders = style.has_bare_textures && !style.has_texture_folders;
    if has_wad || (has_no_folders && (settings.game == Game::Quake3 || format.is_some())) {
        return Err(MapError::OtherGame(title));
    }
    if has_no_folders {
        reporter.warn(&format_args!("the map has no flags and no texture folders: is it for {title}?"));
    }
    if format.is_none() && !style.has_extra_number {
        return Ok(FlagSyntax::Numbers);
    }
    let bits = terrain.contents.bits | terrain.surface_flags.bits | settings.surface_value;
    if bits != 0 || settings.detail || settings.ladder || settings.gimp_hints || settings.skybox {
        reporter.warn(&"the map's format has no place for contents and flags, so the new faces lack them");
    }
    Ok(FlagSyntax::Absent)
}
