//! The files as OpenSceneGraph's own `osgconv` reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base64::Engine;

use super::cells::run;
use crate::support::{Scratch, in_checkout};
use crate::tg_construct::work::{Work, hills};

/// What the text form of a file says of a tile.
struct Printed {
    level: i32,
    /// Of its south-west corner, in 32nds of a degree.
    corner: [i32; 2],
    heights: Vec<f32>,
    classes: BTreeSet<u8>,
}

impl Printed {
    fn parse(text: &str) -> Self {
        let after = |label: &str| text.split_once(label).unwrap_or_else(|| panic!("no {label}")).1;
        let numbers = |text: &str| Vec::from_iter(text.split_whitespace().map_while(|word| word.parse::<f64>().ok()));
        let block = |label: &str| after(label).split_once('{').unwrap().1;
        let matrix = numbers(block("Transform"));
        let base64 = block(" Data ").split('}').next().unwrap().split('"').nth(1).unwrap();
        let pixels = base64::engine::general_purpose::STANDARD.decode(base64.replace(char::is_whitespace, "")).unwrap();
        Self {
            level: numbers(after("TileID"))[0] as i32,
            corner: [matrix[12], matrix[13]].map(|radians| (radians.to_degrees() * 32.0).round() as i32),
            heights: numbers(block("Heights")).into_iter().map(|height| height as f32).collect(),
            classes: pixels.into_iter().step_by(3).collect(),
        }
    }

    fn side(&self) -> usize {
        self.heights.len().isqrt()
    }
}

/// The tiles of all files under `folder`. Expects each file that one refers to.
fn tiles(scratch: &Scratch, folder: &str) -> Vec<Printed> {
    let mut tiles = Vec::new();
    for name in scratch.tree(folder).into_keys().filter(|name| name.extension().is_some_and(|end| end == "osgb")) {
        let path = Path::new(folder).join(name);
        let log =
            scratch.line(&format!("osgconv -O WriteImageHint=IncludeData {} tile.osgt", path.display())).succeeds();
        assert!(!(log.stdout + &log.stderr).contains("InputStream"), "{path:?}");
        let text = String::from_utf8(scratch.read("tile.osgt")).unwrap();
        for reference in text.split('"').filter(|word| word.ends_with("_subtile.osgb")) {
            assert!(scratch.path(path.with_file_name(reference)).exists(), "{reference}");
        }
        tiles.extend(text.split("osgTerrain::TerrainTile {").skip(1).map(Printed::parse));
    }
    tiles
}

/// Expects equal heights on all shared sides, and gives the levels at which land lies on a side of a degree.
#[track_caller]
fn assert_joined(tiles: &[Printed]) -> BTreeSet<i32> {
    let by_place = BTreeMap::from_iter(tiles.iter().map(|tile| ((tile.level, tile.corner), tile)));
    let mut across_degrees = BTreeSet::new();
    for (tile, axis) in tiles.iter().flat_map(|tile| [(tile, 0), (tile, 1)]) {
        let (mut corner, side) = (tile.corner, tile.side());
        corner[axis] = (corner[axis] + (32 >> (tile.level - 1).max(0)) + 180 * 32) % (360 * 32) - 180 * 32;
        let Some(next) = by_place.get(&(tile.level, corner)) else { continue };
        let [across, along] = if axis == 0 { [1, side] } else { [side, 1] };
        let edge =
            |tile: &Printed, at: usize| Vec::from_iter((0..side).map(|step| tile.heights[at * across + step * along]));
        assert_eq!(edge(tile, side - 1), edge(next, 0), "level {} at {corner:?}", tile.level);
        if corner[axis] % 32 == 0 && edge(next, 0).iter().any(|&height| height > 100.0) {
            across_degrees.insert(tile.level);
        }
    }
    across_degrees
}

#[test]
fn it_reads_the_sample_at_every_level() {
    let scratch = Scratch::new();
    let sample = in_checkout("data/sample");
    let arguments = [sample.to_str().unwrap(), "--format=ws3", "--work-dir=work", "--output-dir=Terrain"];
    scratch.run("tg-build", &arguments).succeeds();
    let tiles = tiles(&scratch, "vpb");
    assert_eq!(BTreeSet::from_iter(tiles.iter().map(|tile| tile.level)), BTreeSet::from_iter(0..=6));
    assert_joined(&tiles);
    let finest = || tiles.iter().filter(|tile| tile.level == 6);
    let summit = finest().flat_map(|tile| &tile.heights).copied().fold(0.0, f32::max);
    assert!((650.0..675.0).contains(&summit), "{summit}");
    // The airport, the crater lake and the sea.
    assert!([6, 41, 44].iter().all(|class| finest().any(|tile| tile.classes.contains(class))));
}

#[test]
fn four_degrees_meet_at_longitude_180_where_buckets_change_their_width() {
    let sides = [179.95, 21.95, 180.05, 22.05];
    let work = Work::new();
    work.ground(sides, hills);
    work.area("Default", &[(179.97, 21.98), (-179.98, 21.97), (-179.97, 22.02), (179.98, 22.03)]);
    let runway = "100 45 1 0 0.25 0 2 0 18 22.0003 179.99 0 0 1 0 0 0 36 21.99 179.99 0 0 1 0 0 0";
    work.write("apt.dat", format!("I\n1100\n1 0 0 0 XAAA Field\n{runway}\n99\n"));
    work.line("genapts --input=apt.dat --work=work --dem-path=Ground").succeeds();
    // Each degree on its own, as separate jobs would build them.
    for (lon, lat) in [(179.5, 21.5), (179.5, 22.5), (-179.5, 21.5), (-179.5, 22.5)] {
        run(&work, [lon, lat, lon, lat], "").succeeds();
    }
    assert_eq!(assert_joined(&tiles(&work, "out/vpb")), BTreeSet::from_iter(0..=6));
}
