//! The six ways that a surface can face.

use std::str::FromStr;

use super::choices::{UnknownChoice, choose};
use crate::geometry::{Bounds, Point};

/// The way that a surface faces. The order is that of GenSurf's numbers, 0 to 5.
///
/// ```
/// use tg_brush::Plane;
///
/// assert_eq!("wall-90".parse(), Ok(Plane::Wall90));
/// assert_eq!("1".parse(), Ok(Plane::Ceiling));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    /// Faces +Z; H is X and V is Y.
    Ground,
    /// Faces -Z; H is X and V is Y.
    Ceiling,
    /// Faces +X; H is Y and V is Z.
    Wall0,
    /// Faces +Y; H is X and V is Z.
    Wall90,
    /// Faces -X; H is Y and V is Z.
    Wall180,
    /// Faces -Y; H is X and V is Z.
    Wall270,
}

impl FromStr for Plane {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::named(text).map_err(|fault| fault.to_string())
    }
}

impl Plane {
    pub(super) fn named(text: &str) -> Result<Self, UnknownChoice> {
        let choices = [
            ("ground", Self::Ground),
            ("ceiling", Self::Ceiling),
            ("wall-0", Self::Wall0),
            ("wall-90", Self::Wall90),
            ("wall-180", Self::Wall180),
            ("wall-270", Self::Wall270),
        ];
        choose(text, &choices).map_err(|UnknownChoice(names)| UnknownChoice(names + ", or 0 to 5"))
    }

    pub(crate) const ALL: [Self; 6] =
        [Self::Ground, Self::Ceiling, Self::Wall0, Self::Wall90, Self::Wall180, Self::Wall270];

    /// The direction that the surface faces.
    pub(crate) fn facing(self) -> Point {
        self.to_world([0, 0, 1])
    }

    /// The world points of a face whose `corners` run anticlockwise as seen from outside. A map wants them clockwise.
    pub(crate) fn to_face_points(self, corners: [Point; 3]) -> [Point; 3] {
        let [a, b, c] = corners.map(|corner| self.to_world(corner));
        if self.is_mirrored() { [a, b, c] } else { [a, c, b] }
    }

    /// 1 if the surface faces along its height axis, -1 if against it.
    pub(crate) fn sign(self) -> i32 {
        if matches!(self, Self::Ceiling | Self::Wall180 | Self::Wall270) { -1 } else { 1 }
    }

    /// The direction that a wall faces, in degrees anticlockwise from +X.
    pub(crate) fn heading(self) -> Option<i32> {
        match self {
            Self::Ground | Self::Ceiling => None,
            Self::Wall0 => Some(0),
            Self::Wall90 => Some(90),
            Self::Wall180 => Some(180),
            Self::Wall270 => Some(270),
        }
    }

    /// Whether H, V and the height form a left-handed set, which reverses every winding.
    pub(crate) fn is_mirrored(self) -> bool {
        matches!(self, Self::Ceiling | Self::Wall90 | Self::Wall180)
    }

    pub(crate) fn to_world(self, [h, v, facing]: Point) -> Point {
        let height = self.sign() * facing;
        match self {
            Self::Ground | Self::Ceiling => [h, v, height],
            Self::Wall0 | Self::Wall180 => [height, h, v],
            Self::Wall90 | Self::Wall270 => [h, height, v],
        }
    }

    pub(crate) fn to_surface(self, [x, y, z]: Point) -> Point {
        let [h, v, height] = match self {
            Self::Ground | Self::Ceiling => [x, y, z],
            Self::Wall0 | Self::Wall180 => [y, z, x],
            Self::Wall90 | Self::Wall270 => [x, z, y],
        };
        [h, v, self.sign() * height]
    }

    pub(crate) fn bounds_to_surface(self, bounds: Bounds) -> Bounds {
        Bounds::between(self.to_surface(bounds.min), self.to_surface(bounds.max))
    }

    pub(crate) fn bounds_to_world(self, bounds: Bounds) -> Bounds {
        Bounds::between(self.to_world(bounds.min), self.to_world(bounds.max))
    }
}
