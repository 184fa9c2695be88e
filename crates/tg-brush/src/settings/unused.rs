//! A warning for each setting that would have no effect.
//!
//! A setting counts as given when it differs from its default, since a settings file holds them all. Those that depend
//! on the finished surface are checked in `heights` and `mesh`, and those that depend on the existing map in `map`.

use tg_core::report::Reporter;

use super::face_flags::{FlagSyntax, SURFACE_LIGHT};
use super::game::{Daylight, GameProfile, Smoothing};
use super::{BlendLayer, Game, Level, Plane, Settings, TextureNames, Waveform, is_terrain_shader};

/// Warns of the settings that are given but cannot be used, for one reason.
struct Exclusion<'a> {
    is_unusable: bool,
    reason: &'a str,
    reporter: &'a dyn Reporter,
}

impl Exclusion<'_> {
    fn warn(&self, what: &str, is_given: bool) -> &Self {
        if self.is_unusable && is_given {
            self.reporter.warn(&format_args!("ignoring {what}: {}", self.reason));
        }
        self
    }

    /// Also resets the setting, which would otherwise reach the map.
    fn drop<Value: Default + PartialEq>(&self, what: &str, setting: &mut Value) -> &Self {
        self.warn(what, self.is_unusable && std::mem::take(setting) != Value::default())
    }
}

fn when<'a>(is_unusable: bool, reason: &'a str, reporter: &'a dyn Reporter) -> Exclusion<'a> {
    Exclusion { is_unusable, reason, reporter }
}

impl Settings {
    /// Resets what the game or another setting rules out.
    pub(super) fn drop_unusable(&mut self, profile: &GameProfile, reporter: &dyn Reporter) {
        let not_here = format!("not available for {}", profile.title);
        let unless = |is_usable: bool| when(!is_usable, &not_here, reporter);
        unless(self.game == Game::Quake3)
            .drop("patches", &mut self.patches)
            .drop("the terrain key", &mut self.terrain_key)
            .drop("--layer", &mut self.layers);
        unless(profile.has_ladders()).drop("the ladder", &mut self.ladder);
        unless(profile.hint_and_skip.is_some()).drop("hints", &mut self.hints).drop("gimp hints", &mut self.gimp_hints);
        unless(profile.smoothing != Smoothing::Unavailable).drop("--smooth", &mut self.smooth);
        unless(profile.daylight != Daylight::SkyShader).drop("--daylight", &mut self.daylight);
        unless(profile.flags == FlagSyntax::Numbers && self.game != Game::Quake3)
            .warn("--surface-value", self.surface_value != 0);
        unless(self.game != Game::Genesis3d)
            .drop("--valve220", &mut self.valve220)
            .drop("--wad", &mut self.wad)
            .drop("--key", &mut self.keys)
            .drop("--world-key", &mut self.world_keys)
            .warn("the fraction of --texture-offset", self.texture_offset.iter().any(|shift| shift.fract() != 0.0));
        if self.game == Game::Genesis3d {
            self.texture_offset = self.texture_offset.map(|shift| shift.round() + 0.0);
        }

        when(self.plane != Plane::Ground, "it is for a ground", reporter)
            .drop("--level", &mut self.level)
            .drop("--layer", &mut self.layers);
        when(self.patches, "not available for patches", reporter)
            .drop("decimation", &mut self.decimate)
            .drop("--layer", &mut self.layers)
            .drop("the terrain key", &mut self.terrain_key);
        when(self.patches && self.level.is_none(), "patches are always smooth", reporter)
            .drop("--smooth", &mut self.smooth);
        when(!self.layers.is_empty(), "blending needs every vertex", reporter).drop("decimation", &mut self.decimate);
        when(self.layers.is_empty(), "there is no --layer in use", reporter)
            .drop("--layer-map", &mut self.layer_map)
            .drop("--game-dir", &mut self.game_dir);
        when(self.level.is_none(), "it is for --level", reporter)
            .drop("--wall-height", &mut self.wall_height)
            .drop("--wall-depth", &mut self.wall_depth);
        when(self.level == Some(Level::Cave), "no sky shows in a cave", reporter)
            .warn("--daylight", self.daylight.is_some());
    }

    /// `surface_flags` are the user's, as bits.
    pub(super) fn warn_of_unused(&self, surface_flags: u32, reporter: &dyn Reporter) {
        self.warn_of_unused_heights(reporter);
        self.warn_of_unused_fixes(reporter);
        let default = Self::default();
        when(self.patches && self.level.is_none(), "not available for patches", reporter)
            .warn("--texture-offset", self.texture_offset != default.texture_offset)
            .warn("--texture-scale", self.texture_scale.iter().any(|scale| ![0.0, 1.0].contains(scale)))
            .warn("--detail", self.detail)
            .warn("--contents", self.contents.is_some() && !self.detail);
        when(self.gimp_hints, "gimp hints take their place", reporter).warn("hint boxes", self.hints);
        when(self.game == Game::Genesis3d && surface_flags & SURFACE_LIGHT == 0, "only a light has one", reporter)
            .warn("--surface-value", self.surface_value != 0);
        when(self.layer_map.is_some(), "--layer-map chooses the layers", reporter)
            .warn("the heights and slopes of the layers", self.layers.iter().any(BlendLayer::has_conditions));
        when(self.layer_map.is_none(), "it lies wherever no other does", reporter).warn(
            "the height and slope of the first layer",
            self.layers.first().is_some_and(BlendLayer::has_conditions),
        );
    }

    pub(super) fn warn_of_unused_textures(&self, names: &TextureNames, reporter: &dyn Reporter) {
        let chosen = self.textures.get(&self.game).cloned().unwrap_or_default();
        let is_given = |name: &Option<String>| name.as_ref().is_some_and(|name| !name.trim().is_empty());
        let has_steep_angle = ![0.0, Self::default().steep_angle].contains(&self.steep_angle);
        let (is_blended, has_walls) = (!self.layers.is_empty(), self.level.is_some());
        when(self.patches, "not available for patches", reporter)
            .warn("--other-texture", !has_walls && is_given(&chosen.other) && names.other != "common/caulk")
            .warn("--steep-texture", !has_walls && is_given(&chosen.steep))
            .warn("--steep-angle", has_steep_angle);
        when(is_blended, "the layers take its place", reporter)
            .warn("--texture", is_given(&chosen.surface) && !is_terrain_shader(&names.chosen))
            .warn("--steep-texture", !has_walls && is_given(&chosen.steep))
            .warn("--steep-angle", has_steep_angle);
        when(
            !self.patches && !is_blended && names.steep == names.surface,
            "without --steep-texture it only colours a preview",
            reporter,
        )
        .warn("--steep-angle", self.steep_angle != Self::default().steep_angle);
    }

    fn warn_of_unused_heights(&self, reporter: &dyn Reporter) {
        let (default, wave) = (Self::default(), self.waveform);
        when(wave != Waveform::Formula, "the wave is another", reporter).warn("--formula", self.formula.is_some());
        when(wave != Waveform::Bitmap, "the wave is no bitmap", reporter)
            .warn("--bitmap", self.bitmap.is_some())
            .warn("--black", self.black != default.black)
            .warn("--white", self.white != default.white)
            .warn("--stretch", self.stretch)
            .warn("--levels", self.levels.is_some())
            .warn("--encoding", self.encoding.is_some())
            .warn("--raw-size", self.raw_size.is_some());
        when(wave == Waveform::Bitmap && self.levels.is_some(), "--levels is given", reporter)
            .warn("--stretch", self.stretch);
        when(
            matches!(wave, Waveform::Bitmap | Waveform::Formula),
            "a bitmap or a formula gives every height",
            reporter,
        )
        .warn("--corners", self.corners != default.corners);
    }

    /// Each given setting that shapes the heights, with a copy of these settings that lacks it.
    pub(crate) fn without_each_height_setting(&self) -> Vec<(&'static str, Self)> {
        let (default, mut trials) = (Self::default(), Vec::new());
        let is_sine = matches!(self.waveform, Waveform::Hills | Waveform::CylinderH | Waveform::CylinderV);
        macro_rules! try_without {
            ($($flag:literal: $field:ident, unless $has_effect:expr;)*) => {$(
                if self.$field != default.$field && !$has_effect {
                    trials.push(($flag, Self { $field: default.$field, ..self.clone() }));
                }
            )*};
        }
        // Whoever asks for no wave or no noise gets that.
        try_without! {
            "--amplitude": amplitude, unless is_sine && self.amplitude == 0.0;
            "--wavelength": wavelength, unless false;
            "--roughness": roughness, unless self.roughness == 0.0;
            "--seed": seed, unless self.level.is_some();
            "--linear-borders": linear_borders, unless false;
            "--snap": snap, unless false;
        }
        trials
    }

    fn warn_of_unused_fixes(&self, reporter: &dyn Reporter) {
        let [across, up] = self.divisions;
        if let Some(area) = self.fixes.iter().find(|area| !area.is_within(self.divisions)) {
            let (i, j) = (area.columns.end(), area.rows.end());
            reporter.warn(&format_args!("ignoring fixed points outside the {across}x{up} grid, such as {i},{j}"));
        }
        let (is_fractal, layout) = (self.waveform == Waveform::Fractal, self.layout());
        let cell = layout.h.offset(1).min(layout.v.offset(1));
        when(is_fractal, "a fractal grows around them instead", reporter)
            .warn("the range of fixed points", self.fixes.iter().any(|area| area.range > 0.0));
        when(!is_fractal, "it reaches no other vertex", reporter)
            .warn("the range of a fixed point", self.fixes.iter().any(|area| area.range > 0.0 && area.range <= cell));
        when(true, "its range is 0", reporter)
            .warn("the rate of a fixed point", self.fixes.iter().any(|area| area.range == 0.0 && area.rate != 0.0));
    }
}
