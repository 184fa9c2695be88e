//! A run with nothing to do reads no data, and yet misses no change.

use std::fs::File;

use super::project::Project;

const TILE: &str = "scenery/Terrain/e010n10/e010n12/3119489.btg.gz";

/// The data files that a run opens.
fn opened(project: &Project, options: &str) -> Vec<String> {
    project.line(&format!("strace -f -e trace=open,openat -o calls tg-build {options}")).succeeds();
    let calls = String::from_utf8(project.read("calls")).unwrap();
    let names = calls.lines().filter_map(|line| line.split('"').nth(1));
    let is_data = |name: &&str| [".hgt", ".geojson", ".dat", ".gz", ".stg"].iter().any(|end| name.ends_with(end));
    names.filter(is_data).map(str::to_owned).collect()
}

/// Changes a file as `cp -p` or `rsync` may: its size and its time of modification stay.
fn change_in_place(project: &Project, name: &str, change: impl Fn(&mut Vec<u8>)) {
    let path = project.path(name);
    let (modified, mut bytes) = (path.metadata().unwrap().modified().unwrap(), std::fs::read(&path).unwrap());
    change(&mut bytes);
    project.write(name, bytes);
    File::options().write(true).open(path).unwrap().set_modified(modified).unwrap();
}

#[test]
fn no_data_is_opened_unless_it_is_touched_or_all_is_verified() {
    let project = Project::built();
    assert_eq!(opened(&project, ""), [""; 0]);
    let run = project.build("").fails(0, &["0 built      4 up to date", "0 tiles and 0 airports built"]);
    assert!(run.stdout.contains("fgfs --fg-scenery="), "{}", run.stdout);

    project.edit("roads.geojson", "10.4", "10.4");
    let after_touch = opened(&project, "");
    assert!(after_touch.contains(&"roads.geojson".into()), "{after_touch:?}");
    assert!(!after_touch.contains(&"lakes.geojson".into()), "{after_touch:?}");

    let verified = opened(&project, "--verify");
    assert!(["lakes.geojson", "dem/N12E010.hgt", TILE].iter().all(|name| verified.contains(&(*name).into())));
}

#[test]
fn a_change_that_keeps_size_and_time_is_seen_in_a_source_and_in_the_scenery() {
    let project = Project::built();
    change_in_place(&project, TILE, |bytes| bytes[99] ^= 1);
    project.build("").fails(0, &["1 tiles and 0 airports built"]);
    change_in_place(&project, "dem/N12E010.hgt", |bytes| bytes.fill(1));
    project.build("").fails(0, &["4 tiles and 2 airports built"]);
    std::fs::remove_file(project.path("scenery/CREDITS.txt")).unwrap();
    project.build("").fails(0, &["wrote scenery/CREDITS.txt"]);
    project.assert_clean();
}

#[test]
fn a_new_file_beside_a_raster_is_seen() {
    let project = Project::new();
    project.line("gdal_translate -q dem/N12E010.hgt dem/hills.tif -a_nodata none").succeeds();
    project.edit("scenery.toml", "*.hgt", "hills.tif");
    project.build("").succeeds();
    let halved = "<PAMDataset><PAMRasterBand band='1'><Scale>0.5</Scale></PAMRasterBand></PAMDataset>";
    project.write("dem/hills.tif.aux.xml", halved);
    project.build("").fails(0, &["its rasters changed"]);
}
