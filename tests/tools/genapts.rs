//! `genapts`.
