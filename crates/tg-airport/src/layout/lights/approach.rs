//! Approach lighting systems. Distances are metres before the threshold.

use super::runway::Landing;
use super::{Facing, Lights, RED, WHITE, mirrored, wing};
use crate::apt_dat::airport::Approach;

/// The first distance, the last, and the step between them.
type Distances = (u16, u16, usize);

/// Rows of steady lights across the approach.
struct Rows {
    colour: &'static str,
    distances: Distances,
    has_centre: bool,
    /// On each side: the distance of the first light from the centre line, the gap to the next, and their number.
    side: (f64, f64, u32),
}

const fn centre(colour: &'static str, distances: Distances) -> Rows {
    Rows { colour, distances, has_centre: true, side: (0.0, 0.0, 0) }
}

const fn barrettes(colour: &'static str, distances: Distances) -> Rows {
    Rows { colour, distances, has_centre: true, side: (1.0, 1.0, 2) }
}

const fn sides(colour: &'static str, distances: Distances, side: (f64, f64, u32)) -> Rows {
    Rows { colour, distances, has_centre: false, side }
}

const fn at(distance: u16) -> Distances {
    (distance, distance, 1)
}

const ALSF_CENTRE: &[Rows] = &[barrettes(WHITE, (30, 900, 30))];
const ALSF_CROSSBAR: &[Rows] = &[sides(WHITE, at(300), (4.5, 1.5, 8))];
const ALSF_1_WINGS: &[Rows] = &[sides(RED, at(60), (4.5, 1.5, 3)), sides(RED, at(30), (22.5, 1.0, 5))];
const ALSF_2_CROSSBAR: &[Rows] = &[sides(WHITE, at(150), (4.25, 1.5, 4))];
const RED_SIDE_ROWS: &[Rows] = &[sides(RED, (30, 270, 30), (11.0, 1.5, 3))];
const CALVERT_1_INNER: &[Rows] = &[centre(WHITE, (30, 300, 30))];
const CALVERT_2_INNER: &[Rows] = &[centre(RED, (30, 300, 30)), sides(WHITE, (30, 270, 30), (1.5, 1.5, 2))];
const CALVERT_OUTER: &[Rows] = &[
    sides(WHITE, (330, 600, 30), (5.0, 0.0, 1)),
    centre(WHITE, (630, 900, 30)),
    sides(WHITE, (630, 900, 30), (10.0, 0.0, 1)),
    sides(WHITE, at(150), (10.0, 10.0, 4)),
    sides(WHITE, at(300), (10.0, 10.0, 5)),
    sides(WHITE, at(450), (10.0, 10.0, 6)),
    sides(WHITE, at(600), (10.0, 10.0, 7)),
    sides(WHITE, at(750), (10.0, 10.0, 8)),
];
const SALS_CENTRE: &[Rows] = &[barrettes(WHITE, (90, 450, 30)), barrettes(RED, at(60))];
const SSALS: &[Rows] = &[barrettes(WHITE, (60, 420, 60)), sides(WHITE, at(300), (4.5, 1.5, 5))];
const MALS: &[Rows] = &[barrettes(WHITE, (60, 420, 60)), sides(WHITE, at(300), (6.5, 0.75, 5))];

/// The steady lights of a system, and its flashers.
fn parts(system: Approach) -> (&'static [&'static [Rows]], Option<Distances>) {
    match system {
        Approach::Alsf1 => (&[ALSF_CENTRE, ALSF_CROSSBAR, ALSF_1_WINGS], Some((300, 900, 30))),
        Approach::Alsf2 => (&[ALSF_CENTRE, ALSF_CROSSBAR, ALSF_2_CROSSBAR, RED_SIDE_ROWS], Some((300, 900, 30))),
        Approach::Calvert => (&[CALVERT_1_INNER, CALVERT_OUTER], None),
        Approach::Calvert2 => (&[CALVERT_2_INNER, CALVERT_OUTER, RED_SIDE_ROWS], None),
        Approach::Ssalr => (&[SSALS], Some((480, 900, 60))),
        Approach::Ssalf => (&[SSALS], Some((300, 420, 60))),
        Approach::Sals => (&[SALS_CENTRE, ALSF_CROSSBAR, ALSF_1_WINGS], None),
        Approach::Malsr => (&[MALS], Some((480, 720, 60))),
        Approach::Malsf => (&[MALS], Some((300, 420, 60))),
        Approach::Mals => (&[MALS], None),
        Approach::Odals | Approach::Rail => (&[], Some((90, 450, 90))),
    }
}

/// Metres forward of the threshold, nearest first.
fn forward((first, last, step): Distances) -> impl Iterator<Item = f64> {
    (first..=last).step_by(step).map(|distance| -f64::from(distance))
}

impl Lights {
    pub(super) fn approach(&mut self, &Landing { axis, facing, half_width, .. }: &Landing, system: Approach) {
        let (steady, flashers) = parts(system);
        for &Rows { colour, distances, has_centre, side: (first, gap, count) } in steady.iter().copied().flatten() {
            for distance in forward(distances) {
                self.steady(colour, facing, has_centre.then(|| axis.at(distance, 0.0)));
                self.steady(colour, facing, mirrored(axis, distance, wing(first, gap, count)));
            }
        }
        let Some(flashers) = flashers else { return };
        let flashers = forward(flashers).map(|distance| axis.at(distance, 0.0));
        if system == Approach::Odals {
            self.unit("RWY_ODALS_LIGHTS", Facing::UP, mirrored(axis, 0.0, [half_width + 14.0]).chain(flashers));
        } else {
            self.unit("RWY_SEQUENCED_LIGHTS", facing, flashers);
        }
    }
}
