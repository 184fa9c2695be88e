//! Digests, and records of what was made from what. Content decides; file times only spare reading it again.

mod digest;
mod entry;
pub mod index;
mod stamp;
mod status;

pub use digest::Digest;
pub use entry::{load, store};
pub use stamp::{Reason, Stamp};
