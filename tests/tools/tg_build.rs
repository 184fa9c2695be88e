//! `tg-build`, on a small project made here.

mod airports;
mod cells;
mod edits;
mod finished;
mod idle;
mod init;
mod lakes;
mod land;
mod project;
mod settings;
mod shares;
mod sources;
