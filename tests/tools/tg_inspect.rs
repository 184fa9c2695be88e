//! `tg-inspect`, on small scenery whose every figure is known.

mod check;
mod damage;
mod diff;
mod export;
mod facts;
mod fixtures;
mod render;
mod warnings;
