//! The files of a shapefile: checking their headers, and walking their records.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use geo::Rect;
use tg_core::files::{self, has_extension};
use tg_core::text;

use super::prj;
use super::record::{self, Kind, Record};

const HEADER_BYTES: u64 = 100;
const FILE_CODE: [u8; 4] = 9994_u32.to_be_bytes();

/// Both the header of a record and its entry in the index are two big-endian numbers.
const ENTRY_BYTES: u64 = 8;

const BUFFER_BYTES: usize = 1 << 16;
const DELETED: u8 = b'*';

/// These must be in lower case, which is where GDAL looks first.
const PARTS: [&str; 4] = ["shp", "shx", "dbf", "prj"];
const SPATIAL_INDEXES: [&str; 2] = ["qix", "sbn"];

/// Files that do not make GDAL take a folder for anything but shapefiles.
const HARMLESS: [&str; 12] = ["cpg", "qix", "sbn", "sbx", "qpj", "qmd", "qml", "xml", "txt", "md", "html", "pdf"];

/// A shapefile in WGS84 whose headers agree with each other and with the sizes of its files.
pub(super) struct Shapefile {
    pub(super) path: PathBuf,
    pub(super) name: Arc<str>,
    kind: Kind,
    bytes: u64,
    count: u64,
    table: Option<Table>,
}

/// The layout of the `.dbf` file, of which only the marks of deleted rows are read.
#[derive(Clone, Copy)]
struct Table {
    header_bytes: u16,
    row_bytes: u16,
}

impl Shapefile {
    /// The shapefile at `path`, or all in that folder, by name. `None` if there is anything else.
    pub(super) fn all_in(path: &Path) -> Option<Vec<Self>> {
        let is = |path: &Path, part: &str| path.extension().is_some_and(|found| found == part);
        if !path.is_dir() {
            return if is(path, "shp") { Some(vec![Self::open(path)?]) } else { None };
        }
        let mut paths = files::list(path).ok()?;
        paths.retain(|path| !files::is_from_a_mac(path));
        let mut found: Vec<Self> =
            paths.iter().filter(|path| is(path, "shp")).map(|path| Self::open(path)).collect::<Option<_>>()?;
        let is_part = |path: &PathBuf| {
            PARTS.iter().any(|part| is(path, part)) && paths.binary_search(&path.with_extension("shp")).is_ok()
        };
        found.sort_by(|one, other| one.name.cmp(&other.name));
        // GDAL finds a layer by its name in any letter case.
        let names: std::collections::BTreeSet<_> = found.iter().map(|file| file.name.to_lowercase()).collect();
        let is_plain = paths.iter().all(|path| is_part(path) || has_extension(path, &HARMLESS));
        (is_plain && !found.is_empty() && names.len() == found.len()).then_some(found)
    }

    fn open(path: &Path) -> Option<Self> {
        let (kind, bytes) = header(path)?;
        let (_, index_bytes) = header(&path.with_extension("shx"))?;
        let count = Some(index_bytes - HEADER_BYTES).filter(|bytes| bytes.is_multiple_of(ENTRY_BYTES))? / ENTRY_BYTES;
        let has_table = ["dbf", "DBF"].iter().any(|part| path.with_extension(part).symlink_metadata().is_ok());
        let table = if has_table { Some(Table::of(&path.with_extension("dbf"), count)?) } else { None };
        let name = path.file_stem()?.to_str()?.into();
        let is_wgs84 = prj::is_wgs84(&text::decode(&fs::read(path.with_extension("prj")).ok()?));
        is_wgs84.then(|| Self { path: path.to_owned(), name, kind, bytes, count, table })
    }

    pub(super) fn has_spatial_index(&self) -> bool {
        SPATIAL_INDEXES.iter().any(|part| self.path.with_extension(part).exists())
    }

    pub(super) fn records(&self) -> io::Result<Records> {
        let open = |part: &str, start: u64| -> io::Result<_> {
            let mut file = File::open(self.path.with_extension(part))?;
            file.seek(SeekFrom::Start(start))?;
            Ok(BufReader::with_capacity(BUFFER_BYTES, file))
        };
        let rows = self.table.map(|table| open("dbf", table.header_bytes.into()).map(|rows| (rows, table.row_bytes)));
        Ok(Records {
            shapes: open("shp", HEADER_BYTES)?,
            position: HEADER_BYTES,
            index: open("shx", HEADER_BYTES)?,
            rows: rows.transpose()?,
            kind: self.kind,
            bytes: self.bytes,
            ids: 0..self.count,
            content: Vec::new(),
        })
    }
}

/// The first bytes of a regular file, and its size.
fn start_of<const LENGTH: usize>(path: &Path) -> Option<([u8; LENGTH], u64)> {
    let (size, mut start) = (path.metadata().ok().filter(fs::Metadata::is_file)?.len(), [0; LENGTH]);
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).ok()?;
    Some((start, size))
}

/// The kind of shapes and the size of a `.shp` or `.shx` file.
fn header(path: &Path) -> Option<(Kind, u64)> {
    let (start, size) = start_of::<{ HEADER_BYTES as usize }>(path)?;
    let words = start.as_chunks().0;
    let kind = Kind::of(u32::from_le_bytes(words[8]))?;
    // Metres under a `.prj` of degrees are for GDAL's reader to report.
    let [_, south, _, north] = std::array::from_fn(|side| f64::from_le_bytes(start[36..].as_chunks().0[side]));
    let is_off_the_map = south > 90.0 || north < -90.0;
    (words[0] == FILE_CODE && stated_bytes(words[6]) == size && !is_off_the_map).then_some((kind, size))
}

/// Sizes and offsets count pairs of bytes.
fn stated_bytes(word: [u8; 4]) -> u64 {
    2 * u64::from(u32::from_be_bytes(word))
}

impl Table {
    fn of(path: &Path, count: u64) -> Option<Self> {
        let ([_, _, _, _, rows @ .., header_low, header_high, row_low, row_high], size) = start_of::<12>(path)?;
        let [header_bytes, row_bytes] = [[header_low, header_high], [row_low, row_high]].map(u16::from_le_bytes);
        let is_whole = size >= u64::from(header_bytes) + count * u64::from(row_bytes);
        let is_sound = is_whole && header_bytes > 32 && row_bytes > 0 && u64::from(u32::from_le_bytes(rows)) == count;
        is_sound.then_some(Self { header_bytes, row_bytes })
    }
}

/// The records in the order of the index. An edited file may store them in another.
pub(super) struct Records {
    shapes: BufReader<File>,
    position: u64,
    index: BufReader<File>,
    rows: Option<(BufReader<File>, u16)>,
    kind: Kind,
    bytes: u64,
    ids: std::ops::Range<u64>,
    content: Vec<u8>,
}

impl Records {
    /// The next record that is not deleted and whose box meets `area`, with its number.
    pub(super) fn next(&mut self, area: Option<Rect>) -> io::Result<Option<(u64, Record)>> {
        while let Some(id) = self.ids.next() {
            let mut entry = [[0; 4]; 2];
            self.index.read_exact(entry.as_flattened_mut())?;
            if !self.is_deleted()?
                && let Some(record) = self.read(entry.map(stated_bytes), area)?
            {
                return Ok(Some((id, record)));
            }
        }
        Ok(None)
    }

    fn is_deleted(&mut self) -> io::Result<bool> {
        let Some((rows, row_bytes)) = &mut self.rows else { return Ok(false) };
        let mut mark = [0];
        rows.read_exact(&mut mark)?;
        rows.seek_relative(i64::from(*row_bytes) - 1)?;
        Ok(mark == [DELETED])
    }

    fn read(&mut self, [offset, length]: [u64; 2], area: Option<Rect>) -> io::Result<Option<Record>> {
        let start = offset + ENTRY_BYTES;
        if offset < HEADER_BYTES || start + length > self.bytes {
            return Ok(Some(Record::Doubtful));
        }
        self.shapes.seek_relative(start as i64 - self.position as i64)?;
        self.position = start;
        self.content.clear();
        self.read_on(length.min(record::BOX_END))?;
        if area.is_some_and(|area| record::misses(&self.content, self.kind, area)) {
            return Ok(None);
        }
        self.read_on(length.saturating_sub(record::BOX_END))?;
        Ok(Some(record::read(&self.content, self.kind)))
    }

    fn read_on(&mut self, length: u64) -> io::Result<()> {
        let start = self.content.len();
        self.content.resize(start + length as usize, 0);
        self.position += length;
        self.shapes.read_exact(&mut self.content[start..])
    }
}
