//! `tg-build`, on a small project made here.

mod edits;
mod project;
mod settings;
mod shares;
