//! Where a perspective view is seen from.

use tg_core::geodesy::Position;

/// An eye, and the direction in which it looks.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Camera {
    /// Its place, and its height in metres.
    pub position: Position,
    /// Whether the height counts from the ground beneath, not from sea level.
    pub is_above_ground: bool,
    /// Degrees clockwise from north.
    pub heading: f64,
    /// Degrees above the horizontal, from -90 to 90.
    pub pitch: f64,
    /// Degrees from the picture's left side to its right, under 180.
    pub field_of_view: f64,
}

impl Camera {
    /// A camera that looks 10 degrees down, and sees 60 degrees across.
    pub fn new(position: Position, heading: f64) -> Self {
        Self { position, is_above_ground: false, heading, pitch: -10.0, field_of_view: 60.0 }
    }
}
