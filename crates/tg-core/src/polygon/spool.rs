//! An external sort, for more polygons than memory holds.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Polygon;
use super::file::{PolygonFile, put_polygon};
use crate::bytes::{Cursor, Malformed};
use crate::{FileError, files, system};

/// Bytes of polygons that are held before they go to the disk.
const MEMORY_BYTES: usize = 12 << 20;

/// Polygons filed under keys, each with a rank. Past 12 MiB they spill to a temporary file.
pub struct Spool<Key> {
    piles: BTreeMap<Key, Pile>,
    held_bytes: usize,
    folder: PathBuf,
    overflow: Option<Arc<File>>,
    overflow_bytes: u64,
}

/// Records of a rank, a length and a polygon as a file has it.
#[derive(Default)]
struct Pile {
    /// Offsets and lengths in overflow files.
    spilled: Vec<(Arc<File>, u64, usize)>,
    held: Vec<u8>,
}

impl<Key: Ord> Spool<Key> {
    /// An empty spool that overflows to the disk which holds `folder`, or will hold it.
    pub fn new(folder: &Path) -> Self {
        Self { piles: BTreeMap::new(), held_bytes: 0, folder: folder.to_owned(), overflow: None, overflow_bytes: 0 }
    }

    /// Files `polygon` under `key`.
    pub fn add(&mut self, key: Key, rank: u128, polygon: &Polygon) -> Result<(), FileError> {
        let held = &mut self.piles.entry(key).or_default().held;
        let before = held.len();
        held.extend_from_slice(&rank.to_le_bytes());
        held.extend_from_slice(&0_usize.to_le_bytes());
        let start = held.len();
        if let Err(fault) = put_polygon(held, polygon) {
            held.truncate(before);
            return Err(FileError::invalid(&self.folder, fault));
        }
        let length = held.len() - start;
        held[start - size_of::<usize>()..start].copy_from_slice(&length.to_le_bytes());
        self.held_bytes += held.len() - before;
        if self.held_bytes > MEMORY_BYTES {
            self.spill().map_err(|error| FileError::write(&self.folder, error))?;
        }
        Ok(())
    }

    /// Takes in the polygons of a spool that another thread has filled. Polygons of one key and rank keep their order
    /// only if they all went to one spool.
    pub fn append(&mut self, other: Self) {
        self.held_bytes += other.held_bytes;
        for (key, Pile { spilled, held }) in other.piles {
            let pile = self.piles.entry(key).or_default();
            pile.spilled.extend(spilled);
            pile.held.extend(held);
        }
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = match &self.overflow {
            Some(file) => file,
            None => self.overflow.insert(files::nameless(&self.folder)?.into()),
        };
        let mut writer = BufWriter::with_capacity(1 << 16, &**file);
        // A read may have moved the cursor.
        writer.seek(SeekFrom::Start(self.overflow_bytes))?;
        for pile in self.piles.values_mut().filter(|pile| !pile.held.is_empty()) {
            let bytes = std::mem::take(&mut pile.held);
            writer.write_all(&bytes)?;
            pile.spilled.push((Arc::clone(file), self.overflow_bytes, bytes.len()));
            self.overflow_bytes += bytes.len() as u64;
        }
        self.held_bytes = 0;
        writer.flush()
    }

    /// The keys in use, in rising order.
    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.piles.keys()
    }

    /// How much lies under `key`, as a measure of work.
    pub fn bytes(&self, key: &Key) -> usize {
        let of_pile = |pile: &Pile| pile.held.len() + pile.spilled.iter().map(|&(.., length)| length).sum::<usize>();
        self.piles.get(key).map_or(0, of_pile)
    }

    /// The polygons under `key` whose rank is `wanted`: by rising rank, and within a rank as they were added.
    pub fn get(&self, key: &Key, wanted: impl Fn(u128) -> bool) -> Result<Vec<Polygon>, FileError> {
        let files = self.files(key, wanted)?;
        let polygons = files.iter().map(PolygonFile::polygons).collect::<Result<Vec<_>, _>>();
        Ok(polygons.map_err(|fault| self.damaged(fault))?.into_iter().flatten().collect())
    }

    /// The files that hold the polygons which [`get`](Self::get) gives.
    pub fn files(&self, key: &Key, wanted: impl Fn(u128) -> bool) -> Result<Vec<PolygonFile>, FileError> {
        let Some(pile) = self.piles.get(key) else { return Ok(Vec::new()) };
        let mut spilled = Vec::new();
        for (file, offset, length) in &pile.spilled {
            let mut bytes = vec![0; *length];
            system::read_exact_at(file, &mut bytes, *offset).map_err(|error| FileError::read(&self.folder, error))?;
            spilled.push(bytes);
        }
        let mut ranked = Vec::new();
        for bytes in spilled.iter().chain([&pile.held]) {
            take_records(bytes, &mut ranked).map_err(|fault| self.damaged(fault))?;
        }
        ranked.retain(|&(rank, _)| wanted(rank));
        ranked.sort_by_key(|&(rank, _)| rank);
        Ok(PolygonFile::holding(&Vec::from_iter(ranked.into_iter().map(|(_, polygon)| polygon))))
    }

    fn damaged(&self, fault: Malformed) -> FileError {
        FileError::invalid(&self.folder, format!("a scratch file is damaged {fault}"))
    }
}

fn take_records<'a>(bytes: &'a [u8], records: &mut Vec<(u128, &'a [u8])>) -> Result<(), Malformed> {
    let cursor = &mut Cursor::new(bytes);
    while !cursor.rest().is_empty() {
        let (rank, length) = (u128::from_le_bytes(cursor.array()?), usize::from_le_bytes(cursor.array()?));
        records.push((rank, cursor.take(length)?));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geodesy::LonLat;
    use crate::polygon::{Ring, Texture};

    #[test]
    fn polygons_come_back_by_rank_from_memory_and_from_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let mut spools = [(); 2].map(|()| Spool::new(&folder.path().join("not/yet/there")));
        let polygon = |number: u8| {
            let ring = Ring::through(vec![LonLat::new(number.into(), 1.0); 30_000]);
            Polygon::new("Lake".into(), vec![ring], Texture::GEOGRAPHIC)
        };
        for number in (0..100).rev() {
            let spool = &mut spools[usize::from(number % 3 == 0)];
            spool.add(number % 2, number.into(), &polygon(number)).unwrap();
            assert!(spool.held_bytes <= MEMORY_BYTES);
        }
        assert!(spools.iter().all(|spool| spool.held_bytes > 0 && spool.overflow_bytes > MEMORY_BYTES as u64));
        let [mut spool, other] = spools;
        spool.append(other);
        assert!(spool.get(&1, |rank| rank > 1).unwrap() == (3..100).step_by(2).map(polygon).collect::<Vec<_>>());
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
