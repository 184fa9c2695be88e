//! Reading the cliff lines in and around a tile.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::lattice::{Point, UNITS_PER_DEGREE, wrap_x};
use tg_core::{FileError, polygon};

use crate::geometry::{Scale, point_between};

/// Metres. Longer segments are divided, so that the edges of a face follow the ground.
const LONGEST_SEGMENT: f64 = 40.0;

/// Metres of line in a tile and its neighbours, which bounds the memory that they take.
const MAX_LENGTH: f64 = 2e7;

/// The lines within `margin` metres of the tile, with longitudes on its side of 180.
///
/// Neither the order of the files counts, nor how often they hold a line.
pub(super) fn read(bucket: Bucket, paths: &[PathBuf], margin: f64) -> Result<Vec<Vec<Point>>, FileError> {
    let ([low, high], scale) = (bucket.corners(), Scale::of(bucket));
    let is_far = |&point: &Point| scale.distance(point, point.clamped(low, high)) > margin + LONGEST_SEGMENT;
    let (mut parts, mut length) = (BTreeSet::new(), 0.0);
    for path in paths {
        let owner = Bucket::of_file(path).unwrap_or(bucket).corners();
        let turn = wrap_x(owner[0].x, low.x) - owner[0].x;
        for ring in polygon::read(path)?.iter().flat_map(|line| &line.rings) {
            let mut points: Vec<Point> = ring.points.iter().map(|point| Point::nearest(point.place)).collect();
            if let Some(LonLat { lon, lat }) = points.iter().find(|&&at| is_stray(at, owner)).map(|at| at.lon_lat()) {
                return Err(FileError::invalid(path, format!("the point {lon} {lat} is far outside its tile")));
            }
            length += points.windows(2).map(|ends| scale.distance(ends[0], ends[1])).sum::<f64>();
            if length > MAX_LENGTH {
                let fault = format!("the cliffs around tile {bucket} pass the limit of {} km", MAX_LENGTH / 1000.0);
                return Err(FileError::invalid(path, fault));
            }
            points.iter_mut().for_each(|point| point.x += turn);
            if points.last() < points.first() {
                points.reverse();
            }
            parts.extend(divided(&points, scale).split(is_far).filter(|part| part.len() >= 2).map(<[_]>::to_vec));
        }
    }
    Ok(joined(parts.into_iter().collect()))
}

fn is_stray(point: Point, [low, high]: [Point; 2]) -> bool {
    let inside = point.clamped(low, high);
    (point.x - inside.x).abs().max((point.y - inside.y).abs()) > UNITS_PER_DEGREE
}

fn divided(line: &[Point], scale: Scale) -> Vec<Point> {
    let parts = line.windows(2).flat_map(|ends| {
        let count = (scale.distance(ends[0], ends[1]) / LONGEST_SEGMENT) as u32 + 1;
        (0..count).map(move |part| point_between(ends[0], ends[1], f64::from(part) / f64::from(count)))
    });
    let mut points: Vec<Point> = parts.chain(line.last().copied()).collect();
    points.dedup();
    points
}

/// Joins the parts that share an end, since borders and mappers cut one cliff into several.
fn joined(mut parts: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
    let mut by_end = BTreeMap::<Point, Vec<usize>>::new();
    for (index, part) in parts.iter().enumerate() {
        [part[0], part[part.len() - 1]].into_iter().for_each(|end| by_end.entry(end).or_default().push(index));
    }
    for first in 0..parts.len() {
        let mut line = std::mem::take(&mut parts[first]);
        for _both_ends in 0..2 {
            while let Some(&end) = line.last().filter(|&&end| end != line[0])
                && let Some(&next) = by_end[&end].iter().find(|&&next| next > first && !parts[next].is_empty())
            {
                let mut part = std::mem::take(&mut parts[next]);
                if part[0] != end {
                    part.reverse();
                }
                line.extend(&part[1..]);
            }
            line.reverse();
        }
        parts[first] = line;
    }
    parts.retain(|line| !line.is_empty());
    parts
}
