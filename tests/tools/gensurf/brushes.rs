//! The geometry of brushes, hints and the sky box.

use std::collections::BTreeSet;

use super::map;
use super::reader::{Brush, Map, Point};
use super::solids::{bounds, corners, is_clear_of};

/// For each plane: the world axes of H, V and the height, and the way that it faces.
const PLANES: [([usize; 3], i64); 6] =
    [([0, 1, 2], 1), ([0, 1, 2], -1), ([1, 2, 0], 1), ([0, 2, 1], 1), ([1, 2, 0], -1), ([0, 2, 1], -1)];

fn double_area([a, b, c]: [Point; 3]) -> i64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The front of a prism as H, V and rise, anticlockwise, and the rise of its level back.
fn prism(brush: &Brush, plane: usize) -> ([Point; 3], i64) {
    let ([h, v, height], sign) = PLANES[plane];
    let sorted: BTreeSet<Point> = corners(brush).iter().map(|at| [at[h], at[v], sign * at[height]]).collect();
    let [a_back, a, b_back, b, c_back, c] = Vec::from_iter(sorted).try_into().unwrap();
    assert_eq!([a_back, b_back, c_back], [a, b, c].map(|[h, v, _]| [h, v, a_back[2]]));
    (if double_area([a, b, c]) > 0 { [a, b, c] } else { [a, c, b] }, a_back[2])
}

/// Expects the prisms to cover `extents` once, each edge shared exactly, over one back plane.
fn assert_watertight(brushes: &[Brush], plane: usize, extents @ [left, bottom, right, top]: [i64; 4]) {
    let (fronts, backs): (Vec<_>, BTreeSet<_>) = brushes.iter().map(|brush| prism(brush, plane)).unzip();
    let rearmost = fronts.iter().flatten().map(|corner| corner[2]).min().unwrap();
    assert!(backs.len() == 1 && backs.iter().all(|back| back % 32 == 0 && back + 32 <= rearmost), "{backs:?}");
    assert!(fronts.iter().flatten().flatten().all(|at| at % 2 == 0));
    assert_eq!(fronts.iter().copied().map(double_area).sum::<i64>(), 2 * (right - left) * (top - bottom));
    let edges: BTreeSet<_> = fronts.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    assert_eq!(edges.len(), 3 * fronts.len());
    for &(a, b) in &edges {
        let is_border = (0..4).any(|side| a[side % 2] == extents[side] && b[side % 2] == extents[side]);
        assert_ne!(edges.contains(&(b, a)), is_border, "{a:?} to {b:?}");
    }
}

/// Expects six slabs that fill a shell, with all other brushes inside it and room for the player and the light.
pub(super) fn assert_playable(map: &Map, slabs: &[Brush]) {
    let volume = |[min, max]: [Point; 2]| (0..3).map(|axis| max[axis] - min[axis]).product::<i64>();
    let outside = bounds(slabs);
    let room = [outside[0].map(|at| at + 16), outside[1].map(|at| at - 16)];
    assert_eq!(slabs.iter().map(|slab| volume(bounds([slab]))).sum::<i64>(), volume(outside) - volume(room));
    assert!(slabs.iter().all(|slab| slabs.iter().all(|other| other == slab || is_clear_of(other, bounds([slab])))));

    let is_inside =
        |[min, max]: [Point; 2]| (0..3).all(|axis| room[0][axis] <= min[axis] && max[axis] <= room[1][axis]);
    let ([x, y, z], light) = (map.origin("info_player_start"), map.origin("light"));
    let (player, light) = ([[x - 16, y - 16, z - 24], [x + 16, y + 16, z + 32]], [light, light.map(|at| at + 1)]);
    assert!(is_inside(player) && is_inside(light));
    for brush in map.brushes().filter(|brush| !slabs.contains(brush)) {
        assert!(is_inside(bounds([brush])));
        assert!(brush[0].texture.contains("hint") || (is_clear_of(brush, player) && is_clear_of(brush, light)));
    }
}

#[test]
fn any_surface_is_watertight_and_playable_on_any_plane() {
    let mut random = fastrand::Rng::with_seed(5);
    let waves =
        ["--wave hills", "--wave cylinder-h", "--wave cylinder-v", "--wave fractal", "--formula H*V/(999+radius)"];
    for case in 0..90 {
        let (plane, across, up) = (case % 6, random.i64(1..20), random.i64(1..20));
        let [left, bottom] = [(); 2].map(|()| 2 * random.i64(-500..500));
        // Tiny cells that do not divide the extents are the hard case for decimation.
        let cell = [2, 64][case / 6 % 2];
        let (right, top) = (left + 2 * random.i64(across..cell * across), bottom + 2 * random.i64(up..cell * up));
        let flags = format!(
            "--game quake2 --skybox --plane {plane} --extents {left},{bottom},{right},{top} --divisions {across}x{up} \
             --seed {case} --decimate {} --snap {} --fix 1,0,{},90 {}",
            [0, 0, 40, 75, 90, 100][random.usize(..6)],
            [0, 0, 3, 256][random.usize(..4)],
            random.i64(-900..900),
            waves[case % 5],
        );
        let map = map(&flags);
        assert_watertight(map.surface(), plane, [left, bottom, right, top]);
        assert_playable(&map, &map.entities[0].brushes);
    }
}

#[test]
fn decimation_turns_no_triangle_over_where_cells_are_unequal() {
    for seed in 0..6 {
        let map = map(&format!("--extents 0,0,90,110 --divisions 40x40 --wave fractal --decimate 80 --seed {seed}"));
        assert_watertight(map.surface(), 0, [0, 0, 90, 110]);
    }
}

#[test]
fn cuts_alternate_and_the_back_is_the_first_multiple_of_32_that_clears_by_32() {
    let map = map("--extents 0,0,8,16 --divisions 1x2 --roughness 0 --formula -33");
    let fronts: Vec<_> = map.surface().iter().map(|brush| prism(brush, 0)).collect();
    let halves =
        [[[0, 0], [8, 0], [0, 8]], [[0, 8], [8, 0], [8, 8]], [[0, 8], [8, 8], [8, 16]], [[0, 8], [8, 16], [0, 16]]];
    assert_eq!(fronts, halves.map(|half| (half.map(|[h, v]| [h, v, -32]), -64)));
}

#[test]
fn waves_swell_the_way_that_each_plane_faces_while_given_heights_stay_put() {
    let extreme = |plane: usize, flags: &str| {
        let map = map(&format!("--plane {plane} --divisions 2x2 --roughness 0 {flags}"));
        map.surface().iter().flat_map(|brush| prism(brush, plane).0).find(|at| at[..2] == [0, 0]).unwrap()[2]
    };
    for (plane, (_, sign)) in PLANES.into_iter().enumerate() {
        assert_eq!(extreme(plane, "--wavelength 2048"), 128);
        assert_eq!(extreme(plane, "--formula -700"), -700 * sign);
    }
}

#[test]
fn decimation_meets_its_budget_with_the_vertices_that_matter() {
    let flags = "--divisions 32x32 --wave fractal --roughness 12";
    let (full, kept) = (map(flags).ground(), map(&format!("{flags} --decimate 75")).ground());
    assert!((275..=279).contains(&kept.len()), "{}", kept.len());
    assert!(kept.iter().all(|(place, height)| full[place] == *height));

    let level = "--divisions 32x32 --amplitude 0 --roughness 0 --corners 0,64,128,192";
    assert_eq!(map(&format!("{level} --decimate 1")).surface().len(), 2);
    assert_eq!(map(&format!("{level} --decimate 100 --fix 8,24,82")).ground()[&[-256, 256]], 82);
}

#[test]
fn a_fixed_plateau_stays_level_without_keeping_its_inner_vertices() {
    let map = map("--divisions 32x32 --amplitude 0 --roughness 0 --fix 4-28,4-28,100 --decimate 90");
    // The budget, and at most the plateau's outline on top.
    assert!(map.ground().len() <= 112 + 96, "{}", map.ground().len());
    let fronts = map.surface().iter().map(|brush| prism(brush, 0).0);
    let level: i64 = fronts.filter(|front| front.iter().all(|corner| corner[2] == 100)).map(double_area).sum();
    assert_eq!(level, 2 * 768 * 768);
}

#[test]
fn decimated_triangles_are_delaunay_in_h_and_v_where_cells_are_oblong() {
    let map = map("--extents 0,0,2048,512 --divisions 16x16 --wave fractal --decimate 70");
    let ground = map.ground();
    assert!(ground.len() >= 89, "{}", ground.len());
    for front in map.surface().iter().map(|brush| prism(brush, 0).0) {
        for &[x, y] in ground.keys() {
            let [a, b, c] = front.map(|corner| [corner[0] - x, corner[1] - y]);
            let term = |[p, q, r]: [[i64; 2]; 3]| (p[0] * p[0] + p[1] * p[1]) * (q[0] * r[1] - q[1] * r[0]);
            let turn = ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).signum();
            assert!(turn * (term([a, b, c]) + term([b, c, a]) + term([c, a, b])) <= 0, "{x} {y} in {front:?}");
        }
    }
}

#[test]
fn decimation_leaves_no_sliver_along_the_border() {
    let map = map("--divisions 32x32 --roughness 0 --formula IF(AND(H=0,V=-480),200,0) --decimate 99.8");
    assert_eq!(map.ground()[&[0, -480]], 200);
    assert!(map.ground().contains_key(&[-64, -512]) && map.ground().contains_key(&[64, -512]));
}

#[test]
fn hints_stand_on_every_other_cell_and_reach_past_the_surface() {
    let map = map("--game quake2 --hints --extents 0,0,24,16 --divisions 3x2 --roughness 0 --formula 64");
    let boxes: Vec<_> = map.entities[2].brushes.iter().map(|brush| bounds([brush])).collect();
    assert_eq!(boxes, [[0, 0], [8, 8], [16, 0]].map(|[x, y]| [[x, y, 32], [x + 8, y + 8, 96]]));
    for face in map.entities[2].brushes.iter().flatten() {
        let (texture, flag) = if face.outward()[2] == 0 { ("e1u1/hint", 256) } else { ("e1u1/skip", 512) };
        assert_eq!((face.texture.as_str(), &face.ending), (texture, &format!("0 0 0 1 1 134217728 {flag} 0")));
    }
}

#[test]
fn hints_on_a_decimated_surface_hold_whole_triangles() {
    let map = map("--game quake2 --hints --divisions 24x24 --wave fractal --decimate 30");
    let fronts: Vec<_> = map.surface().iter().map(|brush| prism(brush, 0).0).collect();
    assert!(map.entities[2].brushes.len() > 100);
    for [min, max] in map.entities[2].brushes.iter().map(|brush| bounds([brush])) {
        let is_inside = |corner: &Point| (0..2).all(|axis| (min[axis]..=max[axis]).contains(&corner[axis]));
        let inside: i64 = fronts.iter().filter(|front| front.iter().all(is_inside)).copied().map(double_area).sum();
        assert_eq!(inside, 2 * (max[0] - min[0]) * (max[1] - min[1]));
    }
}

#[test]
fn the_player_starts_just_above_a_slope() {
    let map = map("--game quake2 --skybox --roughness 0 --formula H/2+100 --decimate 50");
    assert_eq!(map.origin("info_player_start"), [0, 0, 108 + 8 + 24]);
}

#[test]
fn patches_pass_through_every_vertex_and_face_the_right_way() {
    let flags = "--extents 0,0,1024,384 --divisions 16x4 --wave fractal";
    let (ground, map) = (map(flags).ground(), map(&format!("{flags} --patches")));
    let patches = &map.entities[0].patches;
    assert_eq!(patches.iter().map(|patch| (patch.len(), patch[0].len())).collect::<Vec<_>>(), [(9, 5); 2]);
    let weights =
        |at: usize| if at.is_multiple_of(2) { vec![(at, 4)] } else { vec![(at - 1, 1), (at, 2), (at + 1, 1)] };
    for (patch, i, j) in patches.iter().flat_map(|patch| (0..45).map(move |at| (patch, at / 5, at % 5))) {
        let terms =
            weights(i).into_iter().flat_map(|(i, a)| weights(j).into_iter().map(move |(j, b)| a * b * patch[i][j][2]));
        let [x, y, _, s, t] = patch[i][j];
        assert!((terms.sum::<i64>() - 16 * ground[&[x, y]]).abs() <= 2 && [s, t] == [i as i64, j as i64]);
    }
    for (plane, ([h, ..], _)) in PLANES.into_iter().enumerate() {
        let patch = &super::map(&format!("--patches --plane {plane}")).entities[0].patches[0];
        assert_eq!(patch[1][0][h] < patch[0][0][h], [1, 3, 4].contains(&plane));
    }
}
