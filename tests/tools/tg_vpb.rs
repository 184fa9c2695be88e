//! `tg-vpb`, on made-up work folders, and what OpenSceneGraph and `tg-inspect` make of its cells.

mod cells;
mod faults;
mod ground;
mod inspect;
mod lines;
mod osgconv;
mod real;
