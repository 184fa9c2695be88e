//! The flags that shape the surface.

use std::path::PathBuf;

use clap::Args;
use tg_brush::{Encoding, FixedArea, Formula, Plane, Settings, Waveform};
use tg_cli::lenient::number;
use tg_cli::usage_error;

use crate::values::{divisions, fixed_area, numbers, set, whole};

#[derive(Args)]
#[command(next_help_heading = "Surface")]
pub(super) struct SurfaceFlags {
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
    /// Heights from a BMP, PNG, TGA, TIFF, JPEG, PGM, RAW, R16, R32, .hgt or .arr.gz file; sets the wave
    #[arg(long, value_name = "FILE")]
    bitmap: Option<PathBuf>,
    /// The height of black [default: 0]
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    black: Option<f64>,
    /// The height of white [default: 256]
    #[arg(long, value_name = "N", value_parser = number, allow_hyphen_values = true)]
    white: Option<f64>,
    /// Take the bitmap's lowest value as black and its highest as white
    #[arg(long)]
    stretch: Option<bool>,
    /// The values in the bitmap that count as black and white
    #[arg(long, value_name = "LOW,HIGH", value_parser = numbers::<2>, allow_hyphen_values = true)]
    levels: Option<[f64; 2]>,
    /// terrain-rgb or terrarium for heights in colours; big-endian for a raw file
    #[arg(long, value_name = "ENCODING")]
    encoding: Option<Encoding>,
    /// The size of a raw file that is not square
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = divisions)]
    raw_size: Option<[usize; 2]>,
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

impl SurfaceFlags {
    pub(super) fn apply(&self, settings: &mut Settings) -> anyhow::Result<()> {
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
        set(&mut settings.stretch, &self.stretch);
        set(&mut settings.levels, &self.levels);
        set(&mut settings.encoding, &self.encoding);
        set(&mut settings.raw_size, &self.raw_size);
        set(&mut settings.snap, &self.snap);
        set(&mut settings.decimate, &self.decimate);
        settings.fixes.extend(self.fix.iter().cloned());
        if self.fix.iter().all(|area| area.is_within(settings.divisions)) {
            return Ok(());
        }
        let [across, up] = settings.divisions;
        Err(usage_error(format!("--fix lies outside the grid: I goes from 0 to {across}, and J from 0 to {up}")))
    }

    pub(super) fn overridden_keys(&self) -> Vec<(&'static str, bool)> {
        vec![
            ("WaveType", self.wave.is_some() || self.formula.is_some() || self.bitmap.is_some()),
            ("Plane", self.plane.is_some()),
            ("Extents", self.extents.is_some()),
            ("NH", self.divisions.is_some()),
            ("NV", self.divisions.is_some()),
            ("CornerValues", self.corners.is_some()),
            ("Amplitude", self.amplitude.is_some()),
            ("WaveLength", self.wavelength.is_some()),
            ("Roughness", self.roughness.is_some()),
            ("RandomSeed", self.seed.is_some()),
            ("FixBorders", self.linear_borders.is_some()),
            ("Formula", self.formula.is_some()),
            ("BlackValue", self.black.is_some()),
            ("WhiteValue", self.white.is_some()),
            ("Snap", self.snap.is_some()),
            ("Decimate", self.decimate.is_some()),
            ("Stretch", self.stretch.is_some()),
            ("Levels", self.levels.is_some()),
            ("Encoding", self.encoding.is_some()),
            ("RawSize", self.raw_size.is_some()),
        ]
    }
}
