//! Which files are terrain files, and of what kind.

use std::fs;
use std::path::{Path, PathBuf};

use tg_core::bucket::Bucket;
use tg_core::report::Reporter;
use tg_core::{FileError, files, gzip, polygon};
use tg_vpb::Cell;

use crate::objects;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Grid,
    Fit,
    Polygons,
    Cliffs,
    Mesh,
    ObjectList,
    /// The root file or the archive of a cell of World Scenery 3.0, which stands for all of its files.
    Cell,
}

const ENDINGS: [(&str, Kind); 8] = [
    (".arr", Kind::Grid),
    (".arr.rectified", Kind::Grid),
    (".arr.new", Kind::Grid),
    (".fit", Kind::Fit),
    (".cliffs", Kind::Cliffs),
    (".btg", Kind::Mesh),
    (".stg", Kind::ObjectList),
    (".ind", Kind::ObjectList),
];

/// A terrain file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    pub(crate) kind: Kind,
    bucket: Option<Bucket>,
}

impl Entry {
    /// The file at `path`, if it is named like a terrain file. Hidden files, such as the `._*` of macOS, are not.
    pub(crate) fn by_name(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        let by_ending = ENDINGS.iter().find(|(ending, _)| name.ends_with(ending)).map(|&(_, kind)| kind);
        let by_ending = by_ending.or_else(|| is_cell(&path).then_some(Kind::Cell));
        let kind = by_ending.or_else(|| polygon::is_polygon_file(&path).then_some(Kind::Polygons))?;
        (!name.starts_with('.')).then(|| Self::new(path, kind))
    }

    fn new(path: PathBuf, kind: Kind) -> Self {
        let bucket = Bucket::of_file(&path).filter(|&bucket| kind != Kind::Mesh || !is_airport(&path, bucket));
        Self { path, kind, bucket }
    }

    /// A file that the user named, and may have renamed.
    fn by_name_or_content(path: &Path) -> Result<Self, FileError> {
        if let Some(entry) = Self::by_name(path.to_owned()) {
            return Ok(entry);
        }
        let kind = match gzip::read(path)?[..] {
            [b'R', b'A', b'G', b'T', ..] => Kind::Grid,
            [_, 0, b'G', b'S', ..] => Kind::Mesh,
            _ if files::has_extension(path, &["osgb"]) => {
                return Err(FileError::invalid(
                    path,
                    "give the cell's root file, such as ws_e006n43.osgb, or a folder",
                ));
            }
            _ if polygon::read(path).is_ok() => Kind::Polygons,
            _ => return Err(FileError::invalid(path, "not a grid, fit, polygon, .btg, .stg or .ind file")),
        };
        Ok(Self::new(path.to_owned(), kind))
    }

    /// The bucket that the file is named after.
    pub(crate) fn bucket(&self) -> Option<Bucket> {
        self.bucket
    }

    /// The bucket, if the file is a finished tile and not an airport.
    pub(crate) fn tile(&self) -> Option<Bucket> {
        self.bucket().filter(|_| self.kind == Kind::Mesh)
    }
}

/// An archive outside a folder of ten degrees is something else, such as a download that is named after its place.
fn is_cell(path: &Path) -> bool {
    let folder = std::path::absolute(path).ok().and_then(|path| Some(path.parent()?.with_extension("zip")));
    let is_placed = || folder.is_some_and(|folder| Cell::of_file(&folder).is_some());
    Cell::of_file(path).is_some() && (files::has_extension(path, &["osgb"]) || is_placed())
}

/// Whether a mesh that is named like the tile of `bucket` is an airport whose id is all digits.
fn is_airport(mesh: &Path, bucket: Bucket) -> bool {
    let name = mesh.file_name().unwrap_or_default().to_string_lossy();
    let (name, folder) = (name.trim_end_matches(".gz"), mesh.with_file_name("."));
    if !name.starts_with(&format!("{bucket}.")) {
        return true;
    }
    // Nearly every tile has its own list beside it, which saves reading the others.
    if folder.join(format!("{bucket}.stg")).exists() {
        return false;
    }
    let lists = files::list(&folder).unwrap_or_default().into_iter();
    let lists = lists.filter(|path| files::has_extension(path, &["stg", "ind"]));
    let mut objects = lists.flat_map(|list| objects::read(&list).unwrap_or_default());
    objects.any(|object| object.keyword == "OBJECT" && object.name.trim_end_matches(".gz") == name)
}

/// The tile and the airports that an object list names. A list that cannot be read names none.
pub(crate) fn meshes_of(list: &Path) -> impl Iterator<Item = Entry> {
    let objects = objects::read(list).unwrap_or_default().into_iter();
    let local = objects.filter(|object| object.is_local && object.position.is_none());
    local.filter_map(|object| Entry::by_name(object.file(list)?)).filter(|entry| entry.kind == Kind::Mesh)
}

/// The terrain files directly in `folder`, by name.
pub(crate) fn in_folder(folder: &Path) -> Result<Vec<Entry>, FileError> {
    Ok(files::list(folder)?.into_iter().filter_map(Entry::by_name).filter(|entry| !entry.path.is_dir()).collect())
}

/// Hands `visit` the terrain files under `root`, one folder at a time, so that memory does not grow with the scenery.
///
/// An object list as `root` brings the meshes that it names.
/// A folder that cannot be read is reported and passed over. To find no file at all is an error.
pub(crate) fn for_each_folder(
    root: &Path,
    reporter: &dyn Reporter,
    mut visit: impl FnMut(Vec<Entry>),
) -> Result<(), FileError> {
    if !fs::metadata(root).map_err(|error| FileError::read(root, error))?.is_dir() {
        let mut entries = vec![Entry::by_name_or_content(root)?];
        if entries[0].kind == Kind::ObjectList {
            entries.extend(meshes_of(root));
        }
        visit(entries);
        return Ok(());
    }
    let mut found_any = false;
    for folder in files::folders(root) {
        match folder.and_then(|folder| in_folder(&folder)) {
            Ok(entries) if entries.is_empty() => {}
            Ok(entries) => {
                found_any = true;
                visit(entries);
            }
            Err(error) => reporter.fail(&error),
        }
    }
    if found_any {
        Ok(())
    } else {
        Err(FileError::invalid(root, "holds no grid, fit, polygon, .btg, .stg or .ind file"))
    }
}

/// Every terrain file under `root`.
pub(crate) fn all(root: &Path, reporter: &dyn Reporter) -> Result<Vec<Entry>, FileError> {
    let mut found = Vec::new();
    for_each_folder(root, reporter, |entries| found.extend(entries))?;
    Ok(found)
}
