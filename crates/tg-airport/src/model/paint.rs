//! Painted lines as decals: convex pieces that each lie just above a flat part of the mesh.

use geo::Vector2DOps;
use rayon::prelude::*;
use tg_core::geodesy::Vector;

use crate::elevation::DrapedMesh;
use crate::geometry::{Xy, convex};
use crate::layout::stripes::{Piece, STRIPES_PER_TASK, Stripe};

/// How far paint lies above the ground, in metres: ten times a model's rounding, and too little to be seen.
const LIFT: f64 = 0.01;

/// Triangles that are within this many metres of one plane under a piece of paint count as one.
const FLATNESS: f64 = 0.002;

/// A convex piece of a stripe that lies flat on the ground.
pub(crate) struct Decal<'a> {
    pub(crate) stripe: &'a Stripe,
    /// The airport whose ground it lies on.
    pub(crate) airport: usize,
    pub(crate) corners: Vec<Corner>,
}

#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub(crate) at: Xy,
    /// In ECEF, lift included.
    pub(crate) point: Vector,
}

/// Cuts each piece along the triangles beneath, unless they are flat under it.
pub(crate) fn decals<'a>(pieces: Vec<Piece<'a>>, draped: &DrapedMesh) -> Vec<Decal<'a>> {
    let decals_of = |Piece { stripe, corners }: Piece<'a>| {
        let mut parts: Vec<_> = draped.plan.parts_of(&corners).filter_map(|part| lay(stripe, part, draped)).collect();
        if let Some(uncut) = in_one(&corners, &parts, draped.up) {
            parts.truncate(1);
            parts[0].corners = uncut;
        }
        parts
    };
    pieces.into_par_iter().with_min_len(STRIPES_PER_TASK).flat_map_iter(decals_of).collect()
}

fn lay<'a>(stripe: &'a Stripe, (triangle, part): (usize, Vec<Xy>), draped: &DrapedMesh) -> Option<Decal<'a>> {
    let corner = |at| Corner { at, point: draped.on_triangle(triangle, at) + draped.up * LIFT };
    let airport = draped.plan.mesh.owners[triangle]?.airport;
    Some(Decal { stripe, airport, corners: part.into_iter().map(corner).collect() })
}

/// The corners of `piece`, if its `parts` make up all of it and lie so flat that it need not be cut.
fn in_one(piece: &[Xy], parts: &[Decal], up: Vector) -> Option<Vec<Corner>> {
    let all_corners = || parts.iter().flat_map(|part| &part.corners);
    let area_of = |part: &Decal| convex::area(&part.corners.iter().map(|corner| corner.at).collect::<Vec<_>>());
    if parts.len() < 2
        || parts.iter().any(|part| part.airport != parts[0].airport)
        || parts.iter().map(area_of).sum::<f64>() < convex::area(piece) * 0.999
    {
        return None;
    }
    let corners = piece.iter().map(|&at| all_corners().find(|corner| corner.at == at).copied());
    let corners: Vec<_> = corners.collect::<Option<_>>()?;
    let [origin, b, c] = *corners.first_chunk()?;
    let measure = |corner: &Corner| (corner.at - origin.at, (corner.point - origin.point).dot(up));
    let ((to_b, rise_b), (to_c, rise_c)) = (measure(&b), measure(&c));
    let slope = (to_c.right() * rise_b - to_b.right() * rise_c) / to_b.wedge_product(to_c);
    // The ground and the uncut paint both stay between the lowest and the highest of these corners.
    let off_plane = all_corners().map(measure).map(|(offset, rise)| rise - slope.dot_product(offset));
    let (low, high) = off_plane.fold((0.0, 0.0), |(low, high), off| (off.min(low), off.max(high)));
    (slope.is_finite() && high - low <= FLATNESS).then_some(corners)
}
