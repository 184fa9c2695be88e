//! The range of each setting, and which settings go together.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use tg_core::report::Reporter;

use super::entity_key::is_quotable;
use super::error::SettingError;
use super::face_flags::{CONTENTS, CONTENTS_DETAIL, CONTENTS_LADDER, Flags, SURFACE};
use super::game::{GameProfile, Smoothing};
use super::textures::TextureNames;
use super::{FixedArea, Settings};
use crate::geometry::MAX_COORDINATE;

const MAX_DIVISIONS: usize = 2048;

/// Sixteen times what any compiler takes, and a map of about 400 MB.
const MAX_TRIANGLES: usize = 1 << 20;

const MAX_FIXED_VALUE: f64 = 65536.0;

/// The generator ignores the top bit of a seed.
const MAX_SEED: u32 = i32::MAX as u32;

/// Each pair of layers needs a shader, and Quake 3 takes 1024 in a map.
const MAX_LAYERS: f64 = 32.0;

/// Settings that passed their checks, with their names looked up.
#[derive(Debug)]
pub(crate) struct CheckedSettings {
    pub(crate) settings: Settings,
    pub(crate) profile: &'static GameProfile,
    pub(crate) textures: TextureNames,
    pub(crate) contents: Flags,
    pub(crate) surface_flags: Flags,
}

fn within(name: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<(), SettingError> {
    let (min, max) = (*range.start(), *range.end());
    if range.contains(&value) { Ok(()) } else { Err(SettingError::OutOfRange { name, min, max, value }) }
}

impl FixedArea {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        within("the height of a fixed point", self.value, -MAX_FIXED_VALUE..=MAX_FIXED_VALUE)?;
        if self.range >= 0.0 { Ok(()) } else { Err(SettingError::NegativeRange) }
    }
}

impl Settings {
    /// Checks the range of each setting except the fixed points.
    pub(super) fn check_ranges(&self) -> Result<(), SettingError> {
        let furthest = f64::from(MAX_COORDINATE);
        self.extents.iter().try_for_each(|&at| within("each extent", at, -furthest..=furthest))?;
        if self.extents[0] >= self.extents[2] || self.extents[1] >= self.extents[3] {
            return Err(SettingError::EmptyExtents);
        }
        self.divisions
            .iter()
            .try_for_each(|&cells| within("the divisions", cells as f64, 1.0..=MAX_DIVISIONS as f64))?;
        within("the seed", self.seed.into(), 0.0..=MAX_SEED.into())?;
        within("the snap", self.snap.into(), 0.0..=256.0)?;
        within("the decimation", self.decimate, 0.0..=100.0)?;
        within("the steep angle", self.steep_angle, 0.0..=90.0)?;
        let places = [&self.start.unwrap_or_default()[..], &self.light.unwrap_or_default()].concat();
        for at in places.into_iter().chain(self.start_height).chain(self.sky_height) {
            within("each coordinate of the start, the light and the sky", at, -furthest..=furthest)?;
        }
        within("the start angle", self.start_angle.unwrap_or(0.0), -360.0..=360.0)?;
        within("the daylight", self.daylight.unwrap_or(0).into(), 0.0..=1000.0)?;
        within("the wall height", self.wall_height.unwrap_or(64).into(), 64.0..=65536.0)?;
        within("the wall depth", self.wall_depth.unwrap_or(0).into(), 0.0..=65536.0)?;
        within("the number of layers", self.layers.len() as f64, 0.0..=MAX_LAYERS)?;
        for pixels in self.texture_size.into_iter().flatten() {
            within("the texture size", pixels as f64, 1.0..=65536.0)?;
        }
        if self.levels.is_some_and(|[low, high]| low.partial_cmp(&high) != Some(Ordering::Less)) {
            return Err(SettingError::EmptyLevels);
        }
        match &self.wad {
            Some(wad) if !is_quotable(wad) => Err(SettingError::WadName(wad.clone())),
            _ => Ok(()),
        }
    }

    /// Refuses the keys that would break the map's structure or its syntax.
    fn check_keys(&self) -> Result<(), SettingError> {
        let is_reserved = |name: &str| ["classname", "mapversion"].contains(&name.to_ascii_lowercase().as_str());
        if let Some(key) = self.world_keys.iter().find(|key| is_reserved(&key.name)) {
            return Err(SettingError::WorldKey(key.name.clone()));
        }
        match self.keys.iter().rfind(|key| key.name == "classname") {
            Some(key) if ["", "worldspawn"].contains(&key.value.as_str()) => {
                Err(SettingError::Class(key.value.clone()))
            }
            _ => Ok(()),
        }
    }

    /// The settings as they take effect. Each that has no effect earns a warning.
    pub(crate) fn checked(&self, reporter: &dyn Reporter) -> Result<CheckedSettings, SettingError> {
        self.check_ranges()?;
        self.check_keys()?;
        if self.start_height.is_some() && self.start.is_none() {
            return Err(SettingError::StartHeightAlone);
        }
        self.fixes.iter().try_for_each(FixedArea::check)?;
        let (mut settings, profile) = (self.clone(), self.game.profile());
        let GameProfile { title, flags, .. } = *profile;
        let contents = CONTENTS.resolve(self.contents.as_deref(), flags, profile.contents, title, reporter)?;
        let surface = SURFACE.resolve(self.surface_flags.as_deref(), flags, profile.surface_flags, title, reporter)?;
        settings.detail |= contents.bits & CONTENTS_DETAIL != 0;
        settings.ladder |= contents.bits & CONTENTS_LADDER != 0;
        settings.drop_unusable(profile, reporter);
        settings.check_size()?;
        settings.warn_of_unused(surface.bits, reporter);

        settings.detail |= settings.hints || settings.decimate > 0.0 || !settings.layers.is_empty();
        settings.skybox |= settings.level.is_some();
        if settings.smooth && matches!(profile.smoothing, Smoothing::Group(_)) {
            settings.surface_value = settings.surface_value.max(1);
        }
        let chosen = settings.textures.entry(settings.game).or_default();
        let textures = chosen.names(profile, &settings.layers)?;
        settings.warn_of_unused_textures(&textures, reporter);
        Ok(CheckedSettings { settings, profile, textures, contents, surface_flags: surface })
    }

    fn check_size(&self) -> Result<(), SettingError> {
        let [across, up] = self.divisions;
        let triangles = if self.decimate > 0.0 { 2 * self.vertices_to_keep() } else { 2 * across * up };
        if triangles > MAX_TRIANGLES {
            Err(SettingError::TooManyTriangles { across, up, triangles, limit: MAX_TRIANGLES })
        } else if self.patches && (across % 2 == 1 || up % 2 == 1) {
            Err(SettingError::OddPatches { across, up })
        } else {
            Ok(())
        }
    }
}
