//! Choices that have a name on the command line and a number in a settings file.

use std::str::FromStr;

use crate::Error;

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
    pub(super) fn named(text: &str) -> Result<Self, UnknownChoice> {
        let choices = [
            ("hills", Self::Hills),
            ("cylinder-h", Self::CylinderH),
            ("cylinder-v", Self::CylinderV),
            ("bitmap", Self::Bitmap),
            ("fractal", Self::Fractal),
            ("formula", Self::Formula),
        ];
        choose(text, &choices)
    }
}

/// A whole sealed level around a ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// Four cliffs, under the sky.
    Canyon,
    /// Four walls and a ceiling.
    Cave,
}

pub(super) const LEVELS: [(&str, Level); 2] = [("canyon", Level::Canyon), ("cave", Level::Cave)];

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        choose(text, &LEVELS).map_err(Error::settings)
    }
}

/// How a height map stores its heights, where the file cannot say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// Mapbox's colours: tenths of a metre above -10,000 m.
    TerrainRgb,
    /// Mapzen's colours: 256ths of a metre above -32,768 m.
    Terrarium,
    /// Raw samples with the high byte first.
    BigEndian,
}

pub(super) const ENCODINGS: [(&str, Encoding); 3] =
    [("terrain-rgb", Encoding::TerrainRgb), ("terrarium", Encoding::Terrarium), ("big-endian", Encoding::BigEndian)];

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        choose(text, &ENCODINGS).map_err(Error::settings)
    }
}

/// A name that is none of the choices. It holds their list.
#[derive(Debug, thiserror::Error)]
#[error("the choices are {0}")]
pub(super) struct UnknownChoice(pub(super) String);

/// Looks `text` up by name, ignoring case and separators, or else by its index in `choices`.
pub(super) fn choose<Choice: Copy>(text: &str, choices: &[(&str, Choice)]) -> Result<Choice, UnknownChoice> {
    let plain = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
    let named = choices.iter().find(|(name, _)| plain(name) == plain(text));
    named.or_else(|| choices.get(text.trim().parse::<usize>().ok()?)).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        UnknownChoice(names.join(", "))
    })
}
