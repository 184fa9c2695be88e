//! What tiles know of each other, and how they agree on the sides that they share.

mod existing;
mod lake_level;
mod perimeter;
mod profile;
mod rim;
mod seam;
mod survey;

pub(crate) use perimeter::Perimeter;
pub(crate) use rim::Rim;
pub(crate) use seam::{Seam, SeamVertex};
pub(crate) use survey::Survey;
