//! `hgtchop`.
