//! `every_tool`.
