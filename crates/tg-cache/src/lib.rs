//! Digests, and records of what was made from what. Only content counts: no clock and no file time is read.

mod digest;
mod entry;
mod stamp;

pub use digest::Digest;
pub use entry::{load, store};
pub use stamp::{Reason, Stamp};
