//! Random fields, with each fit judged by brute force.

use std::collections::BTreeSet;

use super::field::double_area;
use super::scan::Scanner;
use super::spans::spans;
use super::*;
use crate::grid::{Axis, Grid, VOID};

/// Slopes with noise. A third of the fields have voids, some of them nearly everywhere.
fn random_field(random: &mut fastrand::Rng) -> Field {
    let (columns, rows) = (random.u32(2..12), random.u32(2..80));
    let (noise, slope) = (random.choice([1, 3, 200, 9000]).unwrap(), random.i16(0..9));
    let voids = random.choice([0.0, 0.0, 0.0, 0.0, 0.4, 0.97]).unwrap();
    let height = |at: u32| if random.f64() < voids { VOID } else { random.i16(0..noise) - slope * (at / rows) as i16 };
    let axis = |count| Axis { origin: 0, step: 1, count };
    Field::of_grid(&Grid::new(axis(columns), axis(rows), (0..columns * rows).map(height).collect()).unwrap()).unwrap()
}

/// The barycentric weights of `sample`, not normalised, if it is in the triangle.
fn weights([a, b, c]: [Sample; 3], sample: Sample) -> Option<[i64; 3]> {
    let weights = [[sample, b, c], [a, sample, c], [a, b, sample]].map(double_area);
    weights.iter().all(|&weight| weight >= 0).then_some(weights)
}

fn error_at(field: &Field, fit: &Fit, sample: Sample) -> f64 {
    let (corners, weights) = fit.triangles().find_map(|corners| Some((corners, weights(corners, sample)?))).unwrap();
    let sum: i64 = corners.iter().zip(weights).map(|(&corner, weight)| weight * i64::from(field.height(corner))).sum();
    (sum as f64 / double_area(corners) as f64 - f64::from(field.height(sample))).abs()
}

fn assert_delaunay(field: &Field, fit: &Fit) {
    let outline = field.outline();
    let area: i64 = outline.windows(2).map(|pair| double_area([outline[0], pair[0], pair[1]])).sum();
    assert_eq!(fit.triangles().map(double_area).sum::<i64>(), area);
    assert!(fit.triangles().flatten().collect::<BTreeSet<_>>().iter().eq(fit.nodes()));
    for corners @ [a, b, c] in fit.triangles() {
        let ([bx, by], [cx, cy], area) = (b.offset_from(a), c.offset_from(a), double_area(corners));
        assert!(area > 0);
        let (b2, c2) = (bx * bx + by * by, cx * cx + cy * cy);
        let centre = [cy * b2 - by * c2, bx * c2 - cx * b2];
        for [x, y] in fit.nodes().iter().map(|node| node.offset_from(a)) {
            assert!((x * x + y * y) * area >= x * centre[0] + y * centre[1], "a node is in the circle of {corners:?}");
        }
    }
}

#[test]
fn a_fit_is_a_delaunay_surface_within_the_error_with_every_scanner() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let field = random_field(&mut random);
        let goal = Goal::new(random.usize(0..60), usize::MAX, random.choice([0.0, 0.5, 2.0, 70.0]).unwrap());
        let required: Vec<_> = (0..4).map(|_| Sample::new(random.u16(0..28), random.u16(0..28))).collect();
        let fit = Fit::new(&field, goal, &required);
        for other in Scanner::available().map(|scanner| Fit::with_scanner(&field, goal, &required, scanner)) {
            assert!(fit.nodes() == other.nodes() && fit.triangles().eq(other.triangles()));
        }
        if fit.nodes().is_empty() {
            let data: Vec<_> = field.data().collect();
            assert!(data.windows(3).all(|three| double_area([three[0], three[1], three[2]]) == 0));
            continue;
        }
        assert!(fit.nodes().len() >= goal.min_nodes.min(field.data().count()));
        assert!(fit.nodes().iter().all(|&node| field.has_data(node)));
        assert!(required.iter().all(|sample| fit.nodes().contains(sample) == field.has_data(*sample)));
        assert_delaunay(&field, &fit);
        assert!(field.data().all(|sample| error_at(&field, &fit, sample) <= goal.max_error + 1e-5));
    }
}

#[test]
fn every_scanner_finds_the_same_sample_in_wide_tall_and_thin_triangles() {
    let mut random = fastrand::Rng::with_seed(5);
    let axis = Axis { origin: 0, step: 1, count: 530 };
    for (noise, voids) in [(2, 0.0), (9, 0.3), (4000, 0.0)] {
        let heights = (0..530 * 530).map(|_| if random.f64() < voids { VOID } else { random.i16(0..noise) }).collect();
        let field = Field::of_grid(&Grid::new(axis, axis, heights).unwrap()).unwrap();
        for _ in 0..1500 {
            let [columns, rows] = [(); 2].map(|()| random.choice([3, 20, 70, 513, 530]).unwrap());
            let mut corners = [(); 3].map(|()| Sample::new(529 - random.u16(..columns), 529 - random.u16(..rows)));
            if random.u8(..4) > 0 {
                let [from, to, _] = corners;
                let near = |one: usize, other: usize| one.midpoint(other) as u16 - 1;
                corners[2] = Sample::new(near(from.column() + 2, to.column()), near(from.row().max(2), to.row()));
            }
            if double_area(corners) < 0 {
                corners.reverse();
            }
            if double_area(corners) > 0 && corners.iter().all(|&corner| field.has_data(corner)) {
                let right = Scanner::Scalar.worst(&field, corners);
                for found in Scanner::available().map(|scanner| scanner.worst(&field, corners)) {
                    assert!(found == right || (found.0, right.0) == (0.0, 0.0), "{corners:?}: {found:?}, {right:?}");
                }
            }
        }
    }
}

#[test]
fn each_new_node_is_the_worst_sample() {
    let mut random = fastrand::Rng::with_seed(2);
    let heights: Vec<i32> = (0..20 * 30).map(|_| random.i32(-8_000_000..8_000_000)).collect();
    let field = Field::new(20, 30, &heights).unwrap();
    for count in 4..60 {
        let [before, after] = [count, count + 1].map(|most| Fit::new(&field, Goal::new(0, most, 0.0), &[]));
        let worst = field.data().max_by(|&a, &b| error_at(&field, &before, a).total_cmp(&error_at(&field, &before, b)));
        let added: Vec<_> = after.nodes().iter().copied().filter(|node| !before.nodes().contains(node)).collect();
        assert_eq!(added, [worst.unwrap()]);
    }
}

#[test]
fn spans_are_exact_on_the_largest_fields() {
    let mut random = fastrand::Rng::with_seed(3);
    for (columns, rows) in [(65535, 1024), (1024, 65535), (8192, 8192), (3, 65535), (5, 5)].repeat(12) {
        let mut corners = [(); 3].map(|()| Sample::new(random.u16(..columns), random.u16(..rows)));
        if double_area(corners) < 0 {
            corners.reverse();
        }
        for span in (double_area(corners) > 0).then(|| spans(corners)).into_iter().flatten() {
            for row in [span.start.saturating_sub(1), span.start, span.end.saturating_sub(1), span.end] {
                let is_inside = weights(corners, Sample::new(span.column as u16, row as u16)).is_some();
                assert_eq!(is_inside, (span.start..span.end).contains(&row), "{corners:?}");
            }
        }
    }
}

#[test]
fn spare_nodes_spread_evenly_over_a_plain() {
    let plain = Field::new(129, 129, &[7; 129 * 129]).unwrap();
    let fit = Fit::new(&plain, Goal::new(25, 0, 1.0), &[]);
    assert!(fit.nodes().iter().copied().eq((0..25).map(|node| Sample::new(node / 5 * 32, node % 5 * 32))));
}

#[test]
fn a_fit_file_reads_with_any_white_space_but_not_with_a_wrong_count() {
    let nodes = file::decode("2\r\n-158.00000000 +21.5 200.00\n\n1\t2 -3").unwrap();
    let numbers: Vec<_> = nodes.iter().map(|node| (node.place.lon, node.place.lat, node.height)).collect();
    assert_eq!(numbers, [(-158.0, 21.5, 200.0), (1.0, 2.0, -3.0)]);
    for text in ["", "x", "2 1 2 3", "0 1 2 3", "1 1 nan 3", "18446744073709551615 1 2 3"] {
        assert!(file::decode(text).is_err(), "{text}");
    }
}

#[test]
fn a_damaged_fit_file_gives_finite_nodes_or_an_error() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut letters: Vec<char> = "2\n-158.00000000 +21.50000000 200.00\n+1.5 -2.5 3.00\n".chars().collect();
        for _ in 0..random.usize(1..5) {
            let at = random.usize(..letters.len());
            letters[at] = random.choice(['9', 'e', '-', '.', ' ', '\r', '\0', 'é']).unwrap();
        }
        if let Ok(nodes) = file::decode(&String::from_iter(letters)) {
            assert!(
                nodes.iter().all(|node| [node.place.lon, node.place.lat, node.height].iter().all(|n| n.is_finite()))
            );
            accepted += 1;
        }
    }
    assert!((100..19_000).contains(&accepted), "{accepted}");
}
