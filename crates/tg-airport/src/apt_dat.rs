//! Step 1: apt.dat files, split into airports. An airport's rows are parsed only when it is wanted.

pub(crate) mod airport;
mod codes;
mod extent;
mod fault;
mod fields;
mod old_rectangle;
mod rows;
mod select;

use std::ops::Range;
use std::path::{Path, PathBuf};

pub(crate) use extent::Extent;
use fault::{AirportFault, Fault, FileFault, MAX_ID_BYTES, VERSIONS};
use rustc_hash::FxHashMap;
pub use select::Selection;
use tg_core::bucket::Bucket;
use tg_core::{FileError, gzip, text};

use self::airport::Airport;
use self::old_rectangle::Dialect;

/// The airports of one or more apt.dat files, of version 810 to 1200.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("apt.dat");
/// let runway = "100 30 1 0 0.25 0 0 0 09 12.06 10.05 0 0 1 0 0 0 27 12.06 10.06 0 0 1 0 0 0";
/// std::fs::write(&path, format!("I\n1100\n1 0 0 0 XAAA Example\n{runway}\n99\n"))?;
///
/// let file = tg_airport::AptDat::read(&path)?;
/// let airport = file.find("XAAA").expect("it is in the file");
/// assert_eq!(airport.rows().lines().last(), Some(runway));
/// assert!(file.find("XBBB").is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct AptDat {
    sources: Vec<Source>,
    blocks: Vec<Block>,
    /// For each id, the first block in the last file that has one.
    by_id: FxHashMap<String, usize>,
}

/// One file.
#[derive(Debug)]
struct Source {
    path: PathBuf,
    text: String,
    version: Option<u32>,
    /// The line of the first airport after row 99, which should end the file.
    line_after_end: Option<usize>,
}

/// The rows of one airport.
#[derive(Debug)]
struct Block {
    id: String,
    /// The index of its file.
    source: usize,
    line: usize,
    bytes: Range<usize>,
    /// Neither another airport nor row 99 follows it, so the file may be truncated.
    may_be_truncated: bool,
}

impl AptDat {
    /// Reads a file, plain or gzipped.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::read_all(&[path.to_owned()])
    }

    /// Reads several files. An airport in a later one replaces an airport with the same id in an earlier one.
    pub fn read_all(paths: &[PathBuf]) -> Result<Self, FileError> {
        let mut all = Self { sources: Vec::new(), blocks: Vec::new(), by_id: FxHashMap::default() };
        for path in paths {
            let text = text::decode(&gzip::read(path)?).into_owned();
            all.add(path, text).map_err(|fault| FileError::invalid(path, fault))?;
        }
        Ok(all)
    }

    fn add(&mut self, path: &Path, text: String) -> Result<(), FileFault> {
        let version = version(&text)?;
        let (blocks, line_after_end) = split(&text, self.sources.len());
        if blocks.is_empty() && version.is_none() {
            return Err(FileFault::NotAptDat);
        }
        let first = self.blocks.len();
        self.by_id.extend(blocks.iter().enumerate().rev().map(|(index, block)| (block.id.clone(), first + index)));
        self.blocks.extend(blocks);
        self.sources.push(Source { path: path.to_owned(), text, version, line_after_end });
        Ok(())
    }

    /// How many airports it has.
    pub fn count(&self) -> usize {
        self.by_id.len()
    }

    /// The airport with exactly this id: the first in the last file that has one.
    pub fn find(&self, id: &str) -> Option<Entry<'_>> {
        self.by_id.get(id).map(|&index| self.entry(index))
    }

    fn entry(&self, index: usize) -> Entry<'_> {
        Entry { file: self, block: &self.blocks[index] }
    }
}

/// The version that the file starts with. An airport that was cut out of a file has none.
fn version(text: &str) -> Result<Option<u32>, FileFault> {
    let mut starts = text::lines(text).filter_map(|(number, line)| Some((number, fields::row_code(line)?)));
    let first = starts.find(|(_, word)| !["I", "A", "i", "a"].contains(word));
    match first.and_then(|(number, word)| Some((number, word.parse::<u32>().ok()?))) {
        Some((_, version)) if VERSIONS.contains(&version) => Ok(Some(version)),
        Some((line, version @ 600..)) => Err(FileFault::Version { line, version }),
        _ => Ok(None),
    }
}

/// The airports up to row 99, and the line of the first one after it.
fn split(text: &str, source: usize) -> (Vec<Block>, Option<usize>) {
    let mut blocks: Vec<Block> = Vec::new();
    let mut has_ended = false;
    for (number, line) in text::lines(text) {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        let end = start + line.len();
        match (fields::row_code(line), blocks.last_mut()) {
            (Some("1" | "16" | "17"), _) if has_ended => return (blocks, Some(number)),
            (Some("1" | "16" | "17"), _) => {
                let id = line.split_ascii_whitespace().nth(4).unwrap_or_default().to_owned();
                blocks.push(Block { id, source, line: number, bytes: start..end, may_be_truncated: false });
            }
            (Some("99"), _) => has_ended = true,
            (Some(_), Some(block)) if !has_ended => block.bytes.end = end,
            _ => {}
        }
    }
    if let Some(last) = blocks.last_mut() {
        last.may_be_truncated = !has_ended;
    }
    (blocks, None)
}

/// One airport of a file.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    file: &'a AptDat,
    block: &'a Block,
}

impl<'a> Entry<'a> {
    /// Its id, as the file spells it.
    pub fn id(self) -> &'a str {
        &self.block.id
    }

    /// Its rows, as the file spells them.
    pub fn rows(self) -> &'a str {
        &self.source().text[self.block.bytes.clone()]
    }

    /// The file that holds it.
    pub fn path(self) -> &'a Path {
        &self.source().path
    }

    /// The version of that file, if it states one.
    pub fn version(self) -> Option<u32> {
        self.source().version
    }

    fn source(self) -> &'a Source {
        &self.file.sources[self.block.source]
    }

    fn dialect(self) -> Dialect {
        if self.version().is_some_and(|version| version > *VERSIONS.start()) { Dialect::Modern } else { Dialect::Old }
    }

    /// The buckets whose elevation it may read, and into which it may write. A broken airport has none.
    pub fn buckets(self) -> Vec<Bucket> {
        self.read(&mut Vec::new()).map_or_else(|_| Vec::new(), |(_, extent)| extent.buckets)
    }

    /// The warnings that its rows earn when it is built.
    pub fn warnings(self) -> Vec<String> {
        let mut warnings = Vec::new();
        let _ = self.read(&mut warnings);
        warnings.iter().map(|warning| self.describe(warning)).collect()
    }

    pub(crate) fn read(self, warnings: &mut Vec<Fault>) -> Result<(Airport, Extent), Fault> {
        let fault = |cause: AirportFault| Fault { line: self.block.line, cause: cause.to_string() };
        check_id(self.id()).map_err(fault)?;
        let mut airport = rows::read(self.lines(), self.dialect(), self.block.may_be_truncated, warnings)?;
        airport.drop_strays(warnings);
        let extent = Extent::of(&airport).map_err(fault)?;
        let names_a_tile = |bucket: Bucket| bucket.to_string() == self.id() && bucket.folder() == extent.home.folder();
        if self.id().parse().ok().and_then(Bucket::from_index).is_some_and(names_a_tile) {
            return Err(fault(AirportFault::IdOfTile));
        }
        Ok((airport, extent))
    }

    /// What one of its rows describes by itself.
    pub(crate) fn read_row(self, line: &str) -> Option<Airport> {
        rows::read([(0, line)].into_iter(), self.dialect(), false, &mut Vec::new()).ok()
    }

    /// Its rows, each with its line in the file.
    pub(crate) fn lines(self) -> impl Iterator<Item = (usize, &'a str)> {
        text::lines(self.rows()).map(move |(number, line)| (number - 1 + self.block.line, line))
    }

    /// A message that names the file, the line and this airport.
    pub(crate) fn describe(self, fault: &Fault) -> String {
        let id: String = self.id().chars().take(MAX_ID_BYTES).collect();
        format!("{}: line {}: airport {id}: {}", self.path().display(), fault.line, fault.cause)
    }

    /// A message about the airport as a whole, which names its first line.
    pub(crate) fn say(self, cause: impl ToString) -> String {
        self.describe(&Fault { line: self.block.line, cause: cause.to_string() })
    }
}

/// Checks that an id is safe as a file's name and as a word in an object list.
pub(crate) fn check_id(id: &str) -> Result<(), AirportFault> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    if id.is_empty() {
        Err(AirportFault::NoId)
    } else if id.len() > MAX_ID_BYTES || id.starts_with('.') || !id.chars().all(is_plain) {
        Err(AirportFault::BadId)
    } else {
        Ok(())
    }
}
