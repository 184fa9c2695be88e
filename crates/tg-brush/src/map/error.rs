//! Why a map cannot be appended to.

#[derive(Debug, thiserror::Error)]
pub(super) enum MapError {
    #[error("not a map in plain text")]
    NotText,
    #[error("line {0}: expected the {{ of an entity; is this a map?")]
    NoEntity(usize),
    #[error("line {0}: this {{ is never closed")]
    Unclosed(usize),
    #[error("line {0}: the first entity is not worldspawn")]
    NoWorldspawn(usize),
    #[error("line {0}: cannot append to a map of brush primitives")]
    BrushPrimitives(usize),
    #[error("cannot append Valve 220 faces to a map in the standard syntax")]
    NotValve220,
    #[error("cannot append {0} faces to a Quake or Half-Life map: give the map's game")]
    OtherGame(&'static str),
}
