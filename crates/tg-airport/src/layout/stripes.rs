//! Painted lines in plan view, as convex pieces that do not overlap.

use geo::Vector2DOps;
use rayon::prelude::*;

use super::curve::{Leg, Run};
use crate::apt_dat::airport::Paint;
use crate::geometry::{GridIndex, Region, Xy, convex, edges};

/// Fewer stripes than this are not worth handing to another thread.
pub(crate) const STRIPES_PER_TASK: usize = 500;

/// The paint along one straight part of a line, mitred to the parts before and after it.
pub(crate) struct Stripe {
    pub(crate) material: &'static str,
    leg: Leg,
    half_width: f64,
    /// The metres of line before it, less whole repeats of the texture.
    phase: f64,
    corners: Vec<Xy>,
}

impl AsRef<[Xy]> for Stripe {
    fn as_ref(&self) -> &[Xy] {
        &self.corners
    }
}

impl Stripe {
    fn new(paint: Paint, leg: Leg, phase: f64) -> Self {
        let half_width = paint.width / 2.0;
        let Leg { axis, length, slants: [rear, front] } = leg;
        // On the inside of a tight bend the two joints meet before they reach the edge.
        let side = |right: f64| match length + right * (front - rear) > 0.0 {
            true => (axis.at(right * rear, right), Some(axis.at(length + right * front, right))),
            false => (axis.at(rear * length / (rear - front), length / (rear - front)), None),
        };
        let ((rear_left, front_left), (rear_right, front_right)) = (side(-half_width), side(half_width));
        let corners = [Some(rear_left), Some(rear_right), front_right, front_left].into_iter().flatten().collect();
        Self { material: paint.material, leg, half_width, phase, corners }
    }

    /// u falls from 0 at the left to -1 at the right. v falls by 1 a metre, and is the same all along a joint.
    pub(crate) fn texture_at(&self, at: Xy) -> [f64; 2] {
        let Leg { axis, length, slants: [rear, front] } = self.leg;
        let [forward, right] = axis.measure(at);
        let share = (forward - right * rear) / (length + right * (front - rear)).max(1e-9);
        [-(0.5 + 0.5 * right / self.half_width).clamp(0.0, 1.0), -(self.phase + length * share.clamp(0.0, 1.0))]
    }
}

pub(crate) fn stripes(run: &Run<Paint>) -> impl Iterator<Item = Stripe> {
    run.legs().into_iter().scan(0.0, |phase: &mut f64, leg| {
        let stripe = Stripe::new(run.kind, leg, *phase);
        *phase = (*phase + leg.length).fract();
        Some(stripe)
    })
}

/// The stripes of `runs` that are not wholly inside `base`.
pub(crate) fn beyond(base: &Region, runs: &[Run<Paint>]) -> Region {
    if runs.is_empty() {
        return Region::default();
    }
    let sides: Vec<[Xy; 2]> = base.rings().flat_map(|ring| edges(&ring).map(Into::into).collect::<Vec<_>>()).collect();
    let cells = GridIndex::new(&sides);
    let mut strays = Vec::new();
    for run in runs {
        // A run stays inside or outside until it meets the base's outline, which saves most of the tests against all sides.
        let mut is_inside = None;
        for Stripe { corners, .. } in stripes(run) {
            let meets_outline = cells.near(&corners).into_iter().any(|side| convex::overlap(&corners, &sides[side]));
            is_inside = (!meets_outline).then(|| is_inside.unwrap_or_else(|| surround(&sides, middle(&corners))));
            if is_inside != Some(true) {
                strays.push(Region::simple(&corners));
            }
        }
    }
    strays.into_iter().collect()
}

fn middle(corners: &[Xy]) -> Xy {
    corners.iter().fold(Xy::zero(), |sum, &corner| sum + corner) / corners.len() as f64
}

/// Whether an odd number of `sides` pass east of `at`.
fn surround(sides: &[[Xy; 2]], at: Xy) -> bool {
    let level = sides.iter().filter(|[from, to]| (from.y > at.y) != (to.y > at.y));
    level.filter(|&&[from, to]| ((to - from).wedge_product(at - from) > 0.0) == (to.y > from.y)).count() % 2 == 1
}

/// The part of a stripe that no earlier one covers, or a convex piece of that part.
pub(crate) struct Piece<'a> {
    pub(crate) stripe: &'a Stripe,
    pub(crate) corners: Vec<Xy>,
}

/// Clips each stripe by those before it.
pub(crate) fn pieces(stripes: &[Stripe]) -> Vec<Piece<'_>> {
    let cells = GridIndex::new(stripes);
    let pieces_of = |index: usize| {
        let stripe = &stripes[index];
        let earlier = cells.near(&stripe.corners).into_iter().take_while(|&other| other < index);
        uncovered(stripe, earlier.map(|other| &stripes[other]))
            .into_iter()
            .map(move |corners| Piece { stripe, corners })
    };
    (0..stripes.len()).into_par_iter().with_min_len(STRIPES_PER_TASK).flat_map_iter(pieces_of).collect()
}

fn uncovered<'a>(stripe: &Stripe, covers: impl Iterator<Item = &'a Stripe>) -> Vec<Vec<Xy>> {
    let mut pieces = vec![stripe.corners.clone()];
    for cover in covers.map(|cover| &cover.corners).filter(|cover| convex::overlap(&stripe.corners, cover)) {
        let covered: Vec<_> = pieces.extract_if(.., |piece| convex::overlap(piece, cover)).collect();
        pieces.extend(covered.into_iter().flat_map(|piece| convex::difference(piece, cover)));
        if pieces.is_empty() {
            break;
        }
    }
    pieces
}
