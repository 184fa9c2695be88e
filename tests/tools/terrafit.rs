//! `terrafit`.
