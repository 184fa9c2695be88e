//! What the name of a file tells of its content.

use std::path::Path;

use tg_construct::Priorities;

use super::finding::MapKind;
use crate::project::ends_with;

/// Words in file names that are not area types themselves.
const SYNONYMS: [(&str, &str); 17] = [
    ("land", "Default"),
    ("landmass", "Default"),
    ("island", "Default"),
    ("sea", "Ocean"),
    ("forest", "MixedForest"),
    ("water", "Lake"),
    ("river", "Stream"),
    ("waterway", "Stream"),
    ("railway", "Railroad"),
    ("motorway", "Freeway"),
    ("trunk", "Freeway"),
    ("primary", "Road"),
    ("secondary", "Road"),
    ("tertiary", "Road"),
    ("meadow", "Grassland"),
    ("wetland", "Marsh"),
    ("beach", "Sand"),
];

/// These name a source of many area types. Geofabrik's archives of all layers end in `free.shp.zip`.
const MIXTURES: [[&str; 2]; 3] = [["land", "cover"], ["land", "use"], ["free", "shp"]];

const ELEVATION: [&str; 10] = ["dem", "dsm", "dtm", "dgm", "srtm", "srtmgl", "ned", "glo", "lidar", "elevation"];

/// Rasters that are made from elevation or land cover, or come with them.
const BY_PRODUCTS: [&str; 13] = [
    "error",
    "ndvi",
    "canopy",
    "population",
    "hillshade",
    "shade",
    "shaded",
    "slope",
    "aspect",
    "roughness",
    "std",
    "inputquality",
    "confidence",
];

/// What a vector source holds, judging by its name and then by its folders'.
pub(super) fn map_kind(source: &Path) -> Option<MapKind> {
    let words = words(source);
    let has_pair = |pair: [&str; 2]| words.windows(2).any(|found| found == pair);
    if words.iter().any(|word| word == "clc" || word == "corine") {
        return Some(MapKind::CorinePolygons);
    } else if has_pair(["water", "polygons"]) {
        // OpenStreetMap's download of that name holds the sea alone.
        return Some(MapKind::Sea);
    }
    let priorities = Priorities::default();
    let known = |word: &str| {
        let synonym = SYNONYMS.iter().find(|(synonym, _)| *synonym == word);
        synonym.map(|&(_, area_type)| area_type).or(priorities.spelling(word))
    };
    match words.iter().rev().find_map(|word| known(word).or_else(|| known(word.strip_suffix('s')?)))? {
        "Default" if MIXTURES.into_iter().any(has_pair) => None,
        "Default" => Some(MapKind::Land),
        "Ocean" => Some(MapKind::Sea),
        area_type => Some(MapKind::Layer(area_type.to_owned())),
    }
}

/// Whether a raster's own name says that it is an elevation model.
pub(super) fn is_like_elevation(raster: &Path) -> bool {
    let name = Path::new(raster.file_name().unwrap_or_default());
    let mut all = words(name).into_iter();
    ends_with(name, &[".hgt", ".hgt.gz", ".hgt.zip", ".dt0", ".dt1", ".dt2"])
        || all.any(|word| ELEVATION.contains(&&*word))
}

/// Whether a raster is named like a mask, a preview or another by-product.
pub(super) fn is_by_product(raster: &Path) -> bool {
    let words = words(raster.file_name().unwrap_or_default().as_ref());
    tg_gdal::raster::is_auxiliary(raster) || words.iter().any(|word| BY_PRODUCTS.contains(&word.as_str()))
}

/// The runs of letters in a path without its extension, in lower case.
fn words(path: &Path) -> Vec<String> {
    let name = path.with_extension("").to_string_lossy().to_ascii_lowercase();
    name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
