//! The tables and keys of `scenery.toml`. Values are checked as they are read, so that a fault has its line.

use std::path::PathBuf;

use serde::Deserialize;
use tg_construct::Land;
use tg_core::bucket::{Bounds, BoundsError};
use tg_core::fit::Goal;
use tg_vector::Rule;

use super::airports::AirportsTable;
use super::amount::Amount;
use super::formats::{Formats, Ws3Table};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct File {
    #[serde(default = "work_dir")]
    pub(super) work_dir: PathBuf,
    #[serde(default = "output_dir")]
    pub(super) output_dir: PathBuf,
    #[serde(default)]
    pub(super) credits: Vec<String>,
    pub(super) area: Area,
    #[serde(default)]
    pub(super) elevation: Elevation,
    pub(super) airports: Option<AirportsTable>,
    #[serde(default)]
    pub(super) vectors: Vec<VectorsTable>,
    #[serde(default)]
    pub(super) tiles: Tiles,
    #[serde(default)]
    pub(super) format: Formats,
    #[serde(default)]
    pub(super) ws3: Ws3Table,
}

#[derive(Deserialize)]
#[serde(try_from = "AreaTable")]
pub(super) struct Area {
    pub(super) bounds: Bounds,
    pub(super) margin: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AreaTable {
    west: f64,
    south: f64,
    east: f64,
    north: f64,
    #[serde(default = "margin")]
    margin: Amount,
}

impl TryFrom<AreaTable> for Area {
    type Error = BoundsError;

    fn try_from(AreaTable { west, south, east, north, margin }: AreaTable) -> Result<Self, BoundsError> {
        Ok(Self { bounds: Bounds::new(west, south, east, north)?, margin: margin.0 })
    }
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Elevation {
    pub(super) files: Vec<String>,
    pub(super) min_nodes: usize,
    pub(super) max_nodes: usize,
    pub(super) max_error: Amount,
}

impl Default for Elevation {
    fn default() -> Self {
        let Goal { min_nodes, max_nodes, max_error, .. } = Goal::default();
        Self { files: Vec::new(), min_nodes, max_nodes, max_error: Amount(max_error) }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct VectorsTable {
    pub(super) source: Names,
    #[serde(default)]
    pub(super) layers: Vec<String>,
    pub(super) rules: Option<String>,
    #[serde(default)]
    pub(super) rule: Vec<Rule>,
    #[serde(default = "continue_on_errors")]
    pub(super) continue_on_errors: bool,
    #[serde(default)]
    pub(super) over: bool,
    #[serde(default)]
    pub(super) cuts_land: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the source must be a name, or a list of names")]
pub(super) enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    pub(super) fn all(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Tiles {
    pub(super) priorities: Option<PathBuf>,
    pub(super) land: Land,
    pub(super) ignore_landmass: bool,
    pub(super) match_dir: Option<PathBuf>,
}

fn work_dir() -> PathBuf {
    "work".into()
}

fn output_dir() -> PathBuf {
    "scenery/Terrain".into()
}

fn margin() -> Amount {
    Amount(1.0)
}

fn continue_on_errors() -> bool {
    true
}
