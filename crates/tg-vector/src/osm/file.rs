//! Recognising an OpenStreetMap file by its content, and reading its blocks on all cores.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use osmpbf::{Blob, BlobReader};
use quick_xml::encoding::DecodingReader;
use quick_xml::events::Event;
use rayon::prelude::*;
use tg_core::bucket::Bounds;
use tg_core::files;
use zip::ZipArchive;

use super::element::Visitor;
use super::error::OsmError;
use super::pbf;
use super::xml::{XmlElement, XmlReader};

/// Enough for the comments that may come before the root of an XML file.
const HEAD_BYTES: u64 = 8192;

const BUFFER_BYTES: usize = 1 << 16;
const BLOCKS_PER_THREAD: usize = 2;

/// Among the ways of a sorted file, one block in this many is unpacked to see whether they have ended.
const BLOCKS_PER_PROBE: usize = 16;

type Stream<'a> = Box<dyn BufRead + Send + 'a>;

#[derive(Clone, Copy)]
enum Format {
    Pbf,
    Xml,
}

enum Store {
    Plain(PathBuf),
    /// The archive, and the index of the member.
    Zipped(PathBuf, usize),
    Unzipped(File),
}

pub(super) struct OsmFile {
    store: Store,
    format: Format,
}

impl OsmFile {
    pub(super) fn recognise(path: &Path) -> Option<Self> {
        let file = File::open(path).ok().filter(|_| path.is_file())?;
        if !files::has_extension(path, &["zip"]) {
            return Some(Self { store: Store::Plain(path.to_owned()), format: format_of(file)? });
        }
        let mut archive = ZipArchive::new(file).ok()?;
        let is_data = |&index: &usize| {
            let name = Path::new(archive.name_for_index(index).unwrap_or_default());
            !name.starts_with("__MACOSX") && files::has_extension(name, &["osm", "pbf", "xml", "gz", "bz2", "shp"])
        };
        let &[index] = &Vec::from_iter((0..archive.len()).filter(is_data))[..] else { return None };
        let mut head = Vec::new();
        archive.by_index(index).ok()?.take(1 << 20).read_to_end(&mut head).ok()?;
        Some(Self { store: Store::Zipped(path.to_owned(), index), format: format_of(&head[..])? })
    }

    /// The file, unpacked beside `scratch` if it is in an archive.
    pub(super) fn unzipped(self, scratch: &Path) -> Result<Self, OsmError> {
        let Store::Zipped(path, index) = &self.store else { return Ok(self) };
        let mut copy = files::nameless(scratch).map_err(OsmError::Scratch)?;
        io::copy(&mut ZipArchive::new(File::open(path)?)?.by_index(*index)?, &mut copy)?;
        Ok(Self { store: Store::Unzipped(copy), ..self })
    }

    pub(super) fn bounds(&self) -> Result<Option<Bounds>, OsmError> {
        match self.blocks()?.reader {
            BlockReader::Pbf(mut blobs) => match blobs.next() {
                Some(header) => pbf::bounds(&header.map_err(|cause| OsmError::Pbf { block: 0, cause })?),
                None => Ok(None),
            },
            BlockReader::Xml(mut reader) => {
                reader.next_block()?;
                Ok(reader.bounds.iter().copied().reduce(|one, other| Bounds {
                    west: one.west.min(other.west),
                    south: one.south.min(other.south),
                    east: one.east.max(other.east),
                    north: one.north.max(other.north),
                }))
            }
        }
    }

    pub(super) fn is_sorted(&self) -> bool {
        matches!(self.format, Format::Pbf)
            && matches!(self.blocks().and_then(|mut blocks| blocks.read_block()), Ok(Some(Block::Pbf(header))) if pbf::is_sorted(&header))
    }

    /// The blocks from the start.
    pub(super) fn blocks(&self) -> Result<Blocks, OsmError> {
        let mut file = match &self.store {
            Store::Plain(path) => File::open(path)?,
            Store::Unzipped(file) => file.try_clone()?,
            Store::Zipped(path, index) => {
                let zipped = Self { store: Store::Zipped(path.clone(), *index), format: self.format };
                return zipped.unzipped(&std::env::temp_dir())?.blocks();
            }
        };
        file.rewind()?;
        let reader = match self.format {
            Format::Pbf => BlockReader::Pbf(BlobReader::new(unpacked(file)?)),
            Format::Xml => BlockReader::Xml(Box::new(XmlReader::new(unpacked(file)?))),
        };
        Ok(Blocks { reader, read_ahead: VecDeque::new(), next_number: 0 })
    }
}

fn unpacked<'a>(stored: impl Read + Send + 'a) -> io::Result<Stream<'a>> {
    let mut stored = BufReader::with_capacity(BUFFER_BYTES, stored);
    Ok(match stored.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(BufReader::with_capacity(BUFFER_BYTES, MultiGzDecoder::new(stored))),
        [b'B', b'Z', b'h', ..] => Box::new(BufReader::with_capacity(BUFFER_BYTES, MultiBzDecoder::new(stored))),
        _ => Box::new(stored),
    })
}

fn format_of(stored: impl Read + Send) -> Option<Format> {
    let mut head = Vec::new();
    // A file that is cut short is still recognised, so that the message is about that.
    let _ = unpacked(stored).ok()?.take(HEAD_BYTES).read_to_end(&mut head);
    if head.get(4..15) == Some(b"\x0a\x09OSMHeader") {
        return Some(Format::Pbf);
    }
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(DecodingReader::new(&head[..])), Vec::new());
    loop {
        match reader.read_event_into(&mut buffer).ok()? {
            Event::Decl(declaration) => {
                declaration.encoder().into_iter().for_each(|it| reader.get_mut().set_encoding(it))
            }
            Event::Start(root) | Event::Empty(root) => return root.name().0.starts_with("osm").then_some(Format::Xml),
            Event::Eof => return None,
            _ => {}
        }
    }
}

enum BlockReader {
    Pbf(BlobReader<Stream<'static>>),
    Xml(Box<XmlReader<Stream<'static>>>),
}

enum Block {
    Pbf(Box<Blob>),
    Xml(Vec<XmlElement>),
}

pub(super) struct Blocks {
    reader: BlockReader,
    read_ahead: VecDeque<Block>,
    next_number: usize,
}

impl Blocks {
    /// Shows each of the next few wanted blocks to a visitor of its own, in parallel. There are none at the end.
    pub(super) fn visit_next<V: Visitor + Send>(
        &mut self,
        is_wanted: impl Fn(usize) -> bool,
        new_visitor: impl Fn(usize) -> V + Sync,
    ) -> Result<Vec<V>, OsmError> {
        let mut batch = Vec::new();
        while batch.len() < BLOCKS_PER_THREAD * rayon::current_num_threads()
            && let Some(block) = self.next_block()?
        {
            batch.extend(Some((self.next_number, block)).filter(|&(number, _)| is_wanted(number)));
            self.next_number += 1;
        }
        let visited = batch.into_par_iter().with_max_len(1).map(|(number, block)| {
            let mut visitor = new_visitor(number);
            match block {
                Block::Pbf(blob) => pbf::visit(number, &blob, &mut visitor)?,
                Block::Xml(elements) => elements.iter().for_each(|element| element.visit(&mut visitor)),
            }
            Ok(visitor)
        });
        // Of two faults the first is told, whichever thread finds it.
        visited.collect::<Vec<_>>().into_iter().collect()
    }

    /// Moves on to near the end of the ways in a sorted file, and gives the numbers of the blocks that it passed.
    pub(super) fn pass_ways(&mut self) -> Result<Range<usize>, OsmError> {
        let first = self.next_number;
        loop {
            while self.read_ahead.len() < BLOCKS_PER_PROBE
                && let Some(block) = self.read_block()?
            {
                self.read_ahead.push_back(block);
            }
            if !matches!(self.read_ahead.back(), Some(Block::Pbf(blob)) if pbf::has_only_ways(blob)) {
                return Ok(first..self.next_number);
            }
            self.next_number += self.read_ahead.drain(..).count();
        }
    }

    fn next_block(&mut self) -> Result<Option<Block>, OsmError> {
        self.read_ahead.pop_front().map_or_else(|| self.read_block(), |block| Ok(Some(block)))
    }

    fn read_block(&mut self) -> Result<Option<Block>, OsmError> {
        let number = self.next_number + self.read_ahead.len();
        Ok(match &mut self.reader {
            BlockReader::Pbf(blobs) => {
                let blob = blobs.next().transpose().map_err(|cause| OsmError::Pbf { block: number, cause })?;
                blob.map(|blob| Block::Pbf(Box::new(blob)))
            }
            BlockReader::Xml(reader) => Some(reader.next_block()?).filter(|block| !block.is_empty()).map(Block::Xml),
        })
    }
}
