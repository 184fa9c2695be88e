//! Parsing object lists.

use std::path::{Path, PathBuf};

use tg_core::FileError;
use tg_core::geodesy::{LonLat, Position};
use tg_mesh::stg;

/// Keywords that start like these are followed by a name and a position. `true` if the name is of a file beside the
/// list; a shared model is in FlightGear's own data, and a sign's name is its text.
const PLACED: [(&str, bool); 6] = [
    ("OBJECT_SHARED", false),
    ("OBJECT_SIGN", false),
    ("OBJECT_STATIC", true),
    ("OBJECT_BUILDING_MESH", true),
    ("OBJECT_ROAD", true),
    ("OBJECT_RAILWAY", true),
];

#[derive(Debug, PartialEq)]
pub(crate) struct Object {
    pub(crate) keyword: String,
    pub(crate) name: String,
    pub(crate) position: Option<Position>,
    /// Whether the name is that of a file beside the list.
    pub(crate) is_local: bool,
}

impl Object {
    /// The file beside `list` that it names, gzipped or not, if it is there.
    pub(crate) fn file(&self, list: &Path) -> Option<PathBuf> {
        [".gz", ""]
            .into_iter()
            .map(|ending| list.with_file_name(self.name.clone() + ending))
            .find(|file| file.is_file())
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<Object>, FileError> {
    let entries = stg::read(path)?;
    let parse = |entry: &stg::Entry| {
        parse(entry).map_err(|fault| FileError::invalid(path, format!("line {}: {fault}", entry.line)))
    };
    entries.iter().filter(|entry| !entry.text.starts_with('#')).map(parse).collect()
}

fn parse(entry: &stg::Entry) -> Result<Object, &'static str> {
    let words: Vec<&str> = entry.text.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
    let is_keyword = |word: &str| word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let (keyword, name, rest) = match &words[..] {
        [keyword, name, rest @ ..] if is_keyword(keyword) => (*keyword, *name, rest),
        _ => return Err("expected a keyword in capitals, such as OBJECT, and a name"),
    };
    let (position, is_local) = match PLACED.iter().find(|(start, _)| keyword.starts_with(start)) {
        Some(&(_, is_local)) => {
            (Some(position(rest).ok_or("expected a longitude, a latitude and a height after the name")?), is_local)
        }
        None => (None, entry.model().is_some() || keyword.ends_with("_LIST")),
    };
    Ok(Object { keyword: keyword.to_owned(), name: name.to_owned(), position, is_local })
}

fn position(words: &[&str]) -> Option<Position> {
    let [lon, lat, height] = words.first_chunk()?.map(|word| word.parse::<f64>().unwrap_or(f64::NAN));
    (lon.abs() <= 360.0 && lat.abs() <= 90.0 && height.is_finite()).then(|| LonLat::new(lon, lat).at_height(height))
}
