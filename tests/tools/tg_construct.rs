//! `tg-construct`, on work folders made here and read back as triangles.

mod borders;
mod cliffs;
mod cover;
mod faults;
mod heights;
mod lakes;
mod real;
mod rivers;
mod roads;
pub(crate) mod scenery;
mod sea;
pub(crate) mod work;
