//! The heights of plain ground, and the range of all heights.

use tg_core::geodesy::LonLat;
use tg_core::polygon::{self, Polygon, Ring, Texture};

use super::scenery::Scenery;
use super::work::{TILE, TWO_TILES, Work, grown, hills, rectangle, scatter, tiles};
use crate::support::assert_near;

#[test]
fn a_long_edge_follows_the_hills() {
    let work = Work::with_land(TILE, hills);
    work.area("Town", &rectangle([9.99, 11.99, 10.135, 12.0501]));
    let scenery = work.build(TILE, "");
    let sides = scenery
        .triangles("Town")
        .flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]])
        .map(|side| side.map(|corner| corner.position));
    let on_edge: Vec<_> = sides.filter(|side| side.iter().all(|end| (end.place.lat - 12.0501).abs() < 1e-7)).collect();
    assert!(!on_edge.is_empty());
    for [from, to] in on_edge {
        assert_near((from.height + to.height) / 2.0, hills((from.place.lon + to.place.lon) / 2.0, 12.0501), 9.0);
    }
}

#[test]
fn a_cliff_keeps_the_ground_on_each_side_apart() {
    // The step lies between the samples at 10.05 and 10.050833.
    let work = Work::with_land(TILE, |lon, _| if lon < 10.0504 { 100.0 } else { 300.0 });
    work.area("Town", &rectangle([10.0501, 12.05, 10.0503, 12.0503]));
    assert_near(work.build(TILE, "").heights("Town").1, 172.0, 0.1);

    let line =
        Ring { points: [12.01, 12.1].map(|lat| LonLat::new(10.0504, lat).at_height(0.0)).into(), is_hole: false };
    let cliff = Polygon::new("Cliffs".into(), vec![line], Texture::Geographic { centre_lat: 0.0 });
    polygon::write(&tiles(TILE)[0].file(&work.path("work/Ground"), "1.cliffs"), &[cliff]).unwrap();
    assert_near(work.build(TILE, "").heights("Town").1, 100.0, 0.1);
}

#[test]
fn land_without_elevation_is_reported_by_tile_and_open_sea_is_not() {
    let work = Work::new();
    work.ground(TILE, hills);
    work.area("Default", &rectangle(grown(TWO_TILES, -0.01)));
    work.area("Lake", &rectangle([10.3, 12.05, 10.31, 12.06]));
    let said = work.construct([10.0, 12.0, 10.375, 12.125], "out", "").succeeds().stderr;
    let reported: Vec<_> = said.lines().filter(|line| line.contains("no elevation")).collect();
    assert!(matches!(reported[..], [line] if line.contains("3119489")), "{said}");
}

#[test]
fn no_height_leaves_the_range_of_the_data_the_sea_and_the_airports() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (low, rise) = ([100.0, 900.0, -60.0][seed as usize % 3], [0.0, 30.0, 120.0, 400.0][seed as usize % 4]);
        let work = Work::new();
        // Plateaus and floors, so that any overshoot leaves the range.
        work.ground(TWO_TILES, |lon, lat| low + rise * ((hills(lon, lat) - 570.0) / 60.0).clamp(0.0, 1.0));
        scatter(&work, TWO_TILES, seed);
        let coast = 12.02 + 0.02 * random.f64();
        work.area("Default", &rectangle([9.99, coast, 10.26, 12.135]));
        for area_type in ["Road", "Stream", "Road", "Freeway"] {
            // They graze the coast or the border, from a kilometre away to a millimetre.
            let [lon, width] = [10.0 + 0.2 * random.f64(), 1.0 + 20.0 * random.f64()];
            let mut off = || (random.f64() - 0.5) * 0.1_f64.powi(random.i32(2..8));
            work.road(area_type, width, &[0.0, 0.002, 0.01, 0.03].map(|east| (lon + east, coast + off())));
            work.road(area_type, width, &[0.0, 0.002, 0.03, 0.08].map(|north| (10.125 + off(), coast + north)));
        }
        let runway = "100 30 1 0 0.25 0 2 0 09 12.058 10.12 0 0 1 0 0 0 27 12.062 10.133 0 0 1 0 0 0";
        work.write("apt.dat", format!("I\n1100\n1 {} 0 0 XAAA Field\n{runway}\n99\n", (low / 0.3048) as i32));
        work.line("genapts --input=apt.dat --work=work --dem-path=Ground").succeeds();
        work.construct(TWO_TILES, "out", ["", "--ignore-landmass"][seed as usize % 2]).succeeds();

        let (scenery, airport) = (Scenery::read(&work.path("out")), Scenery::read(&work.path("work/AirportObj")));
        let allowed = || airport.corners().map(|corner| corner.position.height).chain([0.0, low, low + rise]);
        let range = allowed().fold(0.0, f64::min) - 0.01..allowed().fold(0.0, f64::max) + 0.01;
        for corner in scenery.corners() {
            assert!(range.contains(&corner.position.height), "seed {seed}: {:?} is not in {range:?}", corner.position);
        }
    }
}
