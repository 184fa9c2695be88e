//! `tg_construct`.
