//! Why a map cannot be appended to.

#[derive(Debug, thiserror::Error)]
pub(super) enum MapError {
    #[error("not a map in plain text")]
    NotText,
    #[error("line {0}: expected the {{ of an entity; is this a map?")]
    NoEntity(usize),
    #[error("line {0}: this {{ is never closed")]
    Unclosed(usize),
    #[error("line {0}: this entity has no classname; is this a map?")]
    NoClass(usize),
    #[error("line {0}: cannot append to a map for Doom 3 or Quake 4")]
    Doom3(usize),
    #[error("cannot append Valve 220 faces to a map in {0}")]
    NotValve220(&'static str),
    #[error("cannot append {0} faces to a Quake or Half-Life map: give the map's game")]
    OtherGame(&'static str),
}
