//! A helipad: if it is paved, a marked square in a rectangle, and its shoulders.

use super::{LONGEST_EDGE, Mapping, PAVEMENT_REPEAT, Patch, Rank};
use crate::apt_dat::airport::{Covering, Helipad};
use crate::geometry::{Axis, Projection, Rectangle, Xy, subdivided};

const SHOULDER_WIDTH: f64 = 6.0;

/// The width of its shoulder in metres, or 0 without one.
pub(crate) fn shoulder_width(helipad: &Helipad) -> f64 {
    super::shoulder(helipad.covering, helipad.shoulder, SHOULDER_WIDTH).map_or(0.0, |(_, width)| width)
}

/// A grass pad is mown like a runway, or it could not be told from the grass around it.
fn unpaved_material(covering: Covering) -> Option<String> {
    match covering {
        Covering::Grass => super::unpaved_strip(covering).map(str::to_owned),
        _ => super::area_material(covering),
    }
}

pub(super) fn patches(helipad: &Helipad, projection: &Projection) -> Vec<Patch> {
    let Rectangle { centre, heading, length, width } = helipad.rectangle;
    let axis = projection.axis(centre, heading);
    let patch = |rank, corners: &[Xy], material, mapping| Patch {
        rank,
        rings: vec![subdivided(corners, LONGEST_EDGE)],
        material,
        mapping,
    };

    let side = length.min(width);
    let (square, whole) = (axis.centred(side, side), axis.centred(length, width));
    let Covering::Paved(paving) = helipad.covering else {
        let unpaved =
            |material: String| patch(Rank::Helipad, &whole, material.clone(), Mapping::tiled(axis, &material));
        return unpaved_material(helipad.covering).map(unpaved).into_iter().collect();
    };
    let marked = Mapping::once(axis.moved(side / 2.0, side / 2.0), [-side; 2]);
    let mut patches = vec![patch(Rank::Helipad, &square, paving.material("heli"), marked)];

    // The shapes meet corner to corner, so rounding opens no gap between them.
    let plain = Mapping::repeating(axis, [-PAVEMENT_REPEAT; 2]);
    let shoulder = super::shoulder(helipad.covering, helipad.shoulder, SHOULDER_WIDTH);
    for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        let is_beyond_square = if from % 2 == 0 { length > side } else { width > side };
        if is_beyond_square {
            let rest = [whole[from], whole[to], square[to], square[from]];
            patches.push(patch(Rank::Helipad, &rest, paving.material("tiedown"), plain));
        }
        if let Some((material, breadth)) = &shoulder {
            let outer = axis.centred(length + 2.0 * breadth, width + 2.0 * breadth);
            let mapping = Mapping::band(Axis::between(whole[from], whole[to]).0, [*breadth, PAVEMENT_REPEAT]);
            let mut corners = vec![whole[from], outer[from], outer[to], whole[to]];
            corners.extend([square[to], square[from]].into_iter().filter(|_| !is_beyond_square));
            patches.push(patch(Rank::HelipadShoulder, &corners, material.clone(), mapping));
        }
    }
    patches
}
