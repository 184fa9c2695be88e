//! Step 1: the settings, their files and their checks, and the facts of each game.

mod bad_values;
mod check;
mod choices;
mod error;
mod file;
mod formula;
pub(crate) mod game;
mod ini;
mod ini_value;
mod keys;
pub(crate) mod limits;
mod plane;
mod textures;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use tg_core::surface::{Fix, Layout, Span};

pub use bad_values::BadValues;
pub(crate) use error::SettingError;
pub use formula::{Formula, FormulaError};
pub use game::Game;
pub use plane::Plane;
pub(crate) use textures::TextureNames;
pub use textures::Textures;

/// Where the heights come from. The order is that of GenSurf's numbers, 0 to 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Waveform {
    /// Hills and valleys: a sine wave along each axis.
    Hills,
    /// A sine wave along H.
    CylinderH,
    /// A sine wave along V.
    CylinderV,
    /// A height map: a picture or an elevation grid.
    Bitmap,
    /// Random midpoint displacement.
    Fractal,
    /// A formula.
    Formula,
}

impl FromStr for Waveform {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::named(text).map_err(|fault| fault.to_string())
    }
}

impl Waveform {
    fn named(text: &str) -> Result<Self, choices::UnknownChoice> {
        let choices = [
            ("hills", Self::Hills),
            ("cylinder-h", Self::CylinderH),
            ("cylinder-v", Self::CylinderV),
            ("bitmap", Self::Bitmap),
            ("fractal", Self::Fractal),
            ("formula", Self::Formula),
        ];
        choices::choose(text, &choices)
    }
}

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
            fixes: Vec::new(),
            snap: 0,
            decimate: 0.0,
            textures: BTreeMap::new(),
            texture_offset: [0.0; 2],
            texture_scale: [1.0; 2],
            steep_angle: 60.0,
            surface_value: 0,
            wad: None,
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

    /// The number of vertices that decimation aims at.
    pub(crate) fn vertices_to_keep(&self) -> usize {
        4 + ((self.layout().vertex_count() - 4) as f64 * (100.0 - self.decimate) / 100.0) as usize
    }
}
