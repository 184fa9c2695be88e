//! Faults in settings and in their files.

use std::path::PathBuf;

use super::choices::UnknownChoice;
use super::formula::FormulaError;
use crate::Error;

/// A setting that is out of range, or that does not go with another.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SettingError {
    #[error("{name} must be from {min} to {max}, not {value}")]
    OutOfRange { name: &'static str, min: f64, max: f64, value: f64 },
    #[error("the range of a fixed point must not be negative")]
    NegativeRange,
    #[error("the extents are HMIN,VMIN,HMAX,VMAX, and each minimum must be below its maximum")]
    EmptyExtents,
    #[error("{cells} divisions do not fit in {length} units of {axis}: a cell needs at least 2")]
    CellsTooSmall { cells: usize, length: f64, axis: char },
    #[error("{across}x{up} divisions give {triangles} triangles; the limit is {limit}: decimate more")]
    TooManyTriangles { across: usize, up: usize, triangles: usize, limit: usize },
    #[error("patches need even divisions, not {across}x{up}")]
    OddPatches { across: usize, up: usize },
    #[error("the wavelength must not be 0")]
    ZeroWavelength,
    #[error("the wave is a {0}, but no {0} is given")]
    MissingSource(&'static str),
    #[error("a map cannot hold the wad name {0:?}")]
    WadName(String),
    #[error("a map cannot hold the texture name {0:?}: use ASCII without spaces, quotes, brackets or comment marks")]
    TextureName(String),
    #[error("{0:?} is no layer: expected TEXTURE[,height=MIN..MAX][,slope=MIN..MAX], where MIN or MAX may be left out")]
    BlendLayer(String),
    #[error("{0:?} is no key: expected NAME=VALUE, without quotes, line breaks or a final backslash")]
    Key(String),
    #[error("the key {0} cannot be set on worldspawn")]
    WorldKey(String),
    #[error("the terrain's entity cannot have the class {0:?}")]
    Class(String),
    #[error("unknown {what} {name:?}; the choices are {known}")]
    Flag { what: &'static str, name: String, known: String },
    #[error("the levels are LOW,HIGH, and the first must be below the second")]
    EmptyLevels,
    #[error("walls {depth} deep need extents of {least} or more each way")]
    LevelTooNarrow { depth: i32, least: i32 },
    #[error("a sky at {sky} is too low: the floor, the start or the light reaches {least}")]
    SkyTooLow { sky: i32, least: i32 },
    #[error("a player has no room to stand anywhere in the map: raise --sky-height, or give --start X,Y,Z")]
    NoPlaceToStart,
    #[error("a player has no room to stand at {x},{y}: give --start another place, or its Z")]
    NoFloor { x: i32, y: i32 },
    #[error("the height of the start needs its X and Y")]
    StartHeightAlone,
    #[error("the name {} must end in .png, .tif, .pgm, .tga, .r16 or .raw", .0.display())]
    HeightMapName(PathBuf),
}

impl From<SettingError> for Error {
    fn from(fault: SettingError) -> Self {
        Self::settings(fault)
    }
}

/// A value in a settings file that cannot be used.
#[derive(Debug, thiserror::Error)]
pub(super) enum ValueError {
    #[error("{0:?} is not a number{advice}", advice = if .0.contains(',') { COMMA_ADVICE } else { "" })]
    NotANumber(String),
    #[error("{0} is not a whole number from 0 up")]
    NotWhole(String),
    #[error("{0:?} is neither 0 nor 1")]
    NotASwitch(String),
    #[error("expected {expected} numbers, found {found}")]
    Count { expected: usize, found: usize },
    #[error("expected {0}")]
    Expected(&'static str),
    #[error(transparent)]
    Choice(#[from] UnknownChoice),
    #[error(transparent)]
    Formula(#[from] FormulaError),
    #[error(transparent)]
    Setting(#[from] SettingError),
}

const COMMA_ADVICE: &str = "; write it without a comma, as in 1000 or 2.5";

/// A settings file that cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub(super) enum IniError {
    #[error("line {line}: expected [Section] or Key=value; is this a GenSurf settings file?")]
    Syntax { line: usize },
    #[error("line {line}: {key} has another value on line {first}; remove one of them")]
    Duplicate { line: usize, key: String, first: usize },
    #[error("line {line}: {key}: {fault}")]
    Value { line: usize, key: String, fault: ValueError },
    #[error("a settings file cannot hold the line {0:?}")]
    Unwritable(String),
}
