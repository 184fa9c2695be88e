//! The command line, and how it overrides the settings files.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{Arg, Args, Parser};
use tg_brush::{FixedArea, Formula, Game, Plane, Settings, Waveform};
use tg_cli::lenient::{count, number};
use tg_cli::{Console, usage_error};
use tg_core::report::Reporter;

use crate::values::{divisions, fixed_area, numbers, whole};

/// Makes ground, ceilings and walls out of brushes for Quake-family maps
#[derive(Parser)]
#[command(
    name = "gensurf",
    version,
    mut_args = as_switch,
    after_help = "A switch takes =no, as in --detail=no, to turn off what a settings file turns on.\n\n\
                  Example:\n  gensurf --game quake2 --wave fractal --divisions 16x16 --roughness 40 --skybox -o hills.map"
)]
pub(crate) struct Arguments {
    /// GenSurf settings files (.ini or .srf); a later one overrides an earlier, and flags override all
    #[arg(value_name = "SETTINGS")]
    pub(crate) files: Vec<PathBuf>,
    /// The map to write
    #[arg(short, long, value_name = "OUT.map")]
    output: Option<PathBuf>,
    /// Write a shaded picture of the surface
    #[arg(long, value_name = "OUT.png")]
    pub(crate) preview: Option<PathBuf>,
    /// Write the settings of this run to a file
    #[arg(long, value_name = "OUT.srf")]
    pub(crate) save_settings: Option<PathBuf>,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = count)]
    pub(crate) threads: Option<usize>,
    #[command(flatten)]
    surface: SurfaceFlags,
    #[command(flatten)]
    map: MapFlags,
    #[command(flatten)]
    textures: TextureFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Surface")]
struct SurfaceFlags {
    /// ground, ceiling, wall-0, wall-90, wall-180 or wall-270, or 0 to 5 [default: ground]
    #[arg(long, value_name = "PLANE")]
    plane: Option<Plane>,
    /// The edges of the surface [default: -512,-512,512,512]
    #[arg(long, value_name = "HMIN,VMIN,HMAX,VMAX", value_parser = numbers::<4>, allow_hyphen_values = true)]
    extents: Option<[f64; 4]>,
    /// The number of cells each way [default: 8x8]
    #[arg(long, value_name = "NHxNV", value_parser = divisions)]
    divisions: Option<[usize; 2]>,
    /// hills, cylinder-h, cylinder-v, fractal, bitmap or formula [default: hills]
    #[arg(long, value_name = "WAVE")]
    wave: Option<Waveform>,
    /// The heights at lower left, upper left, lower right and upper right [default: 0,0,0,0]
    #[arg(long, value_name = "LL,UL,LR,UR", value_parser = numbers::<4>, allow_hyphen_values = true)]
    corners: Option<[f64; 4]>,
    /// The height of a wave [default: 128]
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    amplitude: Option<f64>,
    /// The length of a wave [default: 1024]
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    wavelength: Option<f64>,
    /// The noise on each vertex, or the relief of a fractal [default: 16]
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    roughness: Option<f64>,
    /// The start of the random numbers [default: 1]
    #[arg(long, value_name = "N", value_parser = whole)]
    seed: Option<u32>,
    /// Keep the edges of hills and fractals straight [default: yes]
    #[arg(long)]
    linear_borders: Option<bool>,
    /// Heights from a spreadsheet formula in H, V and radius; sets the wave
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    formula: Option<Formula>,
    /// Heights from a BMP, PNG or .arr.gz file; sets the wave
    #[arg(long, value_name = "FILE")]
    bitmap: Option<PathBuf>,
    /// The height of black [default: 0]
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    black: Option<f64>,
    /// The height of white [default: 256]
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    white: Option<f64>,
    /// Hold a vertex at a height; I and J may be ranges such as 2-5; repeatable
    #[arg(long, value_name = "I,J,VALUE[,RANGE[,RATE]]", value_parser = fixed_area, allow_hyphen_values = true)]
    fix: Vec<FixedArea>,
    /// Round heights to multiples of this
    #[arg(long, value_name = "N", value_parser = whole)]
    snap: Option<u32>,
    /// Drop this share of the vertices, those that matter least
    #[arg(long, value_name = "PERCENT", value_parser = number, allow_hyphen_values = true)]
    decimate: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Map")]
struct MapFlags {
    /// quake, quake2, quake3, halflife, sin, heretic2 or kingpin [default: quake3]
    #[arg(long, value_name = "GAME")]
    game: Option<Game>,
    /// Write faces in the Valve 220 syntax
    #[arg(long)]
    valve220: Option<bool>,
    /// Mark the brushes as detail
    #[arg(long)]
    detail: Option<bool>,
    /// Add hint brushes, which keep the compiler from splitting faces; sets --detail
    #[arg(long)]
    hints: Option<bool>,
    /// Let players climb the brushes
    #[arg(long)]
    ladder: Option<bool>,
    /// Make Quake 3 patches instead of brushes
    #[arg(long)]
    patches: Option<bool>,
    /// Give the group Quake 3's terrain key
    #[arg(long)]
    terrain_key: Option<bool>,
    /// Add a sky box, a player start and a light
    #[arg(long)]
    skybox: Option<bool>,
    /// Add to the end of the map instead of replacing it
    #[arg(long)]
    append: Option<bool>,
}

#[derive(Args)]
#[command(next_help_heading = "Textures")]
struct TextureFlags {
    /// The texture of the surface
    #[arg(long, value_name = "NAME")]
    texture: Option<String>,
    /// The texture of the sides and the back
    #[arg(long, value_name = "NAME")]
    other_texture: Option<String>,
    /// The texture of steep slopes
    #[arg(long, value_name = "NAME")]
    steep_texture: Option<String>,
    /// Slopes above this are steep; 0 means none [default: 60]
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_hyphen_values = true)]
    steep_angle: Option<f64>,
    /// The texture of the sky box
    #[arg(long, value_name = "NAME")]
    sky_texture: Option<String>,
    /// The shift of the textures [default: 0,0]
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>, allow_hyphen_values = true)]
    texture_offset: Option<[f64; 2]>,
    /// The scale of the textures [default: 1,1]
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>, allow_hyphen_values = true)]
    texture_scale: Option<[f64; 2]>,
    /// The value on the surface's faces: ArghRad's smoothing group
    #[arg(long, value_name = "N", value_parser = whole)]
    surface_value: Option<u32>,
    /// The texture files of a Quake or Half-Life map, with ; between them
    #[arg(long, value_name = "FILES")]
    wad: Option<String>,
}

/// Lets an on-or-off flag stand alone, or take `=yes` or `=no`.
fn as_switch(flag: Arg) -> Arg {
    if flag.get_value_parser().type_id() != clap::value_parser!(bool).type_id() {
        return flag;
    }
    let optional = flag.num_args(0..=1).require_equals(true).default_missing_value("yes");
    optional.value_parser(BoolishValueParser::new()).value_name("no").hide_possible_values(true)
}

/// Overrides a setting if its flag was given.
fn set<Value: Clone>(setting: &mut impl From<Value>, flag: &Option<Value>) {
    if let Some(value) = flag {
        *setting = value.clone().into();
    }
}

impl Arguments {
    pub(crate) fn settings(&self, console: &Console) -> anyhow::Result<Settings> {
        let (mut settings, bad_values) = Settings::from_files(&self.files, console)?;
        set(&mut settings.map_file, &self.output);
        self.surface.apply(&mut settings)?;
        self.map.apply(&mut settings)?;
        self.textures.apply(&mut settings);
        bad_values.judge(&settings, &self.overridden_keys(), console)?;
        self.surface.warn_of_unused(settings.waveform, console);
        Ok(settings)
    }

    /// The keys of settings files that a flag overrides.
    fn overridden_keys(&self) -> Vec<&'static str> {
        let Self { surface, map, textures, .. } = self;
        let keys = [
            ("WaveType", surface.wave.is_some() || surface.formula.is_some() || surface.bitmap.is_some()),
            ("Plane", surface.plane.is_some()),
            ("Extents", surface.extents.is_some()),
            ("NH", surface.divisions.is_some()),
            ("NV", surface.divisions.is_some()),
            ("CornerValues", surface.corners.is_some()),
            ("Amplitude", surface.amplitude.is_some()),
            ("WaveLength", surface.wavelength.is_some()),
            ("Roughness", surface.roughness.is_some()),
            ("RandomSeed", surface.seed.is_some()),
            ("FixBorders", surface.linear_borders.is_some()),
            ("Formula", surface.formula.is_some()),
            ("BlackValue", surface.black.is_some()),
            ("WhiteValue", surface.white.is_some()),
            ("Snap", surface.snap.is_some()),
            ("Decimate", surface.decimate.is_some()),
            ("Game", map.game.is_some()),
            ("Valve220", map.valve220.is_some()),
            ("UseDetail", map.detail.is_some()),
            ("AddHints", map.hints.is_some()),
            ("UseLadder", map.ladder.is_some()),
            ("UsePatches", map.patches.is_some()),
            ("AddTerrainKey", map.terrain_key.is_some()),
            ("Skybox", map.skybox.is_some()),
            ("Append", map.append.is_some()),
            ("SlantAngle", textures.steep_angle.is_some()),
            ("TextureOffset", textures.texture_offset.is_some()),
            ("TextureScale", textures.texture_scale.is_some()),
            ("ArghRad2", textures.surface_value.is_some()),
            ("Wad", textures.wad.is_some()),
        ];
        keys.into_iter().filter_map(|(key, is_given)| is_given.then_some(key)).collect()
    }
}

impl SurfaceFlags {
    fn warn_of_unused(&self, waveform: Waveform, console: &Console) {
        let sources = [
            ("formula", Waveform::Formula, self.formula.is_some()),
            ("bitmap", Waveform::Bitmap, self.bitmap.is_some()),
        ];
        for (name, _, _) in sources.into_iter().filter(|&(_, wave, is_given)| is_given && wave != waveform) {
            console.warn(&format_args!("ignoring --{name}: --wave names another wave"));
        }
    }

    fn apply(&self, settings: &mut Settings) -> anyhow::Result<()> {
        settings.waveform = match (self.wave, &self.formula, &self.bitmap) {
            (Some(wave), ..) => wave,
            (None, None, None) => settings.waveform,
            (None, Some(_), None) => Waveform::Formula,
            (None, None, Some(_)) => Waveform::Bitmap,
            (None, Some(_), Some(_)) => return Err(usage_error("choose between --formula and --bitmap")),
        };
        set(&mut settings.plane, &self.plane);
        set(&mut settings.extents, &self.extents);
        set(&mut settings.divisions, &self.divisions);
        set(&mut settings.corners, &self.corners);
        set(&mut settings.amplitude, &self.amplitude);
        set(&mut settings.wavelength, &self.wavelength);
        set(&mut settings.roughness, &self.roughness);
        set(&mut settings.seed, &self.seed);
        set(&mut settings.linear_borders, &self.linear_borders);
        set(&mut settings.formula, &self.formula);
        set(&mut settings.bitmap, &self.bitmap);
        set(&mut settings.black, &self.black);
        set(&mut settings.white, &self.white);
        set(&mut settings.snap, &self.snap);
        set(&mut settings.decimate, &self.decimate);
        settings.fixes.extend(self.fix.iter().cloned());
        if self.fix.iter().all(|area| area.is_within(settings.divisions)) {
            return Ok(());
        }
        let [across, up] = settings.divisions;
        Err(usage_error(format!("--fix lies outside the grid: I goes from 0 to {across}, and J from 0 to {up}")))
    }
}

impl MapFlags {
    fn apply(&self, settings: &mut Settings) -> anyhow::Result<()> {
        set(&mut settings.game, &self.game);
        set(&mut settings.valve220, &self.valve220);
        set(&mut settings.detail, &self.detail);
        set(&mut settings.hints, &self.hints);
        set(&mut settings.ladder, &self.ladder);
        set(&mut settings.patches, &self.patches);
        set(&mut settings.terrain_key, &self.terrain_key);
        set(&mut settings.skybox, &self.skybox);
        set(&mut settings.append, &self.append);
        // In a settings file the switch may be left over from another game, so only the flag is an error.
        if self.patches == Some(true) && settings.game != Game::Quake3 {
            return Err(usage_error("--patches needs --game quake3"));
        }
        Ok(())
    }
}

impl TextureFlags {
    fn apply(&self, settings: &mut Settings) {
        let textures = settings.textures.entry(settings.game).or_default();
        set(&mut textures.surface, &self.texture);
        set(&mut textures.other, &self.other_texture);
        set(&mut textures.steep, &self.steep_texture);
        set(&mut textures.sky, &self.sky_texture);
        set(&mut settings.steep_angle, &self.steep_angle);
        set(&mut settings.texture_offset, &self.texture_offset);
        set(&mut settings.texture_scale, &self.texture_scale);
        set(&mut settings.surface_value, &self.surface_value);
        set(&mut settings.wad, &self.wad);
    }
}
