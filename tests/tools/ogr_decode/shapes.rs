//! What becomes of each kind of shape, anywhere on the earth.

use std::f64::consts::PI;

use super::fixtures::*;
use crate::support::{Scratch, shared};

/// Square degrees.
fn decoded_area(shape: &str, options: &str) -> f64 {
    let scratch = Scratch::new();
    write_table(&scratch, "in", &[(shape, "", "")]);
    scratch.line(&format!("ogr-decode {options} work in.csv")).succeeds();
    square_degrees(&scratch, "work")
}

#[test]
fn heights_measures_holes_and_collections_give_the_flat_area() {
    let holed =
        "((0 0 7 1,0.2 0 7 1,0.2 0.2 7 1,0 0.2 7 1,0 0 7 1),(0.1 0.1 7 1,0.15 0.1 7 1,0.15 0.15 7 1,0.1 0.1 7 1))";
    assert_near(decoded_area(&format!("MULTIPOLYGON ZM ({holed})"), ""), 0.04 - 0.00125, 1e-9);
    let collection = format!("GEOMETRYCOLLECTION({},POINT EMPTY,POLYGON EMPTY)", rectangle(-0.1, -0.1, 0.1, 0.1));
    assert_near(decoded_area(&collection, ""), 0.04, 1e-9);
    assert_near(decoded_area("CURVEPOLYGON(CIRCULARSTRING(0 0,0.2 0,0 0))", ""), PI * 0.01, 2e-3);
}

#[test]
fn a_ring_that_crosses_itself_is_read_by_the_even_odd_rule() {
    assert_near(decoded_area("POLYGON((10.02 12.02,10.22 12.1,10.22 12.02,10.02 12.1,10.02 12.02))", ""), 0.008, 1e-6);
    let twice_round_the_middle = "POLYGON((0 0,0.3 0,0.3 0.2,0.1 0.2,0.1 0.1,0.2 0.1,0.2 0.3,0 0.3,0 0))";
    assert_near(decoded_area(twice_round_the_middle, ""), 0.07, 1e-9);
}

#[test]
fn a_line_and_a_point_keep_their_size_across_longitude_180() {
    let line = decoded_area("LINESTRING(179.99 0,180 0,-180 0,-179.99 0)", "--line-width 2.5");
    assert_near(line * SQUARE_DEGREE, 2.5 * (0.02 * 111_319.5 + 0.2), 1e-3);
    assert_near(decoded_area("POINT(180 0)", "") * SQUARE_DEGREE, 500.0 * 500.0, 1e-5);
}

#[test]
fn projected_polygons_may_hold_longitude_180_or_a_pole() {
    let scratch = Scratch::new();
    write_table(&scratch, "fiji", &[(rectangle(179.9, -17.0, 180.2, -16.9), "", "")]);
    convert(&scratch, "-t_srs EPSG:32760 fiji.gpkg fiji.csv");
    scratch.line("ogr-decode fiji fiji.gpkg").succeeds();
    assert_near(square_degrees(&scratch, "fiji"), 0.03, 1e-5);

    // A square of 20 km around the pole. Its mean radius is 10 km times 4 asinh(1) / pi, and a degree is 111,694 m.
    write_table(&scratch, "cap", &[(rectangle(-1e4, -1e4, 1e4, 1e4), "", "")]);
    convert(&scratch, "-a_srs ESRI:102019 cap.gpkg cap.csv");
    scratch.line("ogr-decode cap cap.gpkg").succeeds();
    assert_near(square_degrees(&scratch, "cap"), 360.0 * 1e4 * 4.0 * 1.0_f64.asinh() / PI / 111_694.0, 1e-3);
}

#[test]
fn real_land_cover_keeps_the_area_that_gdal_measures() {
    let Some(glaciers) = shared("data/vector/exploradores_rgi60_glaciers.gpkg") else { return };
    let scratch = Scratch::new();
    scratch.run("ogr-decode", &["--area-type", "Glacier", "work", &glaciers]).succeeds();
    scratch.run("ogr2ogr", &["-t_srs", "EPSG:4326", "-select", "RGIId", "all.shp", &glaciers]).succeeds();
    assert_near(square_degrees(&scratch, "work"), crate::poly2ogr::area(&scratch, "all.shp", "all"), 1e-6);
    assert!(scratch.measure("polygons", "work").to_string().contains("Glacier"));
}
