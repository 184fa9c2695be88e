//! `gdalchop`: stitching, values and faults.

pub(crate) mod fixtures;
mod places;
mod values;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use fixtures::{CORNER, Place, VOID, gzipped, hgt, jagged, zipped};

use crate::support::{Scratch, shared};

const EAST_CORNER: Place = [CORNER[0] + 450, CORNER[1]];
const BUCKET: [i32; 2] = [151, 151];

fn exact(place: Place) -> f32 {
    jagged(place).into()
}

#[test]
fn a_later_raster_covers_an_earlier_one_where_it_has_data() {
    let scratch = Scratch::new();
    scratch.raster("base", CORNER, 3, [301, 151], "", exact);
    let is_hole = |[x, _]: Place| x == 36_450;
    let patch = |place| if is_hole(place) { -1.0 } else { 2000.0 };
    scratch.raster("patch", [36_300, 43_230], 3, [101, 11], "<NoDataValue>-1</NoDataValue>", patch);
    let is_patched =
        |[x, y]: Place| (36_300..=36_600).contains(&x) && (43_230..=43_260).contains(&y) && !is_hole([x, y]);
    scratch.line("gdalchop -j1 one base.vrt patch.vrt").succeeds();
    scratch.assert_grids("one", 2, |place| if is_patched(place) { 2000 } else { jagged(place) });
    assert_eq!(scratch.grids("one")[&CORNER].steps, [3, 3]);
    scratch.line("gdalchop -j3 three base.vrt patch.vrt").succeeds();
    scratch.assert_same("three", "one");
}

#[test]
fn files_chopped_one_by_one_give_the_grids_of_one_run() {
    let scratch = Scratch::new();
    // As in Copernicus tiles, the west file lacks its east border. The other two meet inside a bucket.
    scratch.raster("a", CORNER, 3, [150, 151], "", exact);
    scratch.raster("b", EAST_CORNER, 3, [70, 151], "", exact);
    scratch.raster("c", [EAST_CORNER[0] + 210, CORNER[1]], 3, [81, 151], "", exact);
    scratch.line("gdalchop together a.vrt b.vrt c.vrt").succeeds();
    scratch.assert_grids("together", 2, jagged);
    for order in ["abc", "cba"] {
        for name in order.chars() {
            scratch.line(&format!("gdalchop {order} {name}.vrt")).succeeds();
        }
        scratch.assert_same(order, "together");
    }
}

#[test]
fn a_coarse_patch_leaves_the_rest_of_a_fine_grid_as_it_was() {
    let scratch = Scratch::new();
    scratch.raster("fine", CORNER, 1, [451, 451], "", exact);
    let ramp = |[x, y]: Place| (2000 + x - CORNER[0] + y - CORNER[1]) as i16;
    scratch.raster("patch", [36_090, 43_290], 3, [31, 31], "", |place| ramp(place).into());
    scratch.line("gdalchop dem fine.vrt").succeeds();
    scratch.line("gdalchop dem patch.vrt").succeeds();
    let grid = &scratch.grids("dem")[&CORNER];
    assert_eq!(grid.steps, [1, 1]);
    for (place, height) in grid.iter() {
        match (place[0] - 36_135).abs().max((place[1] - 43_335).abs()) {
            ..=45 => assert_eq!(height, ramp(place), "at {place:?}"),
            46 => assert!((700..2400).contains(&height), "{height} at {place:?}"),
            _ => assert_eq!(height, jagged(place), "at {place:?}"),
        }
    }
    scratch.raster("whole", CORNER, 3, BUCKET, "", exact);
    scratch.line("gdalchop dem whole.vrt").succeeds();
    assert_eq!(scratch.grids("dem")[&CORNER].steps, [3, 3]);
}

#[test]
fn a_path_that_is_not_utf_8_is_refused_for_that_reason() {
    let scratch = Scratch::new();
    scratch.raster("dem", CORNER, 3, BUCKET, "", exact);
    let name = OsStr::from_bytes(b"h\xF6he.vrt");
    scratch.write(name, scratch.read("dem.vrt"));
    scratch.run("gdalchop", &[OsStr::new("out"), name]).fails(1, &["he.vrt", "not UTF-8"]);
}

#[test]
fn processes_that_share_a_bucket_lose_nothing() {
    let scratch = Scratch::new();
    for part in 0..3 {
        scratch.raster(&part.to_string(), [CORNER[0] + 150 * part, CORNER[1]], 3, [51, 151], "", exact);
    }
    std::thread::scope(|scope| {
        for line in (0..3).map(|part| format!("gdalchop dem {part}.vrt")) {
            let scratch = &scratch;
            scope.spawn(move || scratch.line(&line).succeeds());
        }
    });
    scratch.assert_grids("dem", 1, jagged);
}

#[test]
fn tiles_share_their_borders_and_the_later_one_wins() {
    let scratch = Scratch::new();
    scratch.write("S01W001.hgt", hgt([-1, -1], |_| 1));
    scratch.write("S01E000.hgt.gz", gzipped(&hgt([0, -1], |place| 400 + jagged(place))));
    scratch.write("north.zip", zipped(&[("A/N00W001.hgt", &hgt([-1, 0], jagged))]));
    scratch.line("gdalchop dem S01W001.hgt S01E000.hgt.gz north.zip").succeeds();
    scratch.assert_grids("dem", 3 * 64, |place| match place {
        [x, y] if x <= 0 && y >= 0 => jagged(place),
        [x, _] if x >= 0 => 400 + jagged(place),
        _ => 1,
    });
}

#[test]
fn values_become_whole_metres_or_voids() {
    let values =
        [2.5, -2.5, 3.5, 0.49, -430.4, f32::NAN, f32::INFINITY, -3.4e38, -32767.0, -9999.0, 32767.0, 1e6, 77.0];
    let plain = [3, -3, 4, 0, -430, VOID, VOID, VOID, VOID, VOID, VOID, VOID, VOID];
    let scaled = [101, 100, 101, 100, 14, VOID, VOID, VOID, VOID, VOID, VOID, VOID, VOID];
    let feet = [1, -1, 1, 0, -131, VOID, VOID, VOID, VOID, VOID, VOID, VOID, VOID];
    let scratch = Scratch::new();
    let at = |[x, _]: Place| (x / 3) as usize % values.len();
    let bands = [("", plain), ("<Scale>0.2</Scale><Offset>100</Offset>", scaled), ("<UnitType>ft</UnitType>", feet)];
    for (index, (band, heights)) in bands.into_iter().enumerate() {
        scratch.raster("dem", CORNER, 3, BUCKET, &format!("<NoDataValue>77</NoDataValue>{band}"), |place| {
            values[at(place)]
        });
        scratch.line(&format!("gdalchop {index} dem.vrt")).succeeds();
        scratch.assert_grids(&index.to_string(), 1, |place| heights[at(place)]);
    }
}

#[test]
fn masks_and_archives_are_understood() {
    let scratch = Scratch::new();
    scratch.raster("dem", CORNER, 3, BUCKET, "<NoDataValue>5</NoDataValue>", exact);
    scratch.line("gdal_translate -ot Int16 dem.vrt dem.tif").succeeds();
    scratch.line("gdal_translate -mask mask,1 -a_nodata none dem.tif masked.tif").succeeds();
    let tiff = scratch.read("dem.tif");
    scratch.write("My Höhen/DEM.ZIP", zipped(&[("readme.txt", b"heights"), ("in/dem.tif", &tiff)]));
    scratch.write("dem.tif.gz", gzipped(&tiff));
    for (index, name) in ["masked.tif", "My Höhen/DEM.ZIP", "dem.tif.gz"].into_iter().enumerate() {
        scratch.run("gdalchop", &[&index.to_string(), name]).succeeds();
        scratch.assert_grids(&index.to_string(), 1, |place| if jagged(place) == 5 { VOID } else { jagged(place) });
    }
    scratch.write("two.zip", zipped(&[("a.tif", &tiff), ("b.tif", &tiff)]));
    scratch.line("gdalchop two two.zip").fails(1, &["two.zip", "several rasters", "a.tif"]);
}

#[test]
fn only_the_listed_buckets_are_written() {
    let scratch = Scratch::new();
    scratch.raster("dem", CORNER, 3, [301, 151], "", exact);
    let run = scratch.line("gdalchop dem dem.vrt -- 3119489 3119493 3119489").succeeds();
    assert!(run.stderr.contains("no source has heights inside bucket 3119493"), "{}", run.stderr);
    scratch.assert_grids("dem", 2, |place| if place[0] <= 36_900 { jagged(place) } else { VOID });
    assert!(scratch.grids("dem").contains_key(&EAST_CORNER));
    scratch.line("gdalchop dem dem.vrt -- 942052").fails(2, &["942052", "no bucket"]);
}

#[test]
fn each_bad_dataset_gets_one_line_and_the_good_one_is_chopped() {
    let scratch = Scratch::new();
    scratch.raster("good", CORNER, 3, BUCKET, "", exact);
    scratch.raster("far", [72_000, 0], 3, [301, 151], "", exact);
    scratch.line("gdal_translate far.vrt whole.tif").succeeds();
    scratch.line("gdal_translate -a_ullr 500000 4000000 501000 3999000 far.vrt metres.tif").succeeds();
    scratch.write("cut.tif", &scratch.read("whole.tif")[..50_000]);
    scratch.write("notes.txt", "not a raster");
    scratch.write("bare.asc", "ncols 2\nnrows 2\nxllcorner 1\nyllcorner 1\ncellsize 0.1\n1 2\n3 4\n");
    let tile = gzipped(&hgt([5, 5], |_| 1));
    scratch.write("N05E005.hgt.gz", [&tile[..200], &tile[400..]].concat());
    let run =
        scratch.line("gdalchop dem absent.tif notes.txt good.vrt cut.tif bare.asc metres.tif N05E005.hgt.gz").fails(
            1,
            &[
                "absent.tif: cannot open",
                "notes.txt: cannot open",
                "cut.tif: is cut short or damaged",
                "bare.asc: has no coordinate system",
                "metres.tif: is not on the earth",
                "N05E005.hgt.gz: the gzip data",
            ],
        );
    assert_eq!(run.stderr.lines().filter(|line| !line.contains("chopping")).count(), 7, "{}", run.stderr);
    scratch.assert_grids("dem", 1, jagged);
}

#[test]
fn a_folder_that_cannot_be_made_fails_the_run() {
    let scratch = Scratch::new();
    scratch.raster("dem", CORNER, 3, BUCKET, "", exact);
    scratch.line("gdalchop dem.raw/out dem.vrt").fails(1, &["dem.raw/out", "cannot write"]);
}

#[test]
fn a_real_tile_gives_the_same_grids_through_gdal_and_without_it() {
    let Some(tile) = shared("data/dem/N00E011.hgt.zip") else { return };
    let scratch = Scratch::new();
    scratch.run("gdal_translate", &[&tile, "dem.tif"]).succeeds();
    scratch.line("gdalchop tiff dem.tif").succeeds();
    scratch.run("gdalchop", &["tile", &tile]).succeeds();
    scratch.run("hgtchop", &["3", &tile, "hgtchop"]).succeeds();
    scratch.assert_same("tile", "tiff");
    scratch.assert_same("hgtchop", "tiff");
}
