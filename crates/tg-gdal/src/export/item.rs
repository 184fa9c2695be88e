//! What the inputs give and the writer takes.

use std::sync::Arc;

use tg_core::geodesy::Position;

/// One feature of the output.
#[derive(Debug, PartialEq)]
pub(super) struct Item {
    pub(super) material: Arc<str>,
    pub(super) shape: Shape,
}

#[derive(Debug, PartialEq)]
pub(super) enum Shape {
    Point(Position),
    /// An outline and its holes, without the closing repeat.
    Polygon(Vec<Vec<Position>>),
}
