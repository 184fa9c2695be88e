//! Reading a cell back, loose or zipped.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tg_core::{FileError, files};
use zip::ZipArchive;

use crate::cell::{Cell, TileId};
use crate::lines::{Line, list};
use crate::osgb;
use crate::tile::Tile;
use crate::water::WaterMask;

/// Of one file of a tree. Ours have less than 1 MiB.
const MAX_BYTES: u64 = 4 << 20;

/// A cell as its files hold it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StoredCell {
    /// Which one it is.
    pub cell: Cell,
    /// All tiles of its tree.
    pub tiles: BTreeMap<TileId, Tile>,
    /// The lines of its buckets.
    pub lines: Vec<Line>,
}

impl StoredCell {
    /// Reads the cell whose root file or archive is at `path`. A file that is missing or damaged is an error.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let cell = Cell::of_file(path).ok_or_else(|| FileError::invalid(path, "is not named after a cell"))?;
        let mut source = Source::open(path, cell)?;
        let (mut tiles, mut pending) = (BTreeMap::new(), vec![(cell.root_name(), vec![TileId::ROOT])]);
        while let Some((name, ids)) = pending.pop() {
            let found = source.read(&name, |bytes| osgb::decode(bytes, cell, &ids))?;
            let missing = || FileError::invalid(&source.path(&name), "the tree needs this file, which is not there");
            for mut tile in found.ok_or_else(missing)? {
                tile.water = source.read(&tile.id.water_name(cell), WaterMask::decode)?;
                pending.extend(tile.has_children.then(|| (tile.id.subtile_name(cell), tile.id.children())));
                tiles.insert(tile.id, tile);
            }
        }
        let lists = files::list(&source.folder)?.into_iter().filter(|path| files::has_extension(path, &["stg"]));
        let lines: Vec<_> =
            lists.filter(|path| list::is_ours(path)).map(|path| list::read(&path)).collect::<Result<_, _>>()?;
        Ok(Self { cell, tiles, lines: lines.concat() })
    }

    /// The tiles that are drawn from nearby. Together they cover the cell.
    pub fn leaves(&self) -> impl Iterator<Item = &Tile> {
        self.tiles.values().filter(|tile| !tile.has_children)
    }
}

struct Source {
    cell: Cell,
    /// It holds the lines, and the tree unless that is in an archive.
    folder: PathBuf,
    archive: Option<ZipArchive<File>>,
}

impl Source {
    fn open(path: &Path, cell: Cell) -> Result<Self, FileError> {
        if !files::has_extension(path, &["zip"]) {
            return Ok(Self { cell, folder: path.with_file_name("."), archive: None });
        }
        let file = File::open(path).map_err(|error| FileError::read(path, error))?;
        let archive = ZipArchive::new(file).map_err(|fault| FileError::invalid(path, fault))?;
        Ok(Self { cell, folder: path.with_extension(""), archive: Some(archive) })
    }

    fn path(&self, name: &str) -> PathBuf {
        let folder = self.folder.components().as_path();
        match self.archive {
            Some(_) => folder.with_extension("zip").join(name),
            None if name == self.cell.root_name() => folder.join(name),
            None => folder.join(self.cell.subfolder_name()).join(name),
        }
    }

    /// `None` if the file is not there.
    fn read<T, Fault: ToString>(
        &mut self,
        name: &str,
        decode: impl Fn(&[u8]) -> Result<T, Fault>,
    ) -> Result<Option<T>, FileError> {
        let (path, mut bytes) = (self.path(name), Vec::new());
        let mut load = |file: &mut dyn Read| file.take(MAX_BYTES).read_to_end(&mut bytes);
        let loaded = match &mut self.archive {
            Some(archive) => archive.by_name(name).map_err(io::Error::from).and_then(|mut file| load(&mut file)),
            None => File::open(&path).and_then(|mut file| load(&mut file)),
        };
        match loaded {
            Ok(_) => decode(&bytes).map(Some).map_err(|fault| FileError::invalid(&path, fault)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(FileError::read(&path, error)),
        }
    }
}
