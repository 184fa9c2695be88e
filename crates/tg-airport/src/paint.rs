//! Painted lines, as convex pieces that do not overlap and that each lie on one triangle of the ground.

use crate::airport::Paint;
use crate::cells::Cells;
use crate::convex;
use crate::curve::{Leg, Run};
use crate::ground::Ground;
use crate::plane::Xy;

/// How far paint lies above the ground, in metres: ten times a model's rounding, and too little to be seen.
pub(crate) const LIFT: f64 = 0.01;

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

/// What is seen of a stripe on one triangle.
pub(crate) struct Dab<'a> {
    pub(crate) stripe: &'a Stripe,
    pub(crate) triangle: usize,
    pub(crate) corners: Vec<Xy>,
}

pub(crate) fn stripes(run: &Run<Paint>) -> impl Iterator<Item = Stripe> {
    run.legs().into_iter().scan(0.0, |phase: &mut f64, leg| {
        let stripe = Stripe::new(run.kind, leg, *phase);
        *phase = (*phase + leg.length).fract();
        Some(stripe)
    })
}

/// Cuts each stripe by those before it, and then along the triangles beneath. Paint beyond the ground is left out.
pub(crate) fn dabs<'a>(stripes: &'a [Stripe], ground: &Ground) -> Vec<Dab<'a>> {
    let cells = Cells::new(stripes);
    let mut dabs = Vec::new();
    for (index, stripe) in stripes.iter().enumerate() {
        let earlier = cells.near(&stripe.corners).into_iter().take_while(|&other| other < index);
        for piece in uncovered(stripe, earlier.map(|other| &stripes[other])) {
            dabs.extend(ground.parts_of(&piece).map(|(triangle, corners)| Dab { stripe, triangle, corners }));
        }
    }
    dabs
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
