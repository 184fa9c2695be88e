//! Detail under an arc-second and a metre, and sources that meet, from the rasters to the mesh.

use tg_core::geodesy::{LonLat, Position};
use tg_core::grid::Ground;
use tg_mesh::btg::Model;

use crate::gdalchop::fixtures::{CORNER, Samples, VOID, gzipped, hgt, mutated};
use crate::support::{Scratch, assert_near};

/// Arc-seconds east and north of [`CORNER`].
type Offset = [f64; 2];

const GRID: &str = "e010n10/e010n12/3119488.arr.gz";
const FINE: &str = "e010n10/e010n12/3119488-fine.gz";
const EAST_GRID: &str = "e010n10/e010n12/3119489.arr.gz";
const BUILT: &str = "work/tg-build/elevation";

fn place([x, y]: Offset) -> LonLat {
    LonLat::new((f64::from(CORNER[0]) + x) / 3600.0, (f64::from(CORNER[1]) + y) / 3600.0)
}

/// Writes `<name>.vrt`, with samples `steps` apart from `first` to `last`.
fn raster(scratch: &Scratch, name: &str, [first, last]: [Offset; 2], steps: Offset, height: impl Fn(Offset) -> f64) {
    let [columns, rows] = [0, 1].map(|axis| ((last[axis] - first[axis]) / steps[axis]).round() as i32 + 1);
    scratch.raster(name, [0, 0], 1, [columns, rows], "", |[column, row]| {
        height([first[0] + f64::from(column) * steps[0], first[1] + f64::from(row) * steps[1]]) as f32
    });
    let LonLat { lon, lat } = place([first[0] - steps[0] / 2.0, last[1] + steps[1] / 2.0]);
    let xml = String::from_utf8(scratch.read(format!("{name}.vrt"))).unwrap();
    let (start, end) = (xml.find("<GeoTransform>").unwrap(), xml.find("</GeoTransform>").unwrap());
    let placed = format!("<GeoTransform>{lon}, {}, 0, {lat}, 0, {}", steps[0] / 3600.0, -steps[1] / 3600.0);
    scratch.write(format!("{name}.vrt"), [&xml[..start], &placed, &xml[end..]].concat());
}

/// Builds the tile at [`CORNER`] and the one to its east, all land, and gives what was said.
fn build(scratch: &Scratch, files: &str, more: &str) -> String {
    let ring = "[[10, 12], [10.25, 12], [10.25, 12.125], [10, 12.125], [10, 12]]";
    scratch.write("land.geojson", format!(r#"{{"type": "Polygon", "coordinates": [{ring}]}}"#));
    let area = "[area]\nwest = 10\nsouth = 12\neast = 10.25\nnorth = 12.125\n";
    scratch.write(
        "scenery.toml",
        format!("{area}[[vectors]]\nsource = 'land.geojson'\n[elevation]\nfiles = [{files}]\n{more}"),
    );
    scratch.line("tg-build").succeeds().stderr
}

/// The heights that the programs take from a grid under `root`.
fn ground(scratch: &Scratch, root: &str, grid: &str) -> impl Fn(Offset) -> f64 + use<> {
    let ground = Ground::read(&scratch.path(root).join(grid)).unwrap().unwrap();
    move |offset| ground.height(place(offset))
}

fn vertices(scratch: &Scratch, mesh: &str) -> Vec<(Offset, f64)> {
    let model = Model::read(&scratch.path(format!("scenery/Terrain/e010n10/e010n12/{mesh}.btg.gz"))).unwrap();
    let positions = (0..).map_while(|vertex| model.position(vertex)).map(Position::from_ecef);
    positions.map(|at| ([(at.place.lon - 10.0) * 3600.0, (at.place.lat - 12.0) * 3600.0], at.height)).collect()
}

/// Ridges 60 m apart and under a metre high, which are level at every whole arc-second.
fn ripples([x, _]: Offset) -> f64 {
    100.3 + 0.4 * (x * std::f64::consts::PI).sin()
}

const PATCH: [Offset; 2] = [[100.0, 100.0], [130.0, 130.0]];
const BOTH_TILES: [Offset; 2] = [[-30.0, -30.0], [930.0, 480.0]];

fn is_in_patch(at: &Offset) -> bool {
    at.iter().all(|seconds| (99.99..130.01).contains(seconds))
}

#[test]
fn detail_under_an_arc_second_and_a_metre_reaches_the_mesh_and_the_airports() {
    let scratch = Scratch::new();
    raster(&scratch, "coarse", BOTH_TILES, [30.0; 2], |_| 100.3);
    raster(&scratch, "fine", PATCH, [0.5; 2], ripples);
    let runway = "100 30 1 0 0.25 0 2 0 09 12.1 10.05 0 0 1 0 0 0 27 12.1 10.06 0 0 1 0 0 0";
    scratch.write("apt.dat", format!("I\n1100\n1 329 0 0 XAAA Field\n{runway}\n99\n"));
    let options = "max-nodes = 9000\nmax-error = 0.1\n[airports]\nfile = 'apt.dat'";
    build(&scratch, "'fine.vrt', 'coarse.vrt'", options);
    let mut patch = vertices(&scratch, "3119488");
    patch.retain(|(at, _)| is_in_patch(at));
    patch.iter().for_each(|&(at, height)| assert_near(height, ripples(at), 0.02));
    for crest in (0..30).map(|index| 100.5 + f64::from(index)) {
        assert!(patch.iter().any(|(at, _)| (at[0] - crest).abs() < 0.01), "{crest}");
    }
    let lowest = |scratch| vertices(scratch, "XAAA").iter().map(|vertex| vertex.1).fold(f64::INFINITY, f64::min);
    assert_near(lowest(&scratch), 100.3, 0.02);

    // The whole metres stay as they are, and still all is built again.
    raster(&scratch, "coarse", BOTH_TILES, [30.0; 2], |_| 100.1);
    build(&scratch, "'fine.vrt', 'coarse.vrt'", options);
    assert_near(lowest(&scratch), 100.1, 0.02);
    vertices(&scratch, "3119489").iter().for_each(|&(_, height)| assert_near(height, 100.1, 0.02));
    scratch.line("tg-inspect check --strict scenery").succeeds();
}

#[test]
fn a_fine_grid_counts_only_beside_the_heights_that_it_was_made_for() {
    let scratch = Scratch::new();
    raster(&scratch, "fine", PATCH, [0.5; 2], ripples);
    scratch.line("gdalchop dem fine.vrt").succeeds();
    let (grid, fine) = (format!("dem/{GRID}"), format!("dem/{FINE}"));
    let fitted = || {
        scratch.line("terrafit -f -e 0.1 dem").succeeds();
        String::from_utf8(scratch.read(grid.replace("arr", "fit"))).unwrap()
    };
    assert!(fitted().contains("+10.02791667 +12.02777778 100.70\n"));

    let bytes = scratch.read(&fine);
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..20 {
        scratch.write(&fine, mutated(&bytes, &mut random));
        let run = scratch.line("terrafit -f dem");
        assert!(run.status == Some(0) || (run.status == Some(1) && run.stderr.contains(FINE)), "{run:?}");
    }
    scratch.write(&fine, [b"TGFG\x02", &bytes[5..]].concat());
    scratch.line("terrafit -f dem").fails(1, &[FINE, "version 2"]);
    scratch.line("tg-inspect check dem").fails(1, &["damaged 1"]);

    scratch.write(&fine, gzipped(&bytes));
    assert!(scratch.line("tg-inspect info dem").succeeds().stdout.contains("0.5 by 0.5"));
    scratch.write(&grid, Samples::of(CORNER, 1, [451, 451], |_| 7).to_bytes());
    assert!(fitted().lines().skip(1).all(|node| node.ends_with(" 7.00")));
    assert_eq!(ground(&scratch, "dem", GRID)([100.5, 110.0]), 7.0);
}

#[test]
fn fine_files_chopped_one_by_one_keep_each_others_detail() {
    let scratch = Scratch::new();
    raster(&scratch, "a", [[400.0, 100.0], [429.5, 130.0]], [0.5; 2], ripples);
    raster(&scratch, "b", [[430.0, 100.0], [449.5, 130.0]], [0.5; 2], ripples);
    raster(&scratch, "c", [[450.0, 100.0], [470.0, 130.0]], [0.5; 2], ripples);
    scratch.line("gdalchop together a.vrt b.vrt c.vrt").succeeds();
    for order in ["abc", "cba"] {
        order.chars().for_each(|name| _ = scratch.line(&format!("gdalchop {order} {name}.vrt")).succeeds());
        scratch.assert_same(order, "together");
    }
    let height = ground(&scratch, "abc", GRID);
    (800..=900)
        .map(|halves| [f64::from(halves) / 2.0, 111.0])
        .for_each(|at| assert_near(height(at), ripples(at), 0.006));
}

#[test]
fn a_coarse_raster_far_away_or_beneath_leaves_a_grid_fine() {
    let scratch = Scratch::new();
    scratch.raster("far", [-252_000, -111_600], 30, [31, 31], "", |_| 10.0);
    raster(&scratch, "coarse", BOTH_TILES, [30.0; 2], |[x, _]| x);
    raster(&scratch, "fine", PATCH, [1.0; 2], |[x, _]| x);
    scratch.line("gdalchop dem far.vrt coarse.vrt fine.vrt -- 3119488 3119489").succeeds();
    let ramp = |[x, _]: [i32; 2]| (x - CORNER[0]) as i16;
    let right =
        [Samples::of(CORNER, 1, [451, 451], ramp), Samples::of([CORNER[0] + 450, CORNER[1]], 30, [16, 16], ramp)];
    assert!(scratch.grids("dem").into_values().eq(right));
    assert_eq!(scratch.tree("dem").len(), 2, "a fine grid would add nothing");
}

#[test]
fn sources_that_disagree_meet_without_a_step_or_a_new_hill() {
    let mut random = fastrand::Rng::with_seed(15);
    // The finer source ends within a tile, on its border, and just short of it.
    for east in [300.0, 450.0, 445.0] {
        let (scratch, offset) = (Scratch::new(), f64::from(random.i32(20..60) * random.choice([-1, 1]).unwrap()));
        raster(&scratch, "coarse", BOTH_TILES, [3.0; 2], |_| 500.0);
        let is_hole = |[x, y]: Offset| (x - 200.0).hypot(y - 200.0) < 5.0;
        let fine = |at| if is_hole(at) { f64::NAN } else { 500.0 + offset };
        raster(&scratch, "fine", [[100.0, 100.0], [east, 300.0]], [1.0; 2], fine);
        build(&scratch, "'coarse.vrt', 'fine.vrt'", "");
        let [west_tile, east_tile] = [GRID, EAST_GRID].map(|grid| ground(&scratch, BUILT, grid));
        for y in (60..340).map(f64::from) {
            assert_near(west_tile([450.0, y]), east_tile([450.0, y]), 0.011);
            let height = |x: f64| if x < 450.0 { west_tile([x, y]) } else { east_tile([x, y]) } - 500.0;
            for x in (60..500).map(f64::from) {
                let share = height(x) / offset;
                assert!((-1e-3..1.001).contains(&share) && (share - height(x + 1.0) / offset).abs() < 0.1, "{x} {y}");
                let beyond = (100.0 - x).max(x - east).max((y - 200.0).abs() - 100.0);
                assert!(beyond <= 20.0 || share.abs() < 1e-3, "{x} {y}");
                assert!(beyond > 0.0 || is_hole([x, y]) || share > 0.999, "{x} {y}");
            }
        }
    }
}

#[test]
fn a_coarse_patch_stays_on_top_of_what_it_mends() {
    let scratch = Scratch::new();
    raster(&scratch, "fine", [[0.0; 2], [900.0, 450.0]], [3.0; 2], |_| 500.0);
    raster(&scratch, "patch", [[90.0; 2], [180.0; 2]], [30.0; 2], |_| 520.0);
    build(&scratch, "'fine.vrt', 'patch.vrt'", "");
    assert_eq!(ground(&scratch, BUILT, GRID)([150.0; 2]), 520.0);
}

#[test]
fn tg_build_averages_what_it_makes_coarser_and_gdalchop_picks() {
    let scratch = Scratch::new();
    // One pixel in nine is 90 m higher, and it is the one at each whole arc-second.
    let spiky =
        |at: Offset| if at.iter().all(|seconds| (seconds - seconds.round()).abs() < 0.1) { 190.0 } else { 100.0 };
    raster(&scratch, "dem", PATCH, [1.0 / 3.0; 2], spiky);
    build(&scratch, "'dem.vrt'", "");
    scratch.line("gdalchop picked dem.vrt").succeeds();
    let height = |root: &str| scratch.grids(root)[&CORNER].heights[115 * 451 + 115];
    assert_eq!([height(BUILT), height("picked")], [110, 190]);
}

#[test]
fn gdalchop_keeps_fractions_of_coarse_data_only_when_asked_and_then_does_as_tg_build() {
    let scratch = Scratch::new();
    raster(&scratch, "dem", BOTH_TILES, [3.0; 2], |[x, _]| 100.0 + x / 1000.0);
    build(&scratch, "'dem.vrt'", "");
    scratch.line("gdalchop plain dem.vrt -- 3119488").succeeds();
    assert_eq!(scratch.tree("plain").len(), 1);
    scratch.line("gdalchop --resample dem dem.vrt -- 3119488").succeeds();
    assert_near(ground(&scratch, "dem", GRID)([300.0, 9.0]), 100.3, 0.001);
    for file in [GRID, FINE] {
        assert!(scratch.read(format!("dem/{file}")) == scratch.read(format!("{BUILT}/{file}")));
    }
}

#[test]
fn tiles_without_their_south_row_and_east_column_leave_no_step_or_void() {
    let scratch = Scratch::new();
    // A valley runs across each side, and the columns of the eastern tile are further apart.
    let terrain = |[x, y]: Offset| 500.0 + (x % 450.0 - 225.0).abs() + (y - 225.0).abs();
    raster(&scratch, "west", [[0.0, 1.0], [449.0, 450.0]], [1.0; 2], terrain);
    raster(&scratch, "east", [[450.0, 1.0], [898.5, 450.0]], [1.5, 1.0], terrain);
    build(&scratch, "'west.vrt', 'east.vrt'", "max-error = 2");
    assert!(scratch.grids(BUILT).values().all(|grid| !grid.heights.contains(&VOID)));
    assert_near(ground(&scratch, BUILT, EAST_GRID)([676.5, 100.0]), 626.5, 0.006);
    for (tile, valley) in [("3119488", [225.0, 0.0]), ("3119489", [900.0, 225.0])] {
        let vertices = vertices(&scratch, tile);
        vertices.iter().for_each(|&([x, y], height)| assert_near(height, terrain([x.min(899.99), y]), 2.6));
        assert!(vertices.iter().any(|(at, _)| (at[0] - valley[0]).hypot(at[1] - valley[1]) < 0.01), "{tile}");
    }
}

#[test]
fn rasters_that_abut_between_their_pixels_are_interpolated_as_one() {
    let scratch = Scratch::new();
    raster(&scratch, "west", [[-15.0; 2], [195.0, 465.0]], [30.0; 2], |[x, _]| x);
    raster(&scratch, "east", [[225.0, -15.0], [915.0, 465.0]], [30.0; 2], |[x, _]| x);
    build(&scratch, "'west.vrt', 'east.vrt'", "");
    let height = ground(&scratch, BUILT, GRID);
    (0..=450).map(f64::from).for_each(|x| assert_near(height([x, 77.0]), x, 0.01));
}

#[test]
fn a_half_second_tile_keeps_every_sample() {
    let scratch = Scratch::new();
    let row: Vec<u8> = (0..7201_i16).flat_map(|column| (column % 2 * 9 + column / 2).to_be_bytes()).collect();
    scratch.write("N12E010.hgt", row.repeat(7201));
    scratch.line("gdalchop dem N12E010.hgt -- 3119488").succeeds();
    scratch.assert_grids("dem", 1, |[x, _]| (x - CORNER[0]) as i16);
    assert_near(ground(&scratch, "dem", GRID)([20.5, 40.0]), 29.0, 0.001);
}

#[test]
fn a_raster_behind_two_mosaics_is_watched() {
    let scratch = Scratch::new();
    for height in [100.0, 900.0] {
        raster(&scratch, "dem", BOTH_TILES, [30.0; 2], |_| height);
        scratch.line("gdalbuildvrt inner.vrt dem.vrt").succeeds();
        scratch.line("gdalwarp -overwrite -of VRT inner.vrt outer.vrt").succeeds();
        build(&scratch, "'outer.vrt'", "");
        assert_near(vertices(&scratch, "3119488")[0].1, height, 0.01);
    }
}

#[test]
fn a_grid_with_heights_along_one_line_is_not_blamed_on_terrafit() {
    let scratch = Scratch::new();
    scratch.write("N12E010.hgt", hgt([10, 12], |[_, y]| if y == CORNER[1] { 5 } else { VOID }));
    let said = build(&scratch, "'N12E010.hgt'", "");
    assert!(said.contains("along one line only") && !said.contains("terrafit"), "{said}");
}
