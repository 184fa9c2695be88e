//! `srtmchop`, `dtedchop`, `demchop` and `fillvoids`.

use crate::gdalchop::fixtures::{CORNER, Place, Samples, VOID, gzipped, jagged, zipped};
use crate::support::{Scratch, shared};

fn exact(place: Place) -> f32 {
    jagged(place).into()
}

#[test]
fn dtedchop_reads_negative_heights_however_packed() {
    let scratch = Scratch::new();
    scratch.raster("dem", [36_000, 198_000], 30, [121, 121], "", exact);
    // At this latitude the columns are twice as far apart as the rows.
    scratch.line("gdal_translate -of DTED -ot Int16 -outsize 61 121 dem.vrt n55.dt0").succeeds();
    let tile = scratch.read("n55.dt0");
    scratch.write("n55.dt0.gz", gzipped(&tile));
    scratch.write("n55.zip", zipped(&[("n55.dt0", &tile)]));
    for name in ["n55.dt0", "n55.dt0.gz", "n55.zip"] {
        scratch.line(&format!("dtedchop 30 {name} from-{name}")).succeeds();
        scratch.assert_grids(&format!("from-{name}"), 32, jagged);
    }
    scratch.line("dtedchop 3 n55.dt0 none").fails(1, &["n55.dt0", "resolution is 30, not 3"]);
    scratch.line("dtedchop 3 absent.dt1 none").fails(1, &["absent.dt1"]);
    scratch.line("dtedchop 2 n55.dt0 none").fails(2, &["2"]);
    assert!(scratch.tree("none").is_empty());
}

#[test]
fn dtedchop_and_gdalchop_agree_on_a_real_tile_but_for_open_sea() {
    let Some(tile) = shared("data/dem/n00_e006_3arc_v2.dt1") else { return };
    let scratch = Scratch::new();
    scratch.run("dtedchop", &["3", &tile, "dted"]).succeeds();
    scratch.run("gdalchop", &["gdal", &tile]).succeeds();
    let mut land = scratch.grids("gdal");
    land.retain(|_, grid| grid.heights.iter().any(|&height| height != 0));
    assert!(land.len() > 5 && scratch.grids("dted") == land);
}

#[test]
fn srtmchop_places_a_bare_tile_by_its_name_and_takes_its_border_from_the_next() {
    let scratch = Scratch::new();
    // An island on the line between two tiles, at longitude 15. The western one runs from 10 to 15 both ways.
    let is_land = |[x, y]: Place| (x - 54_000).abs() < 400 && (36_100..36_400).contains(&y);
    for (name, west) in [("srtm_39_10", 36_000), ("srtm_40_10", 54_000)] {
        scratch.raster("dem", [west, 36_000], 150, [120, 120], "", |at| if is_land(at) { exact(at) } else { -32768.0 });
        let bare = "-ot Int16 -co PROFILE=BASELINE --config GDAL_PAM_ENABLED NO";
        scratch.line(&format!("gdal_translate {bare} dem.vrt {name}.tif")).succeeds();
    }
    scratch.line("srtmchop srtm_39_10.tif dem").succeeds();
    let grids = scratch.grids("dem");
    assert_eq!(
        grids[&[53_550, 36_000]],
        Samples::of([53_550, 36_000], 150, [4, 4], |at| if is_land(at) { jagged(at) } else { 0 })
    );
    assert!(!grids.contains_key(&[36_000, 36_000]) && !grids.contains_key(&[54_000, 36_000]));
    scratch.line("gdal_translate dem.vrt srtm_10_10.tif").succeeds();
    scratch.line("srtmchop srtm_10_10.tif none").fails(1, &["srtm_10_10.tif", "where its name says"]);
    scratch.line("srtmchop dem.vrt none").fails(1, &["dem.vrt", "column and row"]);
}

/// A USGS DEM in feet, with 4 by 4 samples over the bucket at [`CORNER`].
fn usgs_dem(feet: impl Fn(Place) -> i32) -> String {
    let reals = |values: &[f64]| values.iter().map(|value| format!("{value:24.6}")).collect::<String>();
    let [west, south, east, north] = [36_000.0, 43_200.0, 36_450.0, 43_650.0];
    let corners = reals(&[west, south, west, north, east, north, east, south, 0.0, 9000.0, 0.0]);
    // Level, pattern, system and zone; no projection; then arc-seconds, feet and four sides.
    let header =
        format!("{:144}     1     1     0     0{}     3     1     4{corners}     0", "TEST", reals(&[0.0; 15]));
    let mut text =
        format!("{:1024}", format!("{header}{:12.1}{:12.1}{:12.1}     1     4{:26} 3", 150.0, 150.0, 1.0, ""));
    for column in 0..4 {
        let x = CORNER[0] + 150 * column;
        let heights: String = (0..4).map(|row| format!("{:6}", feet([x, CORNER[1] + 150 * row]))).collect();
        let start = reals(&[x.into(), south, 0.0, 0.0, 9000.0]);
        text += &format!("{:1024}", format!("     1{:6}     4     1{start}{heights}", column + 1));
    }
    text
}

#[test]
fn demchop_reads_the_text_format_in_feet() {
    let scratch = Scratch::new();
    let metres = |[x, y]: Place| (x - CORNER[0]) / 150 * 381 + (y - CORNER[1]) / 150 * 762;
    scratch.write("test-e.dem.gz", gzipped(usgs_dem(|at| metres(at) / 381 * 1250).as_bytes()));
    scratch.line("demchop test-e.dem.gz dem").succeeds();
    scratch.assert_grids("dem", 1, |at| metres(at) as i16);
    scratch.line("demchop absent.dem none").fails(1, &["absent.dem"]);
}

#[test]
fn fillvoids_fills_in_place_from_a_grid_of_any_step_and_keeps_the_rest() {
    let scratch = Scratch::new();
    let [grid, fill] = ["dem", "fill"].map(|root| format!("{root}/e010n10/e010n12/3119488.arr.gz"));
    let (is_hole, ramp) = (|[x, y]: Place| x % 100 < 20 && y % 90 < 30, |[x, _]: Place| (x - CORNER[0]) as i16);
    let holed = Samples::of(CORNER, 3, [151, 151], |at| if is_hole(at) { VOID } else { jagged(at) });
    scratch.write(&grid, holed.to_bytes());
    scratch.line(&format!("fillvoids {grid} fill")).fails(1, &["fill: there is no such folder"]);
    scratch.write("fill/other", "");
    assert!(scratch.line(&format!("fillvoids {grid} fill")).succeeds().stderr.contains("no grid for bucket 3119488"));
    scratch.write(&fill, Samples::of(CORNER, 30, [16, 16], ramp).to_bytes());
    let voids = holed.heights.iter().filter(|&&height| height == VOID).count();
    assert!(
        scratch.line(&format!("fillvoids {grid} fill")).succeeds().stderr.contains(&format!("{voids} voids filled"))
    );
    scratch.assert_grids("dem", 1, |at| if is_hole(at) { ramp(at) } else { jagged(at) });
    assert_eq!(scratch.tree("dem").len(), 1);
    scratch.line("fillvoids absent/3119488.arr.gz fill").fails(1, &["absent/3119488.arr.gz", "cannot read"]);
}
