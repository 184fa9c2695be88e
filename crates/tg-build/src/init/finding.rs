//! What a file is taken for, or why it is left.

use std::fmt;
use std::path::PathBuf;

use tg_airport::AptDat;
use tg_core::bucket::{Bounds, Bucket};
use tg_gdal::cover::Legend;

pub(super) struct FileFinding {
    pub(super) path: PathBuf,
    /// Its path from the project's folder.
    pub(super) name: String,
    /// The endings of the files that belong to it, such as `.dbf`.
    pub(super) sidecars: Vec<String>,
    pub(super) usage: FileUse,
    /// Why it is taken for that, and what else there is to say.
    pub(super) remarks: Vec<String>,
    /// What earns a warning although the file is taken.
    pub(super) doubts: Vec<String>,
}

pub(super) enum FileUse {
    /// With the buckets that it covers.
    Heights(Vec<Bucket>),
    Airports(AptDat),
    /// With the box that it covers, if it says so itself.
    Map(MapKind, Option<Bounds>),
    /// A map that needs rules from the user. The project file gets this line as a comment.
    Unknown(&'static str),
    /// Data that cannot be used, or is of no use here.
    Unusable,
    /// A file that nobody expects in the scenery.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum MapKind {
    /// The outlines of the land.
    Land,
    /// The outlines of the sea.
    Sea,
    CoverRaster(Legend),
    CorinePolygons,
    Osm,
    /// Features of this area type.
    Layer(String),
}

impl fmt::Display for MapKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Land => write!(formatter, "the outlines of the land"),
            Self::Sea => write!(formatter, "the outlines of the sea"),
            Self::CoverRaster(legend) => write!(formatter, "land cover of {legend}"),
            Self::CorinePolygons => write!(formatter, "land cover of CORINE"),
            Self::Osm => write!(formatter, "OpenStreetMap"),
            Self::Layer(area_type) => write!(formatter, "the area type {area_type}"),
        }
    }
}

impl FileFinding {
    pub(super) fn map_kind(&self) -> Option<&MapKind> {
        if let FileUse::Map(kind, _) = &self.usage { Some(kind) } else { None }
    }

    /// Takes it back.
    pub(super) fn leave(&mut self, reason: impl ToString) {
        (self.usage, self.remarks) = (FileUse::Unusable, vec![reason.to_string()]);
    }

    /// Its line in the listing, unless it earns a warning instead.
    pub(super) fn line(&self) -> Option<String> {
        let verdict = match &self.usage {
            FileUse::Heights(_) => "taken as elevation".to_owned(),
            FileUse::Airports(_) => "taken as airports".to_owned(),
            FileUse::Map(kind, _) => format!("taken as {kind}"),
            FileUse::Other => "left out".to_owned(),
            FileUse::Unknown(_) | FileUse::Unusable => return None,
        };
        Some(self.described(&verdict))
    }

    pub(super) fn warning(&self) -> Option<String> {
        match self.usage {
            FileUse::Unknown(_) => Some(self.described("commented out")),
            FileUse::Unusable => Some(self.described("left out")),
            _ => (!self.doubts.is_empty()).then(|| format!("{}: {}", self.name, self.doubts.join("; "))),
        }
    }

    fn described(&self, verdict: &str) -> String {
        let sidecars =
            if self.sidecars.is_empty() { String::new() } else { format!(" (with {})", self.sidecars.join(" ")) };
        let remarks: String = self.remarks.iter().map(|remark| format!("; {remark}")).collect();
        format!("{}{sidecars}: {verdict}{remarks}", self.name)
    }
}

/// Two sets of outlines never quite agree, so those of the land decide alone.
pub(super) fn leave_needless_sea(findings: &mut [FileFinding]) {
    if findings.iter().any(|finding| finding.map_kind() == Some(&MapKind::Land)) {
        for sea in findings.iter_mut().filter(|finding| finding.map_kind() == Some(&MapKind::Sea)) {
            (sea.usage, sea.remarks) = (FileUse::Other, vec!["the outlines of the land give the coast".to_owned()]);
        }
    }
}
