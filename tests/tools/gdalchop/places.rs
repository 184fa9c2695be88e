//! Where samples land: steps, longitude 180, the poles and projections.

use super::exact;
use super::fixtures::{CORNER, Place, Samples, VOID, jagged};
use crate::support::{Run, Scratch, shared};

#[test]
fn steps_divide_the_bucket() {
    let scratch = Scratch::new();
    for (pixel, step) in [(4, 3), (7, 6), (30, 30), (60, 50)] {
        scratch.raster("dem", CORNER, pixel, [450 / pixel + 2; 2], "", |_| 9.0);
        scratch.line(&format!("gdalchop {pixel} dem.vrt -- 3119488")).succeeds();
        assert_eq!(scratch.grids(&pixel.to_string())[&CORNER], Samples::of(CORNER, step, [450 / step + 1; 2], |_| 9));
    }
}

#[test]
fn a_raster_whose_edges_are_the_buckets_borders_leaves_no_void() {
    let scratch = Scratch::new();
    scratch.raster("dem", [CORNER[0] + 3, CORNER[1] + 3], 6, [75, 75], "", exact);
    scratch.line("gdalchop dem dem.vrt").succeeds();
    // A sample on a corner of four pixels takes the south-eastern one, if that exists.
    scratch.assert_grids("dem", 1, |[x, y]| jagged([(x + 3).min(CORNER[0] + 447), (y - 3).max(CORNER[1] + 3)]));
}

#[test]
fn longitudes_past_180_wrap() {
    let scratch = Scratch::new();
    for (west, corners) in [(647_550, [-648_000, 647_550]), (-648_450, [-648_000, 647_550]), (1_295_550, [-450, 0])] {
        scratch.raster("dem", [west, -450], 3, [301, 151], "", exact);
        let folder = format!("from{west}");
        scratch.line(&format!("gdalchop {folder} dem.vrt")).succeeds();
        scratch.assert_grids(&folder, 2, jagged);
        assert!(scratch.grids(&folder).into_keys().eq(corners.map(|x| [x, -450])));
    }
}

#[test]
fn buckets_at_the_poles_are_filled_to_the_last_row() {
    let scratch = Scratch::new();
    for south in [323_550, -324_000] {
        scratch.raster("dem", [0, south], 30, [1441, 16], "", exact);
        scratch.line("gdalchop dem dem.vrt").succeeds();
    }
    scratch.assert_grids("dem", 2, jagged);
}

/// Expects scattered samples to hold what GDAL's own program finds there. Counts the heights.
fn assert_like_gdal(scratch: &Scratch, folder: &str, rasters: &[&str]) -> usize {
    let grids = scratch.grids(folder);
    let every = (grids.values().map(|grid| grid.heights.len()).sum::<usize>() / 4000) | 1;
    let samples: Vec<(Place, i16)> = grids.values().flat_map(Samples::iter).step_by(every).collect();
    let line = |&([x, y], _): &(Place, i16)| format!("{} {}\n", f64::from(x) / 3600.0, f64::from(y) / 3600.0);
    scratch.write("places.txt", samples.iter().map(line).collect::<String>());
    let mut right = vec![VOID; samples.len()];
    for raster in rasters {
        let places = std::fs::File::open(scratch.path("places.txt")).unwrap();
        let run = Run::of(scratch.command("gdallocationinfo").args(["-wgs84", "-valonly", raster]).stdin(places));
        assert_eq!(run.stdout.lines().count(), samples.len(), "{}", run.stderr);
        for (height, value) in right.iter_mut().zip(run.stdout.lines()) {
            *height =
                value.parse().ok().filter(|&value: &f64| value > -9000.0).map_or(*height, |value| value.round() as i16);
        }
    }
    let heights = right.iter().filter(|&&height| height != VOID).count();
    let unlike = samples.iter().zip(&right).filter(|((_, found), right)| found != *right).count();
    assert!(unlike * 100 <= heights, "{unlike} of {heights} samples differ");
    heights
}

#[test]
fn projected_rasters_land_where_gdal_puts_them() {
    let scratch = Scratch::new();
    scratch.raster("dem", CORNER, 3, [120, 120], "", exact);
    for (name, system, corners) in [
        ("utm", "EPSG:32632", "600000 1340000 610800 1329200"),
        ("across180", "EPSG:32760", "814000 8140000 824800 8129200"),
        ("pole", "EPSG:3031", "-18000 18000 18000 -18000"),
        ("feet", "EPSG:2263", "980000 220000 1016000 184000"),
        ("tokyo", "EPSG:4301", "139.7 35.7 139.8 35.6"),
        ("upside-down", "EPSG:4326", "10.0104 12.0104 10.1104 12.1104"),
    ] {
        scratch.line(&format!("gdal_translate -a_srs {system} -a_ullr {corners} dem.vrt {name}.tif")).succeeds();
        scratch.line(&format!("gdalchop {name} {name}.tif")).succeeds();
        assert!(assert_like_gdal(&scratch, name, &[&format!("{name}.tif")]) > 100, "{name}");
    }
    let wests: Vec<_> = scratch.grids("across180").into_keys().map(|[west, _]| west).collect();
    assert_eq!((wests[0], wests[wests.len() - 1]), (-648_000, 647_550));
    assert_eq!(scratch.grids("pole").keys().filter(|[_, south]| *south == -324_000).count(), 30);
}

#[test]
fn real_rasters_land_where_gdal_puts_them() {
    let Some(folder) = shared("data/dem") else { return };
    let scratch = Scratch::new();
    for (names, grids) in
        [("exploradores_aster_utm18s.tif", 6), ("n00_e006_3arc_v2.dt1", 64), ("cop30_left.tif cop90_right.tif", 4)]
    {
        let paths: Vec<String> = names.split(' ').map(|name| format!("{folder}/{name}")).collect();
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        scratch.run("gdalchop", &[&[names], &paths[..]].concat()).succeeds();
        assert_eq!(scratch.grids(names).len(), grids);
        assert!(assert_like_gdal(&scratch, names, &paths) > 100, "{names}");
    }
}
