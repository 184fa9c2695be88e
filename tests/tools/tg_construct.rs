//! `tg-construct`, on work folders made here and read back as triangles.

mod borders;
mod cover;
mod faults;
mod heights;
mod real;
pub(crate) mod scenery;
mod work;
