//! The ground beside a river that was lowered or raised. It goes along, or the river would run in a gorge or on a dyke.

use tg_mesh::Mesh;

use crate::area::Owner;
use crate::geometry::Scale;

/// Metres of a river's change that the ground loses with each metre from it.
const FADE: f64 = 0.15;

/// The most passes over the mesh. Each carries a change at least one triangle further.
const MAX_PASSES: usize = 16;

/// How a river moves the ground.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shift {
    pub(crate) metres: f64,
    /// The river's height. The ground moves towards it, and no further.
    pub(crate) water: f64,
}

impl Shift {
    /// The stronger of this and what is left of `other` at `distance` metres.
    pub(crate) fn or_faded(self, other: Self, distance: f64) -> Self {
        let left = other.metres.abs() - FADE * distance;
        if left > self.metres.abs() { Self { metres: left.copysign(other.metres), ..other } } else { self }
    }

    pub(crate) fn applied(self, ground: f64) -> f64 {
        (ground + self.metres).max(ground.min(self.water)).min(ground.max(self.water))
    }
}

/// Hands the `shifts` of the vertices on to those around them that are free.
pub(super) fn spread(mesh: &Mesh<Owner>, scale: Scale, shifts: &mut [Shift], is_free: impl Fn(usize) -> bool) {
    let mut is_new: Vec<bool> = shifts.iter().map(|shift| shift.metres != 0.0).collect();
    for _ in 0..MAX_PASSES {
        if !is_new.contains(&true) {
            return;
        }
        let sources = std::mem::replace(&mut is_new, vec![false; shifts.len()]);
        for corners in mesh.triangles.iter().map(|corners| corners.map(|corner| corner as usize)) {
            for from in corners.into_iter().filter(|&from| sources[from]) {
                for to in corners.into_iter().filter(|&to| to != from && is_free(to)) {
                    let shift = shifts[to].or_faded(shifts[from], scale.distance(mesh.points[from], mesh.points[to]));
                    is_new[to] |= shift.metres != shifts[to].metres;
                    shifts[to] = shift;
                }
            }
        }
    }
}
