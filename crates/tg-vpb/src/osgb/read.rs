//! The bytes of a file to tiles. It reads the fields that the writer writes, and refuses any others.

use std::io::{self, Read};

use flate2::read::GzDecoder;
use tg_core::bytes::{Cursor, Malformed};

use super::Field::{self, Yes};
use super::{
    COMPRESSOR, ELLIPSOID, FLOATS, GROUP, HEADER, HEIGHT_ARRAY, HEIGHT_FIELD, IMAGE, IMAGE_END, IMAGE_FORMAT, LAYER,
    LAYER_END, LOCATOR, LOCATOR_END, LOD, LOD_END, LOD_FILES, LOD_RANGES, MAGIC, TERRAIN_END, TERRAIN_SYSTEM, TILE,
    TILE_COLOURS, TILE_END, TILE_LOCATOR, append, name,
};
use crate::cell::{Cell, FINEST, TileId};
use crate::class::LandClass;
use crate::raster::Raster;
use crate::tile::Tile;

/// Of a file unpacked. Ours have less than 1 MiB.
const MAX_BYTES: u64 = 4 << 20;

/// Degrees by which a stored side may differ from the right one: about a millimetre.
const SLACK: f64 = 1e-8;

#[derive(Debug, thiserror::Error)]
pub(crate) enum DecodeError {
    #[error("not a binary file of OpenSceneGraph")]
    Foreign,
    #[error("another program wrote this file; only the layout of tg-vpb is read")]
    OtherLayout,
    #[error("cannot unpack: {0}")]
    Gzip(#[from] io::Error),
    #[error("holds more than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("unpacked, {0}")]
    Malformed(#[from] Malformed),
}

/// The tiles of a file that must hold those of `ids`.
pub(crate) fn decode(file: &[u8], cell: Cell, ids: &[TileId]) -> Result<Vec<Tile>, DecodeError> {
    let mut header = Reader(Cursor::new(file));
    header.fields(MAGIC).map_err(|_| DecodeError::Foreign)?;
    header.fields(HEADER).and_then(|header| header.text(COMPRESSOR)).map_err(|_| DecodeError::OtherLayout)?;
    let mut bytes = Vec::new();
    if GzDecoder::new(header.0.rest()).take(MAX_BYTES).read_to_end(&mut bytes)? as u64 == MAX_BYTES {
        return Err(DecodeError::TooLarge);
    }
    Ok(scene(&bytes, cell, ids)?)
}

pub(super) fn scene(bytes: &[u8], cell: Cell, ids: &[TileId]) -> Result<Vec<Tile>, Malformed> {
    let mut scene = Reader(Cursor::new(bytes));
    match *ids {
        [TileId::ROOT] => {
            let tiles = scene.group(name::TERRAIN, cell, ids)?;
            scene.fields(TERRAIN_SYSTEM)?.object(name::ELLIPSOID)?.fields(ELLIPSOID)?.fields(TERRAIN_END)?;
            Ok(tiles)
        }
        [only] => Ok(vec![scene.branch(cell, only)?]),
        _ => scene.group(name::GROUP, cell, ids),
    }
}

/// Each method takes what the writer's method of that name writes.
struct Reader<'a>(Cursor<'a>);

impl Reader<'_> {
    fn expect(&mut self, bytes: &[u8], what: impl Fn() -> String) -> Result<&mut Self, Malformed> {
        let start = self.0.clone();
        if self.0.take(bytes.len())? == bytes { Ok(self) } else { Err(start.malformed(format!("expected {}", what()))) }
    }

    fn skip(&mut self, length: usize) -> Result<&mut Self, Malformed> {
        self.0.take(length)?;
        Ok(self)
    }

    fn fields(&mut self, fields: &[Field]) -> Result<&mut Self, Malformed> {
        let mut bytes = Vec::new();
        append(fields, &mut bytes);
        self.expect(&bytes, || "other values in the fields that start here".into())
    }

    fn count(&mut self, count: usize) -> Result<&mut Self, Malformed> {
        self.expect(&(count as u32).to_le_bytes(), || format!("the number {count}"))
    }

    fn text(&mut self, text: &str) -> Result<&mut Self, Malformed> {
        self.expect(&[&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat(), || text.into())
    }

    fn object(&mut self, class: &str) -> Result<&mut Self, Malformed> {
        self.text(class)?.skip(size_of::<u32>())
    }

    /// The side of a square grid or picture.
    fn side(&mut self) -> Result<usize, Malformed> {
        let side = self.0.u32()? as usize;
        if !(2..=1024).contains(&side) {
            return Err(self.0.malformed(format!("a tile cannot have {side} samples a side")));
        }
        self.count(side).map(|_| side)
    }

    fn group(&mut self, class: &str, cell: Cell, ids: &[TileId]) -> Result<Vec<Tile>, Malformed> {
        self.object(class)?.fields(GROUP)?.count(ids.len())?;
        ids.iter().map(|&id| self.branch(cell, id)).collect()
    }

    fn branch(&mut self, cell: Cell, id: TileId) -> Result<Tile, Malformed> {
        let has_children = id.level < FINEST && Self(self.0.clone()).text(name::PAGED_LOD).is_ok();
        if has_children {
            self.object(name::PAGED_LOD)?.fields(LOD)?.skip(size_of::<[f64; 4]>())?;
            self.fields(LOD_RANGES)?.skip(size_of::<[f32; 4]>())?;
            self.fields(LOD_FILES)?.text(&id.reference(cell))?.fields(LOD_END)?;
        }
        self.object(name::TILE)?.fields(TILE)?.count(id.level.into())?.count(id.x)?.count(id.y)?;
        self.fields(TILE_LOCATOR)?.locator(cell, id)?;
        let heights = self.fields(&[Yes])?.layer(name::HEIGHT_LAYER)?.heights()?;
        let classes = self.fields(TILE_COLOURS)?.layer(name::IMAGE_LAYER)?.classes()?;
        self.fields(TILE_END)?;
        Ok(Tile { id, bounds: id.bounds(cell), heights, classes, water: None, has_children })
    }

    fn locator(&mut self, cell: Cell, id: TileId) -> Result<(), Malformed> {
        self.object(name::LOCATOR)?.fields(LOCATOR)?.object(name::ELLIPSOID)?.fields(ELLIPSOID)?;
        let matrix = (0..16).map(|_| self.0.f64()).collect::<Result<Vec<_>, _>>()?;
        let (bounds, size) = (id.bounds(cell), 1.0 / id.across() as f64);
        let entries = [(0, size), (5, size), (12, bounds.west), (13, bounds.south)];
        if !entries.into_iter().all(|(index, right)| (matrix[index].to_degrees() - right).abs() < SLACK) {
            return Err(self.0.malformed(format!("tile {id} does not lie where its name says")));
        }
        self.fields(LOCATOR_END).map(drop)
    }

    fn layer(&mut self, class: &str) -> Result<&mut Self, Malformed> {
        self.object(class)?.fields(LAYER)?.object(name::LOCATOR)?.fields(LAYER_END)
    }

    fn heights(&mut self) -> Result<Raster<f32>, Malformed> {
        let side = self.object(name::HEIGHT_FIELD)?.fields(HEIGHT_FIELD)?.side()?;
        self.skip(size_of::<[f32; 6]>())?.fields(HEIGHT_ARRAY)?.skip(size_of::<u32>())?;
        let (words, _) = self.fields(FLOATS)?.count(side * side)?.0.take(4 * side * side)?.as_chunks();
        let heights: Vec<f32> = words.iter().map(|&word| f32::from_le_bytes(word)).collect();
        match heights.iter().find(|height| !(-1e5..1e5).contains(*height)) {
            Some(height) => Err(self.0.malformed(format!("the height {height} is not on the earth"))),
            None => Ok(Raster::new(side, heights)),
        }
    }

    fn classes(&mut self) -> Result<Raster<LandClass>, Malformed> {
        let side = self.object(name::IMAGE)?.fields(IMAGE)?.side()?;
        let (pixels, _) = self.fields(IMAGE_FORMAT)?.count(3 * side * side)?.0.take(3 * side * side)?.as_chunks();
        self.fields(IMAGE_END)?;
        Ok(Raster::new(side, pixels.iter().map(|&[red, _, _]| LandClass(red)).collect()))
    }
}
