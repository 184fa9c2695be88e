//! Why an input cannot be understood, or the output not written.

use crate::messages::Failure;

#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum InputError {
    #[error("line {line}: the text ends where {due} is due")]
    CutShort { line: usize, due: &'static str },
    #[error("line {line}: `{word:.40}` stands where {due} is due")]
    WrongWord { line: usize, word: String, due: &'static str },
    #[error("line {line}: the point {lon:?} {lat:?} {height:?} is not on the earth")]
    OffTheEarth { line: usize, lon: f64, lat: f64, height: f64 },
    #[error("a triangle uses vertex {0}, which is missing or not a number")]
    BadVertex(u32),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum OutputError {
    #[error("GDAL writes no vector format named {0}; `ogrinfo --formats` lists them")]
    UnknownFormat(String),
    #[error("cannot create: {0}")]
    Create(Failure),
    #[error("cannot write: {0}")]
    Write(Failure),
}
