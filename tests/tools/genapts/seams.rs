//! Airports meet the terrain, and each other, without a crack.

use tg_core::bucket::Bucket;

use super::built::assert_no_crack;
use super::field::{FIELD, Field, PLAIN_END, Work, hills};
use crate::support::assert_near;

/// Builds the airports on hills and the tiles under them, and expects one surface without a crack.
#[track_caller]
fn assert_watertight(work: &Work, field: Field, airports: &[String]) {
    let buckets = work.terrain("SRTM-3", field, hills);
    work.genapts(airports, "").succeeds();
    work.line("terrafit -x 60 work/SRTM-3").succeeds();
    let touched: Vec<_> = work.polygons("Airport").into_iter().map(|(bucket, _)| bucket).collect();
    for bucket in buckets.iter().filter(|bucket| touched.contains(bucket)) {
        let folders = "--work-dir=work --output-dir=out SRTM-3 AirportArea AirportObj";
        work.line(&format!("tg-construct --tile-id={bucket} {folders}")).succeeds();
    }
    let models = work.models("out");
    assert_eq!(models.iter().filter(|path| Bucket::of_file(path).is_none()).count(), airports.len());
    assert_no_crack(&models);
}

#[test]
fn the_hole_fits_the_model_across_every_kind_of_border() {
    let places =
        [(10.125, 12.125), (180.0, -16.5), (0.0, 0.0), (10.125, 22.0), (-60.0, 83.0), (40.0, -89.9999), (0.0, 89.994)];
    for (lon, lat) in places {
        let (work, field) = (Work::new(), Field::new("XAAA", lon, lat));
        let across = field
            .runway_with("30 2 0 0.25 0 0", [("03", [-300.0, -400.0], PLAIN_END), ("21", [350.0, 500.0], PLAIN_END)]);
        assert_watertight(&work, field, &[field.rows(&[field.runway(), across, field.apron()])]);
        let built = work.model(field);
        assert_near(built.area("pc_tiedown"), 20_000.0, 4000.0);
        assert_near(work.area("Hole", field), built.triangles.iter().map(|triangle| triangle.area()).sum(), 30.0);
    }
}

#[test]
fn no_edge_of_a_hole_lies_along_a_border_that_the_base_follows() {
    // The base's southern side is on the equator, to within rounding.
    let (work, field) = (Work::new(), Field::new("XAAA", 10.06, 0.0).neighbour("XAAA", [0.0, 37.0]));
    assert_watertight(&work, field, &[field.rows(&[field.runway()])]);
    let rings: Vec<_> = work.polygons("Hole").into_iter().flat_map(|(_, hole)| hole.rings).collect();
    assert!(rings.iter().flat_map(|ring| &ring.points).any(|point| point.place.lat.abs() < 2e-8));
    assert!(rings.iter().flat_map(|ring| &ring.points).all(|point| point.place.lat != 0.0));
}

#[test]
fn overlapping_airports_share_one_surface() {
    let work = Work::new();
    let field = Field::new("XAAA", 10.125, 12.06);
    let (inside, astride) = (field.neighbour("XHEL", [-5.0, 90.0]), field.neighbour("XRIM", [300.0, -40.0]));
    let airports = [field.usual(), inside.rows(&[inside.helipad()]), astride.rows(&[astride.helipad()])];
    assert_watertight(&work, field, &airports);
    assert_near(work.model(inside).area("pa_heli"), 400.0, 0.1);
    assert_near(work.model(field).area("pc_tiedown") + work.model(inside).area("pc_tiedown"), 20_000.0 - 400.0, 1.0);
}

#[test]
fn overlapping_airports_come_out_the_same_in_any_order() {
    let work = Work::new();
    let heliport = |at| FIELD.neighbour("XHEL", at).rows(&[FIELD.neighbour("XHEL", at).helipad()]);
    let airports = [FIELD.usual(), heliport([0.0, 90.0])];
    work.genapts(&airports, "--work=together").succeeds();
    work.genapts(&airports, "--airport=XAAA").succeeds();
    assert_eq!(work.ids("work"), ["XAAA"]);
    assert_near(work.model(FIELD).area("pc_tiedown"), 20_000.0, 1.0);
    work.genapts(&airports, "--airport=XHEL").succeeds();
    work.assert_same("work", "together");

    // When the heliport moves away, the apron closes again.
    let airports = [FIELD.usual(), heliport([0.0, 900.0])];
    work.genapts(&airports, "--work=apart").succeeds();
    work.genapts(&airports, "--airport=XHEL").succeeds();
    work.assert_same("work", "apart");
}
