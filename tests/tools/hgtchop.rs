//! `hgtchop`.

use crate::gdalchop::fixtures::{Place, VOID, fuzz_rounds, gzipped, hgt, jagged, mutated, zipped};
use crate::support::{Scratch, shared};

#[test]
fn every_sample_is_the_files_and_the_grids_are_those_of_gdalchop() {
    let scratch = Scratch::new();
    let terrain = |place: Place| if place[0] < -256_000 && place[1] > -119_400 { VOID } else { jagged(place) };
    scratch.write("S34W072.hgt", hgt([-72, -34], terrain));
    scratch.line("hgtchop 3 S34W072.hgt dem").succeeds();
    scratch.assert_grids("dem", 32, terrain);
    scratch.line("gdalchop other S34W072.hgt").succeeds();
    scratch.assert_same("dem", "other");
}

#[test]
fn a_tile_reads_the_same_however_it_was_downloaded() {
    let scratch = Scratch::new();
    let tile = hgt([10, 42], jagged);
    let (start, end) = tile.split_at(tile.len() / 2);
    let forms = [
        ("n42e010.HGT", tile.clone()),
        ("N42E010.hgt.gz", gzipped(&tile)),
        ("joined/N42E010.hgt.gz", [gzipped(start), gzipped(end)].concat()),
        ("Téléchargements 2/N42E010.SRTMGL3.hgt.zip", zipped(&[("../../N42E010.hgt", &tile)])),
        ("K32.zip", zipped(&[("readme", b""), ("__MACOSX/._N42E010.hgt", b"x"), ("K32/n42e010.hgt", &tile)])),
        ("N42E010.zip", zipped(&[("heights.hgt", &tile)])),
    ];
    for (index, (name, bytes)) in forms.into_iter().enumerate() {
        scratch.write(name, bytes);
        scratch.run("hgtchop", &["3", name, &index.to_string()]).succeeds();
        scratch.assert_same(&index.to_string(), "0");
    }
    scratch.assert_grids("0", 32, jagged);
}

#[test]
fn sea_gets_no_grid_unless_it_replaces_one() {
    let scratch = Scratch::new();
    // The rock is on the corner of four buckets.
    let rock = |place| i16::from(place == [450, 450]);
    scratch.write("N00E000.hgt", hgt([0, 0], rock));
    scratch.line("hgtchop 3 N00E000.hgt dem").succeeds();
    scratch.assert_grids("dem", 4, rock);
    scratch.write("N00E000.hgt", hgt([0, 0], |_| 0));
    scratch.line("hgtchop 3 N00E000.hgt dem").succeeds();
    scratch.assert_grids("dem", 4, |_| 0);
}

#[test]
fn buckets_wider_than_a_tile_fill_up_tile_by_tile() {
    let scratch = Scratch::new();
    for (lon, name) in [(179, "N83E179.hgt"), (178, "N83E178.hgt")] {
        scratch.write(name, hgt([lon, 83], jagged));
        scratch.run("hgtchop", &["3", name, "dem"]).succeeds();
    }
    scratch.assert_grids("dem", 8, jagged);
}

#[test]
fn a_bad_file_is_named_with_the_cause_and_nothing_is_written() {
    let scratch = Scratch::new();
    let tile = hgt([0, 0], |_| 5);
    let (packed, archive) = (gzipped(&tile), zipped(&[("N00E000.hgt", &tile)]));
    for (name, bytes, cause) in [
        ("N00E000.hgt", &tile[..1000], "holds 1000 bytes"),
        ("N01E000.hgt", &[][..], "holds 0 bytes"),
        ("N00E000.hgt.gz", &packed[..packed.len() / 2], "cut short"),
        ("N00E000.zip", &archive[..archive.len() / 2], "cut short"),
        ("N01E000.zip", &zipped(&[("readme", b"")]), "no .hgt file"),
        ("N02E000.hgt.gz", &gzipped(&vec![0; 27_000_000]), "limit"),
        ("heights.hgt", &tile, "south-west corner"),
        ("N90E000.hgt", &tile, "south-west corner"),
    ] {
        scratch.write(name, bytes);
        let run = scratch.run("hgtchop", &["3", name, "dem"]).fails(1, &[name, cause]);
        assert_eq!(run.stderr.lines().count(), 1);
    }
    scratch.write("N00E000.hgt", tile);
    scratch.line("hgtchop 1 N00E000.hgt dem").fails(1, &["N00E000.hgt", "resolution is 3, not 1"]);
    scratch.line("hgtchop 3 N09E009.hgt dem").fails(1, &["N09E009.hgt", "cannot read"]);
    scratch.line("hgtchop 2 N00E000.hgt dem").fails(2, &["1 or 3"]);
    assert!(scratch.tree("dem").is_empty());
}

#[test]
fn a_damaged_archive_gives_the_right_heights_or_an_error() {
    let scratch = Scratch::new();
    let rock = |[x, y]: Place| i16::from((x % 3600, y % 3600) == (30, 30));
    let tile = hgt([0, 0], rock);
    let (forms, mut random) = ([gzipped(&tile), zipped(&[("tile.hgt", &tile)])], fastrand::Rng::with_seed(4));
    for round in 0..fuzz_rounds(60) {
        scratch.write("N00E000.packed", mutated(&forms[round % 2], &mut random));
        let run = scratch.line(&format!("hgtchop 3 N00E000.packed {round}"));
        let is_good = run.status == Some(0);
        assert!(is_good || (run.status == Some(1) && run.stderr.contains("N00E000.packed")), "{run:?}");
        scratch.assert_grids(&round.to_string(), is_good.into(), rock);
    }
}

#[test]
fn a_real_fine_tile_keeps_its_heights() {
    let Some(archive) = shared("data/elba/N42E010.SRTMGL1.hgt.zip") else { return };
    let scratch = Scratch::new();
    zip::ZipArchive::new(std::fs::File::open(&archive).unwrap()).unwrap().extract(scratch.path("")).unwrap();
    let bytes = scratch.read("N42E010.hgt");
    let height =
        |[x, y]: Place| i16::from_be_bytes(bytes.as_chunks().0[((43 * 3600 - y) * 3601 + x - 36_000) as usize]);
    scratch.run("hgtchop", &["1", &archive, "dem"]).succeeds();
    scratch.assert_grids("dem", 15, height);
}
