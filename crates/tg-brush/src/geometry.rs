//! Points, boxes and prisms with whole-number coordinates.

use std::ops::Sub;

/// The largest absolute coordinate. It keeps cross products exact in an `f64`.
pub(crate) const MAX_COORDINATE: i32 = 1_000_000;

/// X, Y and Z in the world. In surface coordinates: H, V and the height along the direction that it faces.
pub(crate) type Point = [i32; 3];

/// A point or a direction with fractions.
pub(crate) type Vector = [f64; 3];

pub(crate) fn length(vector: Vector) -> f64 {
    dot(vector, vector).sqrt()
}

pub(crate) fn unit(vector: Vector) -> Vector {
    let length = length(vector);
    vector.map(|part| part / length)
}

/// The nearest point.
pub(crate) fn whole(vector: Vector) -> Point {
    vector.map(|part| part.round() as i32)
}

pub(crate) fn minus<Number: Copy + Sub<Output = Number>>(a: [Number; 3], b: [Number; 3]) -> [Number; 3] {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

pub(crate) fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(crate) fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The normal on the side from which the corners run anticlockwise. Its length is twice the area.
pub(crate) fn normal(corners: [Point; 3]) -> [f64; 3] {
    let [a, b, c] = corners.map(|corner| corner.map(f64::from));
    cross(minus(b, a), minus(c, a))
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) min: Point,
    pub(crate) max: Point,
}

impl Bounds {
    /// The box with these opposite corners.
    pub(crate) fn between(a: Point, b: Point) -> Self {
        Self { min: [0, 1, 2].map(|axis| a[axis].min(b[axis])), max: [0, 1, 2].map(|axis| a[axis].max(b[axis])) }
    }

    pub(crate) fn at(point: Point) -> Self {
        Self { min: point, max: point }
    }

    pub(crate) fn around(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        points.into_iter().map(Self::at).reduce(Self::union)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: Self::between(self.min, other.min).min, max: Self::between(self.max, other.max).max }
    }

    pub(crate) fn grown(self, margin: i32) -> Self {
        Self { min: self.min.map(|at| at - margin), max: self.max.map(|at| at + margin) }
    }

    pub(crate) fn moved(self, by: Point) -> Self {
        let moved = |corner: Point| [0, 1, 2].map(|axis| corner[axis] + by[axis]);
        Self { min: moved(self.min), max: moved(self.max) }
    }

    /// This box with the bottom and the top of `other`.
    pub(crate) fn with_heights_of(mut self, other: Self) -> Self {
        (self.min[2], self.max[2]) = (other.min[2], other.max[2]);
        self
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// Whether the boxes overlap or touch.
    pub(crate) fn meets(self, other: Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub(crate) fn centre(self) -> Point {
        [0, 1, 2].map(|axis| self.min[axis].midpoint(self.max[axis]))
    }
}

/// A convex solid whose sides run along the third axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prism<const SIDES: usize> {
    /// The corners of the front face, anticlockwise as seen from in front.
    pub(crate) front: [Point; SIDES],
    /// The corner behind each of those.
    pub(crate) back: [Point; SIDES],
}

impl<const SIDES: usize> Prism<SIDES> {
    /// The solid from `front` to a level back face.
    pub(crate) fn down_to(front: [Point; SIDES], level: i32) -> Self {
        Self { front, back: front.map(|[h, v, _]| [h, v, level]) }
    }

    /// Three corners of each face, anticlockwise as seen from outside: the sides, then the back, then the front.
    pub(crate) fn faces(self) -> impl Iterator<Item = [Point; 3]> {
        let Self { front, back } = self;
        let sides = (0..SIDES).map(move |side| [back[side], back[(side + 1) % SIDES], front[side]]);
        sides.chain([[back[0], back[2], back[1]], [front[0], front[1], front[2]]])
    }
}

impl From<Bounds> for Prism<4> {
    fn from(Bounds { min, max }: Bounds) -> Self {
        Self::down_to([[min[0], min[1], max[2]], [max[0], min[1], max[2]], max, [min[0], max[1], max[2]]], min[2])
    }
}
