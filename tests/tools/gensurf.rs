//! `gensurf`.
