//! The unit of a raster's heights.

use gdal::{Dataset, Metadata};

use super::error::RasterError;
use crate::ffi;

const US_FOOT: f64 = 1200.0 / 3937.0;

/// Metres in each unit, and its names in the form that [`metres_in`] brings them to.
const UNITS: [(f64, &[&str]); 13] = [
    (1.0, &["m", "metre", "mètre", "metren", "metro", "metri", "masl", "mamsl", "gpm"]),
    (0.3048, &["ft", "foot", "internationalfoot", "footinternational", "intlfoot", "footintl", "ftasl"]),
    (US_FOOT, &["ussurveyfoot", "surveyfoot", "usfoot", "footus", "ftus", "usft"]),
    (0.304_797_265_4, &["clarkesfoot", "footclarke"]),
    (0.304_799_510_2, &["indianfoot"]),
    (0.304_800_749_1, &["britishfoot1936"]),
    (0.9144, &["yd", "yard"]),
    (1.8288, &["fath", "fathom"]),
    (0.0254, &["in", "inch", "inche"]),
    (1000.0, &["km", "kilometre"]),
    (0.1, &["dm", "decimetre"]),
    (0.01, &["cm", "centimetre"]),
    (0.001, &["mm", "millimetre"]),
];

/// How the words start that follow a unit and say what it is measured from.
const DATUMS: [&str; 14] =
    ["above", "relative", "over", "ü", "amsl", "asl", "a.s.l", "msl", "navd", "ngvd", "egm", "wgs", "ahd", "nap"];

/// GDAL names a band's unit so after its vertical system, and leaves the name when it converts the heights.
const NAMES_FROM_A_SYSTEM: [&str; 3] = ["US survey foot", "foot", "metre"];

/// A warped VRT has this option if it converts heights to the unit of its own system.
const WARP_CONVERSION: &str = "MULT_FACTOR_VERTICAL_SHIFT";

/// Metres in one of the raster's values, if it says so itself. They are negative for depths.
pub(super) fn stated(dataset: &Dataset) -> Result<Option<f64>, RasterError> {
    let Ok(band) = dataset.rasterband(1) else { return Ok(None) };
    let of_band = ["units", "unit", "GRIB_UNIT"].map(|key| band.metadata_item(key, ""));
    let of_dataset = ["VERTICAL_UNITS", "ELEVATION_UNITS", "Z_UNITS"].map(|key| dataset.metadata_item(key, ""));
    let mut names =
        [Some(band.unit())].into_iter().chain(of_band).chain(of_dataset).chain([of_arc_info(dataset)]).flatten();
    let named = names.find(|name| !is_blank(name)).map(|name| metres_in(&name).ok_or(RasterError::UnknownUnit(name)));
    // A VRT keeps the vertical coordinate system of its tiles, but not their bands' unit.
    let of_system = of_system(dataset);
    let metres = match named {
        _ if vrt_text(dataset).contains(WARP_CONVERSION) => of_system.or(Some(1.0)),
        _ if of_system.is_some() && NAMES_FROM_A_SYSTEM.contains(&&*band.unit()) => of_system,
        Some(Err(_)) | None if of_system.is_some() => of_system,
        named => named.transpose()?,
    };
    let directions = [band.metadata_item("positive", ""), vertical(dataset, "AXIS")];
    let is_depth = directions.iter().flatten().any(|direction| direction.eq_ignore_ascii_case("down"));
    Ok(if is_depth { Some(-metres.unwrap_or(1.0)) } else { metres })
}

/// What is said of a raster whose unit may not be what it seems. `metres` is the unit that was found for it.
pub(super) fn doubt(dataset: &Dataset, metres: Option<f64>) -> Option<String> {
    let system = dataset.spatial_ref().ok()?;
    if metres.is_none() && system.is_projected() && system.linear_units() != 1.0 {
        let across = system.linear_units_name().unwrap_or_default();
        return Some(format!(
            "its map is in {across} and its heights have no unit, so they are taken as metres; \
             say which with gdal_edit.py -units ft, or -units m"
        ));
    }
    let (unit, metres) = (dataset.rasterband(1).ok()?.unit(), metres?.abs());
    let may_be_left_over = match of_system(dataset) {
        Some(of_system) => !is_same(metres, of_system),
        None => metres != 1.0 && NAMES_FROM_A_SYSTEM.contains(&&*unit),
    };
    may_be_left_over.then(|| {
        format!(
            "its heights are taken as {unit}, but gdalwarp -t_srs leaves that name on heights that it has converted; \
             say which with gdal_edit.py -units ftUS, -units ft, or -units m"
        )
    })
}

/// The kinds of feet differ by millimetres on any mountain.
pub(super) fn is_same(metres: f64, other: f64) -> bool {
    (metres / other - 1.0).abs() < 1e-4
}

/// Empty unless the dataset is a VRT.
pub(super) fn vrt_text(dataset: &Dataset) -> String {
    dataset.metadata_domain("xml:VRT").unwrap_or_default().concat()
}

/// The `Zunits` of an old `.prj` file from ArcInfo, which GDAL passes over.
fn of_arc_info(dataset: &Dataset) -> Option<String> {
    let is_prj = |name: &String| [".prj", "prj.adf"].iter().any(|end| name.to_ascii_lowercase().ends_with(end));
    let text = std::fs::read_to_string(ffi::file_list(dataset).into_iter().find(is_prj)?).ok()?.to_lowercase();
    let unit = text.lines().find_map(|line| line.trim().strip_prefix("zunits"))?.trim();
    // Only a name is taken, and not a bare factor.
    (unit != "no" && unit.parse::<f64>().is_err()).then(|| unit.to_owned())
}

/// Metres in the unit of the coordinate system's third axis, if it has one.
fn of_system(dataset: &Dataset) -> Option<f64> {
    let system = dataset.spatial_ref().ok()?;
    let ellipsoidal = (system.is_geographic() && system.axes_count() == 3).then_some(1.0);
    vertical(dataset, "UNIT").and_then(|metres| metres.parse().ok()).or(ellipsoidal)
}

/// The second value of a node in the vertical coordinate system.
fn vertical(dataset: &Dataset, node: &str) -> Option<String> {
    dataset.spatial_ref().ok()?.get_attr_value(&format!("VERT_CS|{node}"), 1).ok()?
}

fn is_blank(name: &str) -> bool {
    ["", "unknown", "none", "unspecified"].contains(&&*name.trim().to_lowercase())
}

/// Takes any spelling, as in `Meters above sea level`, `[m]` or `US_survey_feet`.
fn metres_in(name: &str) -> Option<f64> {
    let name = name.to_lowercase().replace("meter", "metre").replace("feet", "foot");
    let name = DATUMS.iter().fold(&*name, |name, datum| before(name, &format!(" {datum}")));
    let find = |name: &str| {
        let word: String = name.chars().filter(|letter| letter.is_alphanumeric()).collect();
        let is_named =
            |names: &[&str]| names.contains(&&*word) || (word.len() > 3 && names.contains(&word.trim_end_matches('s')));
        UNITS.iter().find(|(_, names)| is_named(names)).map(|&(metres, _)| metres)
    };
    // Brackets hold a part of the name, as in `foot (US)`, or a datum.
    find(name).or_else(|| find(before(name, " (")))
}

fn before<'a>(text: &'a str, end: &str) -> &'a str {
    text.split_once(end).map_or(text, |(start, _)| start)
}
