//! `tg_inspect`.
