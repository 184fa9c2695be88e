//! Heights, land classes, water and the shape of the tree.

use tg_core::geodesy::Position;
use tg_mesh::btg::Model;

use super::cells::{build, class, height, locate, samples};
use crate::support::assert_near;
use crate::tg_construct::work::{TILE, Work, hills, rectangle};

#[test]
fn a_slope_keeps_its_heights_at_each_level_and_open_sea_ends_the_tree() {
    let slope = |lon: f64, lat: f64| 100.0 + 2400.0 * (lon - 10.0) + 1200.0 * (lat - 12.0);
    let work = Work::new();
    work.ground(TILE, slope);
    work.area("Grassland", &rectangle(TILE));
    let cell = build(&work, "");
    for (place, found) in samples(&cell) {
        assert_near(found, slope(place.lon, place.lat), 0.04);
    }
    for level in 0..=6 {
        assert_near(height(&cell, level, 10.0625, 12.0625), 325.0, 0.1);
        assert_eq!(class(&cell, level, 10.03, 12.09), 26);
    }
    let counts = [0, 1, 2, 3, 4, 5, 6].map(|level| cell.tiles.keys().filter(|id| id.level() == level).count());
    assert_eq!(counts, [1, 1, 4, 4, 4, 4, 16]);
    assert_eq!((class(&cell, 2, 10.7, 12.2), height(&cell, 2, 10.7, 12.2)), (44, 0.0));
}

#[test]
fn coarser_levels_average_heights_and_take_the_commonest_class() {
    let work = Work::with_land(TILE, hills);
    work.area("Vineyard", &rectangle([10.02, 12.02, 10.08, 12.08]));
    // 60 m wide, where a pixel of level 2 has 210 m.
    work.area("Urban", &rectangle([10.05, 12.03, 10.05055, 12.07]));
    let cell = build(&work, "");
    assert_eq!([6, 5, 2, 1].map(|level| class(&cell, level, 10.0503, 12.05)), [1, 1, 15, 15]);

    let (lon, lat, step) = (10.0 + 36.0 / 2048.0, 12.0 + 112.0 / 2048.0, 1.0 / 2048.0);
    let around = [(-step, 0.25), (0.0, 0.5), (step, 0.25)];
    let row = |north: f64| around.map(|(east, weight)| weight * height(&cell, 6, lon + east, lat + north));
    let mean = around.map(|(north, weight)| weight * row(north).iter().sum::<f64>());
    assert_near(height(&cell, 5, lon, lat), mean.iter().sum(), 0.02);
    let top = |level| {
        let tiles = cell.tiles.values().filter(|tile| tile.id.level() == level);
        tiles.flat_map(|tile| tile.heights.values()).copied().fold(0.0, f32::max)
    };
    assert!(top(6) > 740.0 && top(0) < 700.0, "{} {}", top(6), top(0));
}

#[test]
fn a_lake_is_level_and_its_shore_is_in_the_water_raster() {
    let work = Work::with_land(TILE, hills);
    // The western shore halves a pixel of the classes.
    let shore = 10.0 + 300.5 / 8192.0;
    work.area("Lake", &rectangle([shore, 12.035, 10.09, 12.06]));
    let cell = build(&work, "");
    let level = height(&cell, 6, 10.05, 12.05);
    for (depth, lon, lat) in [(6, 10.038, 12.036), (6, 10.089, 12.059), (4, 10.04, 12.038)] {
        assert_near(height(&cell, depth, lon, lat), level, 1e-9);
    }
    let is_water = |lon, lat| {
        let (tile, place) = locate(&cell, 6, lon, lat);
        tile.water.as_ref().unwrap().is_water(place)
    };
    assert_eq!([shore - 2e-5, shore + 2e-5].map(|lon| is_water(lon, 12.05)), [false, true]);
    assert_eq!([12.0348, 12.0352, 12.0598, 12.0602].map(|lat| is_water(10.05, lat)), [false, true, true, false]);
    assert_eq!([shore + 2e-5, shore + 2e-4].map(|lon| class(&cell, 6, lon, 12.05)), [25, 41]);
    assert!(locate(&cell, 6, 10.11, 12.11).0.water.is_none());
}

#[test]
fn a_salt_flat_in_the_mountains_gets_no_class_that_would_sink_it() {
    for (ground, right) in [(3600.0, 30), (1.0, 38)] {
        let work = Work::with_land(TILE, |_, _| ground);
        work.area("Saline", &rectangle([10.02, 12.02, 10.08, 12.08]));
        assert_eq!(class(&build(&work, ""), 6, 10.05, 12.05), right);
    }
}

#[test]
fn the_ground_lies_just_under_an_airport_and_no_road_crosses_it() {
    let work = Work::with_land(TILE, |lon, lat| 600.0 + 8.0 * (lon * 900.0).sin() + 2000.0 * (lat - 12.0));
    let runway = "100 45 1 0 0.25 0 2 0 09 12.06 10.05 0 0 1 0 0 0 27 12.06 10.07 0 0 1 0 0 0";
    work.write("apt.dat", format!("I\n1100\n1 0 0 0 XAAA Field\n{runway}\n19 12.0605 10.06 0 Windsock\n99\n"));
    work.line("genapts --input=apt.dat --work=work --dem-path=Ground").succeeds();
    work.road("Road", 8.0, &[(10.06, 12.04), (10.06, 12.08)]);
    let cell = build(&work, "");

    let model = Model::read(&work.path("out/Terrain/e010n10/e010n12/XAAA.btg.gz")).unwrap();
    let corners = model.surfaces.iter().flat_map(|surface| surface.triangles.as_flattened());
    for Position { place, height: top } in corners.map(|at| Position::from_ecef(model.position(at.vertex).unwrap())) {
        let gaps = [6, 5, 4].map(|level| top - height(&cell, level, place.lon, place.lat));
        assert!(gaps.iter().all(|&gap| gap > 0.3) && gaps[0] < 4.0, "{gaps:?} at {place:?}");
    }
    assert_eq!(class(&cell, 6, 10.055, 12.06), 6);
    let spans = cell.lines.iter().flat_map(|line| line.places.windows(2)).map(|ends| [ends[0].lat, ends[1].lat]);
    assert!(spans.clone().all(|ends| ends.iter().all(|&lat| lat < 12.0597) || ends.iter().all(|&lat| lat > 12.0603)));
    assert!(spans.map(|[from, to]| (to - from).abs()).sum::<f64>() > 0.035);

    let list = || String::from_utf8(work.read("out/Terrain/e010n10/e010n12/3119488.stg")).unwrap();
    assert!(list().starts_with("OBJECT XAAA.btg\nOBJECT_SHARED"), "{}", list());
    // The list of a 2.0 tile keeps its terrain.
    work.construct(TILE, "out/Terrain", "").succeeds();
    let with_tile = list();
    build(&work, "");
    assert!(list() == with_tile && with_tile.starts_with("OBJECT_BASE"));
}
