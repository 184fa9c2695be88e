//! A runway in plan view, and the shapes of its sections and shoulders.

use super::sections::{Half, Section};
use super::{LONGEST_EDGE, Mapping, Patch, Rank};
use crate::apt_dat::airport::{Covering, Runway};
use crate::geometry::{Axis, Projection, Xy, steps};

/// A runway with its measurements.
#[derive(Clone, Copy)]
pub(crate) struct Strip<'a> {
    pub(crate) runway: &'a Runway,
    /// From the first end towards the second.
    pub(crate) axis: Axis,
    pub(crate) length: f64,
    /// As in the file, but shortened in proportion if the thresholds would pass each other.
    pub(crate) displacements: [f64; 2],
}

/// The points across the runway where two sections meet. Both use these very points, so no gap opens.
struct Joint {
    left: Xy,
    /// The point on the centre line, where a two-digit designator needs one.
    centre: Option<Xy>,
    right: Xy,
    /// The outer corners of the shoulders.
    beyond: [Xy; 2],
}

impl Joint {
    fn reversed(&self) -> Self {
        Self { left: self.right, centre: self.centre, right: self.left, beyond: [self.beyond[1], self.beyond[0]] }
    }
}

impl<'a> Strip<'a> {
    pub(crate) fn new(runway: &'a Runway, projection: &Projection) -> Self {
        let [near, far] = &runway.ends;
        let (axis, length) = Axis::between(projection.project(near.place), projection.project(far.place));
        let scale = (length / (near.displacement + far.displacement)).min(1.0);
        Self { runway, axis, length, displacements: [near.displacement * scale, far.displacement * scale] }
    }

    /// The axis that starts at end 0 or 1 and looks along the runway.
    pub(crate) fn axis_from(&self, end: usize) -> Axis {
        if end == 0 { self.axis } else { self.axis.moved(self.length, 0.0).reversed() }
    }

    /// The runway and its overruns, grown by a margin at each end and another on each side.
    pub(crate) fn grown(&self, lengthwise: f64, sideways: f64) -> [Xy; 4] {
        let [near, far] = &self.runway.ends;
        let span = [-near.overrun - lengthwise, self.length + far.overrun + lengthwise];
        self.axis.strip(span, self.runway.width + 2.0 * sideways)
    }

    /// The width of its shoulder in metres, or 0 without one.
    pub(crate) fn shoulder_width(&self) -> f64 {
        self.shoulder().map_or(0.0, |(_, width)| width)
    }

    fn shoulder(&self) -> Option<(String, f64)> {
        super::shoulder(self.runway.covering, self.runway.shoulder, self.runway.width / 4.0)
    }

    pub(super) fn patches(&self) -> Vec<Patch> {
        let halves = [0, 1].map(|end| self.sections(end));
        let joints = self.joints(&halves);
        let far_joints: Vec<_> = joints.iter().rev().map(Joint::reversed).collect();
        let mut patches = Vec::new();
        for (end, joints) in [joints, far_joints].iter().enumerate() {
            for (section, pair) in halves[end].iter().zip(joints.windows(2)) {
                let axis = self.axis_from(end).moved(section.from, 0.0);
                patches.extend(self.surfaces(section, axis, &pair[0], &pair[1]));
                patches.extend(self.shoulders(section, axis, &pair[0], &pair[1]).into_iter().flatten());
            }
        }
        patches
    }

    fn sections(&self, end: usize) -> Vec<Section> {
        let [displacement, other] = [self.displacements[end], self.displacements[1 - end]];
        // A threshold past the midpoint moves the meeting of the halves to halfway between the thresholds.
        let shift = if displacement.max(other) < self.length / 2.0 { 0.0 } else { displacement - other };
        let half = Half { end: &self.runway.ends[end], displacement, middle: (self.length + shift) / 2.0 };
        match self.runway.covering {
            Covering::Paved(_) => half.paved(self.length, self.runway.width),
            other => super::unpaved_strip(other).map_or_else(Vec::new, |material| half.unpaved(material)),
        }
    }

    /// The joints from the first end to the second, as seen from the first.
    fn joints(&self, [near, far]: &[Vec<Section>; 2]) -> Vec<Joint> {
        let near = near.iter().map(|section| (section.from, section.to, section));
        let far = far.iter().rev().map(|section| (self.length - section.to, self.length - section.from, section));
        let (half, outer) = (self.runway.width / 2.0, self.runway.width / 2.0 + self.shoulder_width());
        let joint = |distance: f64| Joint {
            left: self.axis.at(distance, -half),
            centre: None,
            right: self.axis.at(distance, half),
            beyond: [self.axis.at(distance, -outer), self.axis.at(distance, outer)],
        };
        let mut joints = Vec::new();
        for (index, (from, to, section)) in near.chain(far).enumerate() {
            if index == 0 {
                joints.push(joint(from));
            }
            joints.push(joint(to));
            if section.textures.len() > 1 {
                joints[index..].iter_mut().for_each(|joint| joint.centre = Some((joint.left + joint.right) / 2.0));
            }
        }
        joints
    }

    fn surfaces(&self, section: &Section, axis: Axis, rear: &Joint, front: &Joint) -> Vec<Patch> {
        let rings = match (section.textures.len(), rear.centre.zip(front.centre)) {
            (2, Some((back, ahead))) => {
                vec![lane(&[rear.left, back], &[front.left, ahead]), lane(&[back, rear.right], &[ahead, front.right])]
            }
            _ => {
                let [back, ahead] = [rear, front].map(|joint| {
                    [Some(joint.left), joint.centre, Some(joint.right)].into_iter().flatten().collect::<Vec<_>>()
                });
                vec![lane(&back, &ahead)]
            }
        };
        let width = self.runway.width / rings.len() as f64;
        let repeat = [width / section.u_end, (section.to - section.from) / (1.0 - section.v_start)];
        let patch = |(index, (ring, texture)): (usize, (Vec<Xy>, &String))| {
            let corner = axis.moved(-section.v_start * repeat[1], index as f64 * width - self.runway.width / 2.0);
            let material = match self.runway.covering {
                Covering::Paved(paving) => paving.material(texture),
                _ => texture.clone(),
            };
            let mapping = match self.runway.covering {
                Covering::Snow => Mapping::tiled(self.axis, &material),
                _ => Mapping::once(corner, repeat),
            };
            Patch { rank: Rank::Runway, rings: vec![ring], material, mapping }
        };
        rings.into_iter().zip(&section.textures).enumerate().map(patch).collect()
    }

    fn shoulders(&self, section: &Section, axis: Axis, rear: &Joint, front: &Joint) -> Option<[Patch; 2]> {
        let (material, width) = self.shoulder()?;
        let left = lane(&[rear.beyond[0], rear.left], &[front.beyond[0], front.left]);
        let right = lane(&[rear.right, rear.beyond[1]], &[front.right, front.beyond[1]]);
        let repeat = self.runway.width / section.textures.len() as f64;
        Some([(left, -1.0), (right, 1.0)].map(|(ring, side)| Patch {
            rank: Rank::RunwayShoulder,
            rings: vec![ring],
            material: material.clone(),
            mapping: Mapping::band(axis.moved(0.0, side * self.runway.width / 2.0), [side * width, repeat]),
        }))
    }
}

/// The ring between two rows of points that each run from left to right.
///
/// Both sides are divided from the rear, so that the lane beside it gets the same points.
fn lane(rear: &[Xy], front: &[Xy]) -> Vec<Xy> {
    let side = |from: Xy, to: Xy| {
        let count = (Axis::between(from, to).1 / LONGEST_EDGE) as usize + 1;
        steps(from, to, count).take(count - 1).collect::<Vec<_>>()
    };
    let (left, right) = (side(rear[0], front[0]), side(rear[rear.len() - 1], front[front.len() - 1]));
    rear.iter().chain(&right).chain(front.iter().rev()).chain(left.iter().rev()).copied().collect()
}
