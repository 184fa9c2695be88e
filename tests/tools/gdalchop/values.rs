//! What the numbers in a raster mean: units, masks, colours and archives.

use super::fixtures::{CORNER, Place, VOID, jagged, zipped};
use super::{BUCKET, EAST_CORNER, exact};
use crate::support::Scratch;

/// Expects one grid of this height, and gives what was said.
#[track_caller]
fn assert_level(scratch: &Scratch, raster: &str, height: i16) -> String {
    let said = scratch.line(&format!("gdalchop from-{raster} {raster}")).succeeds().stderr;
    scratch.assert_grids(&format!("from-{raster}"), 1, |_| height);
    said
}

#[test]
fn a_unit_is_converted_in_any_spelling_or_refused() {
    let scratch = Scratch::new();
    let units = [
        ("mm", 5),
        ("Centimeters", 53),
        ("Clarke's foot", 1609),
        ("US_survey_feet", 1609),
        ("Meters above sea level", 5280),
        ("feet NAVD88", 1609),
        ("mètres", 5280),
    ];
    for (unit, metres) in units {
        scratch.raster(&metres.to_string(), CORNER, 3, BUCKET, &format!("<UnitType>{unit}</UnitType>"), |_| 5280.0);
        assert!(!assert_level(&scratch, &format!("{metres}.vrt"), metres).contains("warning"));
    }
    let depths = r#"<Metadata><MDI key="units">fathoms</MDI><MDI key="positive">down</MDI></Metadata>"#;
    scratch.raster("depths", CORNER, 3, BUCKET, depths, |_| 100.0);
    assert_level(&scratch, "depths.vrt", -183);
    scratch.raster("plain", CORNER, 3, BUCKET, "", |_| 5280.0);
    scratch.line("gdal_translate -of AAIGrid plain.vrt arc.asc").succeeds();
    scratch.write("arc.prj", "Projection GEOGRAPHIC\r\nDatum WGS84\r\nZunits FEET\r\nUnits DD\r\nParameters\r\n");
    assert_level(&scratch, "arc.asc", 1609);
    scratch.raster("odd", CORNER, 3, BUCKET, "<UnitType>degC</UnitType>", |_| 20.0);
    scratch.line("gdalchop odd odd.vrt").fails(1, &["odd.vrt", "degC", "no known unit"]);
    assert!(scratch.tree("odd").is_empty());
}

#[test]
fn feet_are_found_behind_any_mosaic_and_after_gdalwarp() {
    let scratch = Scratch::new();
    scratch.raster("plain", CORNER, 3, BUCKET, "", |_| 5280.0);
    scratch.raster("band", CORNER, 3, BUCKET, "<UnitType>ft</UnitType>", |_| 5280.0);
    for line in [
        "gdal_translate -a_srs EPSG:4326+6360 plain.vrt system.tif",
        "gdalbuildvrt system.vrt system.tif",
        "gdalbuildvrt inner.vrt band.vrt",
        "gdalbuildvrt outer.vrt inner.vrt",
        "gdalbuildvrt mixed.vrt band.vrt plain.vrt",
        "gdalwarp -novshift -t_srs EPSG:4326 system.tif warped.tif",
        "gdalwarp -of VRT -t_srs EPSG:4326 system.tif converted.vrt",
        "gdalwarp -t_srs EPSG:4326+5703 system.tif metres.tif",
        "gdalwarp -t_srs EPSG:4326 system.tif mislabelled.tif",
        "gdal_translate -a_srs EPSG:2263 -a_ullr 980000 220000 1016000 184000 plain.vrt state.tif",
    ] {
        scratch.line(line).succeeds();
    }
    for raster in ["system.vrt", "outer.vrt", "converted.vrt", "metres.tif"] {
        assert!(!assert_level(&scratch, raster, 1609).contains("warning"));
    }
    assert_level(&scratch, "warped.tif", 1609);
    assert!(scratch.line("gdalchop guess mislabelled.tif").succeeds().stderr.contains("gdal_edit.py -units"));
    scratch.line("gdalchop mixed mixed.vrt").fails(1, &["differ in unit", "band.vrt", "plain.vrt"]);
    assert!(scratch.line("gdalchop state state.tif").succeeds().stderr.contains("taken as metres"));
}

#[test]
fn every_kind_of_mask_makes_voids() {
    let scratch = Scratch::new();
    let is_hidden = |[x, y]: Place| (x + y) % 7 == 0;
    scratch.raster("holed", CORNER, 3, BUCKET, "<NoDataValue>7777</NoDataValue>", |at| {
        if is_hidden(at) { 7777.0 } else { exact(at) }
    });
    scratch.line("gdalwarp -dstalpha -dstnodata none holed.vrt alpha.tif").succeeds();
    scratch.raster("shown", CORNER, 3, BUCKET, "", |at| if is_hidden(at) { 0.0 } else { 255.0 });
    let mask = r#"<MaskBand><VRTRasterBand dataType="Byte"><SimpleSource>
        <SourceFilename relativeToVRT="1">shown.vrt</SourceFilename></SimpleSource></VRTRasterBand></MaskBand>"#;
    scratch.raster("own", CORNER, 3, BUCKET, mask, exact);
    for raster in ["alpha.tif", "own.vrt"] {
        scratch.line(&format!("gdalchop from-{raster} {raster}")).succeeds();
        scratch.assert_grids(&format!("from-{raster}"), 1, |at| if is_hidden(at) { VOID } else { jagged(at) });
    }
}

#[test]
fn colours_are_unpacked_if_they_are_heights() {
    let scratch = Scratch::new();
    let ramp = |[x, y]: Place| (x - CORNER[0] + 2 * (y - CORNER[1]) - 40) as i16;
    let picture = |name: &str, level: &dyn Fn(Place) -> i32| {
        for (channel, shift) in [("r", 16), ("g", 8), ("b", 0)] {
            scratch.raster(channel, CORNER, 3, BUCKET, "", |at| (level(at) >> shift & 255) as f32);
        }
        scratch.line("gdalbuildvrt -separate rgb.vrt r.vrt g.vrt b.vrt").succeeds();
        scratch.line(&format!("gdal_translate -ot Byte rgb.vrt {name}.tif")).succeeds();
        scratch.line(&format!("gdalchop {name} {name}.tif"))
    };
    for (name, offset, scale) in [("Terrarium", 32_768, 256), ("Terrain-RGB", 10_000, 10)] {
        assert!(
            picture(name, &|at| (i32::from(ramp(at)) + offset) * scale)
                .succeeds()
                .stderr
                .contains(&format!("{name} code"))
        );
        scratch.assert_grids(name, 1, ramp);
    }
    picture("shading", &|at| (120 + i32::from(ramp(at)) / 100) * 0x01_0101).fails(1, &["shading.tif: is a picture"]);
}

#[test]
fn an_archive_gives_all_its_tiles_but_not_their_masks() {
    let scratch = Scratch::new();
    for (name, corner) in [("west", CORNER), ("east", EAST_CORNER)] {
        scratch.raster(name, corner, 3, BUCKET, "", exact);
        scratch.line(&format!("gdal_translate {name}.vrt {name}.tif")).succeeds();
    }
    scratch.line("gdal_translate -scale 0 1 7 7 west.vrt mask.tif").succeeds();
    let [west, east, mask] = ["west.tif", "east.tif", "mask.tif"].map(|name| scratch.read(name));
    let members =
        [("a_dem.tif", &west[..]), ("a_num.tif", &mask), ("b_dem.tif", &east), ("__MACOSX/._a_dem.tif", b"x")];
    scratch.write("tiles.zip", zipped(&members));
    scratch.line("gdalchop dem tiles.zip").succeeds();
    scratch.assert_grids("dem", 2, jagged);
    scratch.write("cut.zip", zipped(&[("a.tif", &west), ("b.tif", &east[..20])]));
    scratch.line("gdalchop cut cut.zip").fails(1, &["cut.zip: b.tif: cannot open"]);
}

#[test]
fn netcdf_axes_in_degrees_need_no_datum() {
    let scratch = Scratch::new();
    scratch.raster("dem", CORNER, 3, BUCKET, "", exact);
    let xml = String::from_utf8(scratch.read("dem.vrt")).unwrap();
    let axes = r#"<Metadata><MDI key="lon#units">degrees_east</MDI><MDI key="lat#units">degree_N</MDI></Metadata>"#;
    scratch.write("dem.vrt", xml.replace("<SRS>EPSG:4326</SRS>", axes));
    scratch.line("gdalchop dem dem.vrt").succeeds();
    scratch.assert_grids("dem", 1, jagged);
}
