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
