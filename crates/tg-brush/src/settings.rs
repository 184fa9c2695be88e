//! Step 1: the settings, their files and their checks, and the facts of each game.

mod bad_values;
mod check;
mod choices;
mod entity_key;
mod error;
pub(crate) mod face_flags;
mod file;
mod formula;
pub(crate) mod game;
mod ini;
mod ini_value;
mod keys;
mod layer;
pub(crate) mod limits;
mod plane;
mod textures;
mod unused;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use tg_core::surface::{Fix, Layout, Span};

pub use bad_values::BadValues;
pub(crate) use check::CheckedSettings;
pub use choices::{Encoding, Level, Waveform};
pub use entity_key::EntityKey;
pub(crate) use error::SettingError;
pub use formula::{Formula, FormulaError};
pub use game::Game;
pub use layer::BlendLayer;
pub use plane::Plane;
pub use textures::Textures;
pub(crate) use textures::{TextureNames, is_terrain_shader};

/// A rectangle of vertices that are held at one height.
#[derive(Clone, Debug, PartialEq)]
pub struct FixedArea {
    /// Its columns, counted from 0 at the lowest H.
    pub columns: RangeInclusive<usize>,
    /// Its rows, counted from 0 at the lowest V.
    pub rows: RangeInclusive<usize>,
    /// The height.
    pub value: f64,
    /// The radius of the falloff around each vertex.
    pub range: f64,
    /// The shape of the falloff: pointed below 0, a cosine at 0, boxlike above.
    pub rate: f64,
}

impl FixedArea {
    /// Whether all of it lies on a grid with these numbers of cells.
    pub fn is_within(&self, [across, up]: [usize; 2]) -> bool {
        *self.columns.end() <= across && *self.rows.end() <= up
    }
}

/// All the settings of one run. The defaults are GenSurf's.
///
/// ```
/// use tg_brush::Settings;
/// # struct Log;
/// # impl tg_core::report::Reporter for Log {
/// #     fn warn(&self, message: &dyn std::fmt::Display) { eprintln!("warning: {message}") }
/// #     fn fail(&self, error: &dyn std::fmt::Display) { eprintln!("error: {error}") }
/// # }
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("dunes.srf");
/// std::fs::write(&path, "[Options]\nNH=16\nAmplitude=40")?;
///
/// let (settings, bad_values) = Settings::from_files(&[path], &Log)?;
/// bad_values.judge(&settings, &[], &Log)?;
/// assert_eq!((settings.divisions, settings.amplitude), ([16, 8], 40.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The game that the map is for.
    pub game: Game,
    /// Gives each face its texture axes, in Valve's syntax.
    pub valve220: bool,
    /// The way that the surface faces.
    pub plane: Plane,
    /// The lowest H and V, then the highest.
    pub extents: [f64; 4],
    /// The number of cells along H and along V.
    pub divisions: [usize; 2],

    /// Where the heights come from.
    pub waveform: Waveform,
    /// The heights at lower left, upper left, lower right and upper right.
    pub corners: [f64; 4],
    /// The height of a wave.
    pub amplitude: f64,
    /// The length of a wave.
    pub wavelength: f64,
    /// The width of the noise on each vertex, or the relief of a fractal.
    pub roughness: f64,
    /// The seed of the random numbers.
    pub seed: u32,
    /// Keeps the edges of hills and fractals straight.
    pub linear_borders: bool,
    /// The formula for [`Waveform::Formula`].
    pub formula: Option<Formula>,
    /// The file for [`Waveform::Bitmap`].
    pub bitmap: Option<PathBuf>,
    /// The height of the height map's lowest level.
    pub black: f64,
    /// The height of its highest level.
    pub white: f64,
    /// Takes the height map's lowest value as black and its highest as white.
    pub stretch: bool,
    /// The values in the height map that count as black and white. Those beyond are clamped.
    pub levels: Option<[f64; 2]>,
    /// How the height map stores its heights.
    pub encoding: Option<Encoding>,
    /// The width and height of a raw height map that is not square.
    pub raw_size: Option<[usize; 2]>,
    /// Vertices with a given height. Where areas overlap, the later counts.
    pub fixes: Vec<FixedArea>,
    /// Heights go to the nearest multiple of this, unless it is 0.
    pub snap: u32,
    /// The percentage of the vertices to drop.
    pub decimate: f64,

    /// The textures of each game.
    pub textures: BTreeMap<Game, Textures>,
    /// The shift of the textures.
    pub texture_offset: [f64; 2],
    /// The scale of the textures; 0 counts as 1.
    pub texture_scale: [f64; 2],
    /// A slope of more degrees gets the steep texture, unless this is 0.
    pub steep_angle: f64,
    /// The value on each face of the surface, which ArghRad takes as a smoothing group.
    pub surface_value: u32,
    /// The texture files that a new Quake or Half-Life map names.
    pub wad: Option<String>,
    /// The size of the textures in pixels, which blending and brush primitives need. `None` means 256 by 256.
    pub texture_size: Option<[usize; 2]>,
    /// The textures of a blended Quake 3 ground, from the bottom up.
    pub layers: Vec<BlendLayer>,
    /// A picture that chooses the layers, in place of their heights and slopes.
    pub layer_map: Option<PathBuf>,
    /// The folder that the shaders and the index map go under. Settings files do not hold it.
    pub game_dir: Option<PathBuf>,
    /// Asks the compiler to shade the surface smoothly.
    pub smooth: bool,
    /// The contents of the brushes: names or numbers, with commas between them.
    pub contents: Option<String>,
    /// The flags of the surface's faces, likewise.
    pub surface_flags: Option<String>,
    /// Keys for the entity that holds the surface.
    pub keys: Vec<EntityKey>,
    /// Keys for worldspawn.
    pub world_keys: Vec<EntityKey>,

    /// Adds walls, a sky box and perhaps a ceiling to the ground.
    pub level: Option<Level>,
    /// How far a level's cliffs rise above the highest ground, or its ceiling stays above it.
    pub wall_height: Option<u32>,
    /// How far a level's walls and ceiling jut out.
    pub wall_depth: Option<u32>,
    /// Z of the underside of the sky.
    pub sky_height: Option<f64>,
    /// The strength of the daylight, as a percentage of the usual.
    pub daylight: Option<u32>,
    /// X and Y of the player start.
    pub start: Option<[f64; 2]>,
    /// Z of that start. `None` stands the player on the floor.
    pub start_height: Option<f64>,
    /// The way that the player faces, in degrees anticlockwise from +X.
    pub start_angle: Option<f64>,
    /// The origin of the light.
    pub light: Option<[f64; 3]>,
    /// The strength of the light.
    pub light_value: Option<u32>,

    /// Marks the brushes as detail. Hints and decimation do so too.
    pub detail: bool,
    /// Adds hint brushes along the grid.
    pub hints: bool,
    /// Adds a hint brush on each triangle instead.
    pub gimp_hints: bool,
    /// Lets players climb the brushes.
    pub ladder: bool,
    /// Makes Quake 3 patches, not brushes.
    pub patches: bool,
    /// Gives the group Quake 3's `terrain` key.
    pub terrain_key: bool,
    /// Adds a sky box, a player start and a light.
    pub skybox: bool,
    /// Adds to the map file instead of replacing it.
    pub append: bool,
    /// The map file that a settings file names. It lies beside that file.
    pub map_file: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            game: Game::Quake3,
            valve220: false,
            plane: Plane::Ground,
            extents: [-512.0, -512.0, 512.0, 512.0],
            divisions: [8, 8],
            waveform: Waveform::Hills,
            corners: [0.0; 4],
            amplitude: 128.0,
            wavelength: 1024.0,
            roughness: 16.0,
            seed: 1,
            linear_borders: true,
            formula: None,
            bitmap: None,
            black: 0.0,
            white: 256.0,
            stretch: false,
            levels: None,
            encoding: None,
            raw_size: None,
            fixes: Vec::new(),
            snap: 0,
            decimate: 0.0,
            textures: BTreeMap::new(),
            texture_offset: [0.0; 2],
            texture_scale: [1.0; 2],
            steep_angle: 60.0,
            surface_value: 0,
            wad: None,
            texture_size: None,
            layers: Vec::new(),
            layer_map: None,
            game_dir: None,
            smooth: false,
            contents: None,
            surface_flags: None,
            keys: Vec::new(),
            world_keys: Vec::new(),
            level: None,
            wall_height: None,
            wall_depth: None,
            sky_height: None,
            daylight: None,
            start: None,
            start_height: None,
            start_angle: None,
            light: None,
            light_value: None,
            detail: false,
            hints: false,
            gimp_hints: false,
            ladder: false,
            patches: false,
            terrain_key: false,
            skybox: false,
            append: false,
            map_file: None,
        }
    }
}

impl Settings {
    pub(crate) fn layout(&self) -> Layout {
        let span =
            |axis: usize| Span { min: self.extents[axis], max: self.extents[axis + 2], cells: self.divisions[axis] };
        Layout { h: span(0), v: span(1) }
    }

    /// Each fixed vertex that lies on the grid.
    pub(crate) fn fixed_points(&self) -> impl Iterator<Item = Fix> {
        self.fixes.iter().flat_map(move |area| {
            let FixedArea { value, range, rate, .. } = *area;
            let columns = area.columns.clone().take_while(|&i| i <= self.divisions[0]);
            let rows = area.rows.clone().take_while(|&j| j <= self.divisions[1]);
            columns.flat_map(move |i| rows.clone().map(move |j| Fix { vertex: (i, j), value, range, rate }))
        })
    }

    pub(crate) fn scale_in_effect(&self) -> [f64; 2] {
        self.texture_scale.map(|scale| if scale == 0.0 { 1.0 } else { scale })
    }

    pub(crate) fn texture_pixels(&self) -> [f64; 2] {
        self.texture_size.unwrap_or([256; 2]).map(|pixels| pixels as f64)
    }

    /// The strength of a source of daylight whose usual strength is `usual`.
    pub(crate) fn daylight_for(&self, usual: u32) -> u32 {
        (usual * self.daylight.unwrap_or(100)).div_ceil(100)
    }

    /// Whether a sky box, a start or a light is asked for.
    pub(crate) fn has_room_settings(&self) -> bool {
        self.skybox || self.start.is_some() || self.light.is_some()
    }

    /// The number of vertices that decimation aims at.
    pub(crate) fn vertices_to_keep(&self) -> usize {
        4 + ((self.layout().vertex_count() - 4) as f64 * (100.0 - self.decimate) / 100.0) as usize
    }
}
