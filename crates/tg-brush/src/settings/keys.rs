//! The keys of a settings file.

use super::Settings;
use super::game::SECTIONS;
use super::ini_value::IniValue;

pub(super) const OPTIONS: &str = "Options";

/// Keys that only concern GenSurf's window and its texture browser.
const DIALOG_KEYS: &str = "AutoOverwrite Preview Antialiasing HideBackFaces vid_x vid_y view_x view_y view_cx view_cy \
                           DefaultPath OutputDir TextureDir UsePak PakFile LastPakFile GameDir";

pub(super) fn is_dialog_key(key: &str) -> bool {
    DIALOG_KEYS.split(' ').any(|known| known.eq_ignore_ascii_case(key))
}

/// A section, a key and the setting that they stand for.
pub(super) type IniKey<'a> = (&'static str, &'static str, &'a mut dyn IniValue);

impl Settings {
    /// Every key but those of the lists (fixed points, entity keys and layers), section by section.
    pub(super) fn ini_keys(&mut self) -> Vec<IniKey<'_>> {
        let [across, up] = &mut self.divisions;
        let mut keys: Vec<IniKey<'_>> = vec![
            (OPTIONS, "Game", &mut self.game),
            (OPTIONS, "Valve220", &mut self.valve220),
            (OPTIONS, "Plane", &mut self.plane),
            (OPTIONS, "WaveType", &mut self.waveform),
            (OPTIONS, "Extents", &mut self.extents),
            (OPTIONS, "NH", across),
            (OPTIONS, "NV", up),
            (OPTIONS, "CornerValues", &mut self.corners),
            (OPTIONS, "Amplitude", &mut self.amplitude),
            (OPTIONS, "WaveLength", &mut self.wavelength),
            (OPTIONS, "Roughness", &mut self.roughness),
            (OPTIONS, "RandomSeed", &mut self.seed),
            (OPTIONS, "FixBorders", &mut self.linear_borders),
            (OPTIONS, "Snap", &mut self.snap),
            (OPTIONS, "Decimate", &mut self.decimate),
            (OPTIONS, "TextureOffset", &mut self.texture_offset),
            (OPTIONS, "TextureScale", &mut self.texture_scale),
            (OPTIONS, "SlantAngle", &mut self.steep_angle),
            (OPTIONS, "ArghRad2", &mut self.surface_value),
            (OPTIONS, "Wad", &mut self.wad),
            (OPTIONS, "UseDetail", &mut self.detail),
            (OPTIONS, "AddHints", &mut self.hints),
            (OPTIONS, "GimpHints", &mut self.gimp_hints),
            (OPTIONS, "UseLadder", &mut self.ladder),
            (OPTIONS, "UsePatches", &mut self.patches),
            (OPTIONS, "AddTerrainKey", &mut self.terrain_key),
            (OPTIONS, "Skybox", &mut self.skybox),
            (OPTIONS, "Append", &mut self.append),
            (OPTIONS, "MapFile", &mut self.map_file),
            (OPTIONS, "TextureSize", &mut self.texture_size),
            (OPTIONS, "LayerMap", &mut self.layer_map),
            (OPTIONS, "Smooth", &mut self.smooth),
            (OPTIONS, "Contents", &mut self.contents),
            (OPTIONS, "SurfaceFlags", &mut self.surface_flags),
            (OPTIONS, "Level", &mut self.level),
            (OPTIONS, "WallHeight", &mut self.wall_height),
            (OPTIONS, "WallDepth", &mut self.wall_depth),
            (OPTIONS, "SkyHeight", &mut self.sky_height),
            (OPTIONS, "Daylight", &mut self.daylight),
            (OPTIONS, "Start", &mut self.start),
            (OPTIONS, "StartHeight", &mut self.start_height),
            (OPTIONS, "StartAngle", &mut self.start_angle),
            (OPTIONS, "Light", &mut self.light),
            (OPTIONS, "LightValue", &mut self.light_value),
            ("Bitmap", "Filename", &mut self.bitmap),
            ("Bitmap", "BlackValue", &mut self.black),
            ("Bitmap", "WhiteValue", &mut self.white),
            ("Bitmap", "Stretch", &mut self.stretch),
            ("Bitmap", "Levels", &mut self.levels),
            ("Bitmap", "Encoding", &mut self.encoding),
            ("Bitmap", "RawSize", &mut self.raw_size),
            ("Formula", "Formula", &mut self.formula),
        ];
        for (_, game) in SECTIONS {
            self.textures.entry(game).or_default();
        }
        for (&game, textures) in &mut self.textures {
            let section = SECTIONS[game as usize].0;
            keys.push((section, "Texture", &mut textures.surface));
            keys.push((section, "Texture2", &mut textures.other));
            keys.push((section, "Texture3", &mut textures.steep));
            keys.push((section, "SkyTexture", &mut textures.sky));
        }
        keys
    }
}
