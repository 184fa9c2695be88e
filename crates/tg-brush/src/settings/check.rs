//! The range of each setting, and which settings go together.

use std::ops::RangeInclusive;

use tg_core::report::Reporter;

use super::error::SettingError;
use super::game::{Detail, Profile};
use super::{FixedArea, Game, Settings, Waveform};
use crate::geometry::MAX_COORDINATE;

const MAX_DIVISIONS: usize = 2048;

/// Sixteen times what any compiler takes, and a map of about 400 MB.
const MAX_TRIANGLES: usize = 1 << 20;

const MAX_FIXED_VALUE: f64 = 65536.0;

/// The generator ignores the top bit of a seed.
const MAX_SEED: u32 = i32::MAX as u32;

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
        match &self.wad {
            Some(wad) if wad.contains(|letter: char| letter == '"' || letter.is_control()) || wad.ends_with('\\') => {
                Err(SettingError::WadName(wad.clone()))
            }
            _ => Ok(()),
        }
    }

    /// The settings as they take effect. What the game or the waveform has no use for is dropped, with a warning.
    pub(crate) fn in_effect(&self, profile: &Profile, reporter: &dyn Reporter) -> Result<Self, SettingError> {
        self.check_ranges().and_then(|()| self.fixes.iter().try_for_each(FixedArea::check))?;
        let mut settings = self.clone();
        settings.drop_unusable(profile, reporter);
        settings.check_size()?;
        settings.warn_of_fixes(reporter);
        settings.detail |= settings.hints || settings.decimate > 0.0;
        if profile.detail == Detail::Unknown && (settings.detail || settings.skybox) {
            let title = profile.title;
            reporter.warn(&format_args!(
                "{title}'s words for detail, hint and sky faces are unknown: set them in an editor"
            ));
        }
        Ok(settings)
    }

    fn drop_unusable(&mut self, profile: &Profile, reporter: &dyn Reporter) {
        let keep_if = |is_usable: bool, is_on: bool, what: &str, reason: &str| {
            if is_on && !is_usable {
                reporter.warn(&format_args!("ignoring {what}: not available for {reason}"));
            }
            is_on && is_usable
        };
        let (game, is_quake3) = (profile.title, self.game == Game::Quake3);
        self.patches = keep_if(is_quake3, self.patches, "patches", game);
        self.terrain_key = keep_if(is_quake3, self.terrain_key, "the terrain key", game);
        self.ladder = keep_if(profile.has_ladders, self.ladder, "the ladder", game);
        self.hints = keep_if(profile.hint_and_skip.is_some(), self.hints, "hints", game);
        self.gimp_hints = keep_if(profile.hint_and_skip.is_some(), self.gimp_hints, "gimp hints", game);
        if !keep_if(!self.patches, self.decimate > 0.0, "decimation", "patches") {
            self.decimate = 0.0;
        }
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

    fn warn_of_fixes(&self, reporter: &dyn Reporter) {
        let [across, up] = self.divisions;
        if let Some(area) = self.fixes.iter().find(|area| !area.is_within(self.divisions)) {
            let (i, j) = (area.columns.end(), area.rows.end());
            reporter.warn(&format_args!("ignoring fixed points outside the {across}x{up} grid, such as {i},{j}"));
        }
        if self.waveform == Waveform::Fractal && self.fixes.iter().any(|area| area.range > 0.0) {
            reporter.warn(&"ignoring the range of fixed points: a fractal grows around them instead");
        }
    }
}
