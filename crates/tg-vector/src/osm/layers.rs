//! The layers of GDAL's driver, which commands name, and the elements that belong in each.

use super::element::Tags;

/// Tags that say nothing of what a thing is.
const NOTES: [&str; 10] =
    ["created_by", "converted_by", "source", "time", "ele", "note", "todo", "fixme", "FIXME", "attribution"];

/// A closed way with one of these keys is an area.
const AREA_KEYS: [&str; 16] = [
    "aeroway",
    "amenity",
    "boundary",
    "building",
    "craft",
    "geological",
    "historic",
    "landuse",
    "leisure",
    "military",
    "natural",
    "office",
    "place",
    "shop",
    "sport",
    "tourism",
];

/// A closed way with one of these keys is a line, unless it is among `AREA_TAGS`.
const LINE_KEYS: [&str; 6] = ["highway", "railway", "waterway", "barrier", "aerialway", "route"];

const AREA_TAGS: [(&str, &[&str]); 3] = [
    ("waterway", &["riverbank", "dock", "boatyard", "dam"]),
    ("highway", &["services", "rest_area"]),
    ("railway", &["station", "turntable", "platform"]),
];

/// Lines, though their keys are mostly those of areas.
const LINE_TAGS: [(&str, &[&str]); 4] = [
    ("natural", &["cliff", "ridge", "arete", "tree_row", "earth_bank"]),
    ("aeroway", &["taxiway", "runway"]),
    ("man_made", &["embankment", "dyke", "pipeline", "cutline"]),
    ("power", &["line", "minor_line", "cable"]),
];

/// In the order of the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OsmLayer {
    Points,
    Lines,
    Multilinestrings,
    Multipolygons,
    OtherRelations,
}

impl OsmLayer {
    pub(super) const ALL: [Self; 5] =
        [Self::Points, Self::Lines, Self::Multilinestrings, Self::Multipolygons, Self::OtherRelations];

    pub(super) fn name(self) -> &'static str {
        ["points", "lines", "multilinestrings", "multipolygons", "other_relations"][self as usize]
    }

    /// Whether GDAL's driver has a column for this key here. Other tags are listed in `other_tags`.
    pub(super) fn has_column(self, key: &str) -> bool {
        let is_among = |keys: &[&str]| keys.iter().any(|other| other.eq_ignore_ascii_case(key));
        is_among(&["name"])
            || match self {
                Self::Points => is_among(&["barrier", "highway", "ref", "address", "is_in", "place", "man_made"]),
                Self::Lines => is_among(&["highway", "waterway", "aerialway", "barrier", "man_made", "railway"]),
                Self::Multipolygons => {
                    is_among(&AREA_KEYS) || is_among(&["type", "admin_level", "barrier", "land_area", "man_made"])
                }
                Self::Multilinestrings | Self::OtherRelations => is_among(&["type"]),
            }
    }

    pub(super) fn of_relation(tags: Tags) -> Self {
        match tags.get("type") {
            Some("multipolygon" | "boundary") => Self::Multipolygons,
            Some("multilinestring" | "route") => Self::Multilinestrings,
            _ => Self::OtherRelations,
        }
    }
}

pub(super) fn is_note(key: &str) -> bool {
    NOTES.contains(&key)
}

/// What a way is if it is closed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ClosedWay {
    Line,
    Area,
    /// GDAL's driver and OpenStreetMap's custom disagree. It is an area, but for rules that only read `lines`.
    Either,
}

impl ClosedWay {
    pub(super) fn of(tags: Tags) -> Self {
        let has_key = |keys: &[&str]| tags.0.iter().any(|(key, _)| keys.contains(key));
        let has_tag = |listed: &[(&str, &[&str])]| {
            tags.0
                .iter()
                .any(|(key, value)| listed.iter().any(|(other, values)| key == other && values.contains(value)))
        };
        let is_area_to_gdal =
            has_key(&AREA_KEYS) || has_tag(&[("highway", &["platform"]), ("public_transport", &["platform"])]);
        match tags.get("area") {
            _ if tags.get("natural") == Some("coastline") => Self::Either,
            Some("yes") => Self::Area,
            Some("no") => Self::Line,
            // A roundabout may also be a boundary, and a racetrack has a sport.
            _ if is_area_to_gdal && (has_tag(&LINE_TAGS) || has_key(&["highway", "railway"])) => Self::Either,
            _ if is_area_to_gdal => Self::Area,
            _ if has_tag(&AREA_TAGS) || !(has_key(&LINE_KEYS) || has_tag(&LINE_TAGS)) => Self::Either,
            _ => Self::Line,
        }
    }
}
