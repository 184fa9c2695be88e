//! Land cover rasters.

use std::f64::consts::PI;

use tg_core::geodesy::LonLat;

use super::fixtures::{area_types, assert_near, polygons, square_degrees};
use crate::gdalchop::fixtures::zipped;
use crate::support::Scratch;

/// Degrees; about 28 m.
const PIXEL: f64 = 1.0 / 4000.0;

/// The lake lies on the corner of four buckets.
const LAKE: LonLat = LonLat { lon: 10.125, lat: 0.125 };
const LAKE_RADIUS: f64 = 0.015;

/// Writes `<name>.tif`, a square of bytes from 10.1 E, 0.1 N to 10.15 E, 0.15 N. 0 is no data.
pub(crate) fn write_cover(scratch: &Scratch, name: &str, class: impl Fn(LonLat) -> u8) {
    let middle = |at: u32| (f64::from(at) + 0.5) * PIXEL;
    let pixel = |at: u32| class(LonLat::new(10.1 + middle(at % 200), 0.15 - middle(at / 200)));
    let drafts = Scratch::new();
    drafts.write("cover.raw", (0..200 * 200).map(pixel).collect::<Vec<_>>());
    drafts.write(
        "cover.vrt",
        format!(
            r#"<VRTDataset rasterXSize="200" rasterYSize="200"><SRS>EPSG:4326</SRS>
            <GeoTransform>10.1, {PIXEL}, 0, 0.15, 0, -{PIXEL}</GeoTransform>
            <VRTRasterBand dataType="Byte" band="1" subClass="VRTRawRasterBand"><NoDataValue>0</NoDataValue>
            <SourceFilename relativeToVRT="1">cover.raw</SourceFilename></VRTRasterBand></VRTDataset>"#
        ),
    );
    drafts.line("gdal_translate -q cover.vrt cover.tif").succeeds();
    scratch.write(format!("{name}.tif"), drafts.read("cover.tif"));
}

/// A round patch of one class in another.
pub(crate) fn lake_in(water: u8, land: u8) -> impl Fn(LonLat) -> u8 {
    move |place| if (place.lon - LAKE.lon).hypot(place.lat - LAKE.lat) < LAKE_RADIUS { water } else { land }
}

#[test]
fn a_round_lake_stays_round_and_keeps_its_area_in_any_projection() {
    let scratch = Scratch::new();
    write_cover(&scratch, "degrees", lake_in(80, 10));
    scratch.line("gdalwarp -q -t_srs EPSG:32632 -tr 28 28 degrees.tif utm.tif").succeeds();
    scratch.line("gdalwarp -q -t_srs EPSG:3035 -tr 28 28 degrees.tif oblique.tif").succeeds();
    for name in ["degrees", "utm", "oblique"] {
        let said = scratch.line(&format!("ogr-decode --rules worldcover {name} {name}.tif")).succeeds().stderr;
        assert!(!said.contains("warning"), "{said}");
        let [lake, forest] = ["Lake", "MixedForest"].map(|folder| format!("{name}/{folder}"));
        assert_near(square_degrees(&scratch, &lake), PI * LAKE_RADIUS * LAKE_RADIUS, 0.005);
        assert_near(square_degrees(&scratch, &lake) + square_degrees(&scratch, &forest), 0.05 * 0.05, 0.005);
        let quarters = polygons(&scratch, &lake);
        assert_eq!(quarters.len(), 4);
        for quarter in quarters {
            let points = quarter.rings[0].points.iter().map(|point| point.place);
            let radii = Vec::from_iter(points.map(|at| (at.lon - LAKE.lon).hypot(at.lat - LAKE.lat)));
            // The pixels of a quarter have some 70 corners.
            assert!((5..20).contains(&radii.len()), "{name}: {radii:?}");
            assert!(radii.iter().all(|&radius| radius < 1e-9 || (radius - LAKE_RADIUS).abs() < 1.5 * PIXEL), "{name}");
        }
    }
}

#[test]
fn a_raster_gives_the_same_files_however_it_is_stored_or_divided() {
    let scratch = Scratch::new();
    let speckled = |place: LonLat| match ((place.lon * 811.0).sin() * (place.lat * 613.0).cos() * 3.0) as i8 {
        0 => lake_in(80, 10)(place),
        1.. => 30,
        _ => 50,
    };
    write_cover(&scratch, "whole", speckled);
    scratch.line("ogr-decode --rules worldcover --threads 1 right whole.tif").succeeds();
    std::fs::create_dir(scratch.path("parts")).unwrap();
    for line in [
        "gdal_translate -q -srcwin 0 0 77 200 whole.tif parts/west.tif",
        "gdal_translate -q -srcwin 77 0 123 200 whole.tif parts/east.TIF",
        "gdalbuildvrt -q mosaic.vrt parts/west.tif parts/east.TIF",
        "gdal_translate -q -ot Float32 -co TILED=YES -co COMPRESS=DEFLATE whole.tif floats.tif",
        "gdal_translate -q -of HFA whole.tif erdas.img",
    ] {
        scratch.line(line).succeeds();
    }
    scratch.write("parts/._west.tif", "what a Mac adds");
    let [west, east] = ["parts/west.tif", "parts/east.TIF"].map(|name| scratch.read(name));
    scratch.write("parts.zip", zipped(&[("a/west.tif", &west), ("a/east.tif", &east), ("read me.txt", b"")]));
    for source in ["parts", "parts.zip", "mosaic.vrt", "floats.tif", "erdas.img"] {
        scratch.line(&format!("ogr-decode --rules worldcover --threads 3 from-{source} {source}")).succeeds();
        scratch.assert_same(&format!("from-{source}"), "right");
    }
}

#[test]
fn each_table_reads_its_legend_and_single_pixels_vanish() {
    let scratch = Scratch::new();
    scratch
        .write("own.toml", "[[rule]]\nmatch = { class = 7 }\narea-type = 'Sand'\n[[rule]]\nmatch = { class = '!7' }\n");
    for (table, [inner, outer, speck], right) in [
        ("nlcd", [42, 82, 24], &["Default", "DryCrop", "EvergreenForest"][..]),
        ("corine", [1, 44, 15], &["Default", "Urban"]),
        ("own.toml", [200, 3, 7], &["Default"]),
        ("own.toml", [7, 3, 200], &["Default", "Sand"]),
    ] {
        let is_speck = |place: LonLat| (place.lon - 10.1051).hypot(place.lat - 0.1051) < PIXEL / 2.0;
        write_cover(&scratch, "cover", |place| if is_speck(place) { speck } else { lake_in(inner, outer)(place) });
        let said = scratch.line(&format!("ogr-decode --rules {table} {inner} cover.tif")).succeeds().stderr;
        let mut found = area_types(&scratch, &inner.to_string());
        found.retain(|area_type| area_type != "Ocean");
        found.dedup();
        assert!(found == right && !said.contains("warning"), "{table}: {found:?} {said}");
    }
}

#[test]
fn a_wrong_table_or_raster_is_named() {
    let scratch = Scratch::new();
    write_cover(&scratch, "nlcd", lake_in(42, 90));
    let said = scratch.line("ogr-decode --rules worldcover some nlcd.tif").succeeds().stderr;
    // The lake is 28.3% of the square.
    assert!(said.contains("named like NLCD") && said.contains("no rule takes its values: 42 (28.3%)"), "{said}");

    scratch.line("gdal_translate -q -ot Float32 -scale 0 2 0.5 2.5 nlcd.tif heights.tif").succeeds();
    scratch.line("gdal_translate -q -b 1 -b 1 -b 1 nlcd.tif photo.tif").succeeds();
    scratch.write("short.tif", &scratch.read("nlcd.tif")[..20_000]);
    for (words, cause) in [
        ("work nlcd.tif", "nlcd.tif: a raster needs a table of rules"),
        ("--rules nlcd work heights.tif", "heights.tif: is no raster of classes: it holds the value 90.5"),
        ("--rules nlcd work photo.tif", "photo.tif: is no raster of classes: it has 3 bands"),
        ("--rules nlcd --continue-on-errors work short.tif", "short.tif: is cut short or damaged"),
    ] {
        scratch.line(&format!("ogr-decode {words}")).fails(1, &[cause]);
        assert!(polygons(&scratch, "work").is_empty());
    }
}
