//! Knowing the usual `.prj` files of WGS84 without PROJ.

/// As ESRI and as the OGC spell it, without names of the system, blanks, authorities and axes.
const DATUMS: [&str; 2] = [r#"datum["d_wgs_1984",spheroid["wgs_1984","#, r#"datum["wgs_1984",spheroid["wgs84","#];
const NUMBERS: &str = r#"6378137,298.257223563]],primem["greenwich",0],unit["degree",0.01745329251994"#;

/// Whether `wkt` is surely longitude and latitude in WGS84.
pub(super) fn is_wgs84(wkt: &str) -> bool {
    let mut plain =
        wkt.split_whitespace().collect::<String>().to_ascii_lowercase().replace(".0,", ",").replace(".0]", "]");
    for leaf in [",authority[", ",axis["] {
        while let Some((before, after)) = plain.split_once(leaf) {
            plain = [before, after.split_once(']').map_or("", |(_, rest)| rest)].concat();
        }
    }
    let ending = || {
        let (_, definition) = plain.strip_prefix("geogcs[\"")?.split_once("\",")?;
        DATUMS.iter().find_map(|datum| definition.strip_prefix(datum))?.strip_prefix(NUMBERS)
    };
    ending().is_some_and(|ending| ending.trim_start_matches(|letter: char| letter.is_ascii_digit()) == "]]")
}

#[cfg(test)]
mod tests {
    use super::*;

    const ESRI: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;
    const OGC: &str = r#"GEOGCS["WGS 84",
    DATUM["WGS_1984", SPHEROID["WGS 84",6378137,298.257223563,AUTHORITY["EPSG","7030"]], AUTHORITY["EPSG","6326"]],
    PRIMEM["Greenwich",0,AUTHORITY["EPSG","8901"]], UNIT["degree",0.0174532925199433,AUTHORITY["EPSG","9122"]],
    AXIS["Latitude",NORTH], AXIS["Longitude",EAST], AUTHORITY["EPSG","4326"]]"#;

    #[test]
    fn any_other_system_is_left_to_proj() {
        assert!(is_wgs84(ESRI) && is_wgs84(OGC));
        let changes = [
            ("D_WGS_1984", "D_WGS_1972"),
            ("6378137.0", "6378137.05"),
            ("Greenwich\",0.0", "Greenwich\",2.3"),
            ("0.0174532925199433", "0.0157079632679490"),
            ("0.0174532925199433", "0.0174532925199433e1"),
            ("GEOGCS", "PROJCS[\"UTM\",GEOGCS"),
            ("563]]", "563],TOWGS84[1,2,3]]"),
            ("433]]", "433]"),
        ];
        for (from, to) in changes {
            assert!(!is_wgs84(&ESRI.replace(from, to)), "{to}");
        }
    }
}
