//! The heights and textures of roads.

use std::collections::BTreeMap;

use tg_core::geodesy::EnuFrame;

use super::work::{TILE, TWO_TILES, Work, rectangle};
use crate::support::assert_near;

#[test]
fn roads_and_streams_on_a_steep_hillside_are_level_sideways_also_at_tile_borders() {
    // Rises by half a metre for each metre to the north.
    let hillside = |_lon: f64, lat: f64| 100.0 + (lat - 12.0) * 55_311.0;
    let work = Work::with_land(TWO_TILES, hillside);
    work.road("Road", 12.0, &[(10.1, 12.05), (10.12, 12.05), (10.15, 12.05)]);
    work.road("Stream", 30.0, &[(10.1, 12.07), (10.15, 12.07)]);
    work.area("Town", &[(10.11, 12.04), (10.13, 12.04), (10.123, 12.08)]);
    let scenery = work.build(TWO_TILES, "");
    for (material, lat) in [("Road", 12.05), ("Stream", 12.07)] {
        for [a, b, c] in scenery.triangles(material) {
            let normal = (b.point - a.point).cross(c.point - a.point).unit();
            let tilt = normal.dot(EnuFrame::new(a.position.place).direction(0.0, 1.0, 0.0));
            assert!(tilt.abs() < 0.06, "{material} tilts by {tilt} at {:?}", a.position);
            // A strip's end leans to one bank, whichever the diagonal of its last quadrilateral leads to.
            let is_end = (a.position.place.lon - 10.125).abs() > 0.0249;
            assert_near(a.position.height, hillside(0.0, lat), if is_end { 2.5 } else { 1.2 });
        }
    }
}

#[test]
fn a_road_that_grazes_a_high_shore_stays_between_the_ground_and_the_sea() {
    let work = Work::new();
    work.ground(TILE, |_, _| 100.0);
    work.area("Default", &rectangle([10.02, 12.02, 10.1, 12.06]));
    work.area("Town", &[(10.05299, 12.059), (10.05456, 12.059), (10.05456, 12.059_946), (10.05299, 12.05999)]);
    work.road("Road", 6.0, &[(10.05183, 12.05987), (10.05355, 12.06002)]);
    let (low, high) = work.build(TILE, "").heights("Road");
    assert!(low > -0.003 && high < 100.003, "{low} {high}");
}

#[test]
fn the_texture_of_a_winding_road_has_one_value_at_each_vertex() {
    let work = Work::with_land(TILE, |_, _| 100.0);
    let places = (0..40).map(f64::from).map(|step| (10.02 + step * 0.00047, 12.05 + 0.0004 * step.sin()));
    work.road("Road", 10.0, &Vec::from_iter(places));
    let (scenery, mut known) = (work.build(TILE, ""), BTreeMap::new());
    for corner in scenery.triangles("Road").flatten() {
        let v = f64::from(corner.tex_coord[1]);
        assert_near(*known.entry([corner.point.y, corner.point.z].map(f64::to_bits)).or_insert(v), v, 1e-4);
    }
    // 39 segments of 51 m to the east and 30 m (rms) aside, in units of 20 m.
    assert_near(known.into_values().fold(0.0, f64::min), -115.0, 1.5);
}
