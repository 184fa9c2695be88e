//! Roads, railways and rivers as line features.

use tg_core::geodesy::metres_per_degree;
use tg_vpb::StoredCell;

use super::cells::{build, class};
use crate::support::assert_near;
use crate::tg_construct::work::{TILE, Work, hills, rectangle};

/// In metres, of the lines of one material and width.
fn length(cell: &StoredCell, material: &str, width: f64) -> f64 {
    let [east, north] = metres_per_degree(12.05);
    let lines = cell.lines.iter().filter(|line| line.material == material && line.width == width);
    let segments = lines.flat_map(|line| line.places.windows(2));
    segments.map(|ends| ((ends[1].lon - ends[0].lon) * east).hypot((ends[1].lat - ends[0].lat) * north)).sum()
}

#[test]
fn lines_keep_their_course_and_width_and_the_ground_beneath_is_that_beside_them() {
    let work = Work::with_land([10.0, 12.0, 10.25, 12.125], hills);
    work.area("Vineyard", &rectangle([10.01, 12.01, 10.2, 12.11]));
    work.area("Lake", &rectangle([10.03, 12.08, 10.05, 12.1]));
    work.road("Freeway", 24.0, &[(10.1, 12.05), (10.15, 12.05), (10.15, 12.06)]);
    work.road("Railroad", 5.5, &[(10.02, 12.02), (10.02, 12.04)]);
    work.road("Stream", 6.0, &[(10.04, 12.05), (10.04, 12.09)]);
    let cell = build(&work, "");
    let [east, north] = metres_per_degree(12.05);
    assert_near(length(&cell, "ws30Freeway", 24.0), 0.05 * east + 0.01 * north, 1.0);
    assert_near(length(&cell, "ws30Railway", 5.5), 0.02 * north, 1.0);
    // It ends at the lake.
    assert_near(length(&cell, "ws30River", 6.0), 0.03 * north, 1.0);
    assert_eq!([(10.11, 12.05), (10.04, 12.06)].map(|(lon, lat)| class(&cell, 6, lon, lat)), [15, 15]);

    let text = |name: &str| String::from_utf8(work.read(format!("out/vpb/e010n10/e010n12/{name}"))).unwrap();
    assert_eq!(text("3119489.stg"), "LINE_FEATURE_LIST 3119489.ws30Freeway.txt.gz ws30Freeway\n");
    assert!(text("3119489.ws30Freeway.txt.gz").starts_with("24 0 1 1 1 1 10.1"));
    assert!(text("3119488.ws30Freeway.txt.gz").contains(" 10.1250000 12.050"));
}

#[test]
fn a_wide_river_is_water_and_has_no_line_down_its_middle() {
    let work = Work::with_land(TILE, |_, _| 50.0);
    work.area("Watercourse", &rectangle([10.04, 12.02, 10.043, 12.1]));
    work.road("Watercourse", 15.0, &[(10.0415, 12.03), (10.0415, 12.06), (10.0415, 12.09)]);
    let cell = build(&work, "");
    assert_eq!((class(&cell, 6, 10.0415, 12.05), cell.lines.len()), (40, 0));
}

#[test]
fn a_table_changes_classes_and_lines_and_leaves_the_rest() {
    let work = Work::with_land(TILE, |_, _| 50.0);
    work.area("Vineyard", &rectangle([10.01, 12.01, 10.05, 12.11]));
    work.road("Canal", 30.0, &[(10.08, 12.02), (10.08, 12.09)]);
    assert_eq!(Vec::from_iter(build(&work, "").lines.iter().map(|line| line.width)), [30.0]);
    work.write("own.toml", "\u{FEFF}[Classes]\r\nvineyard = 17\r\n[lines]\r\nCanal = \"\"\r\n");
    let cell = build(&work, "--classes own.toml");
    assert_eq!([10.03, 10.06, 10.08].map(|lon| class(&cell, 6, lon, 12.05)), [17, 25, 40]);
    assert_eq!(cell.lines, []);
    assert!(!work.path("out/vpb/e010n10/e010n12/3119488.stg").exists());
}
