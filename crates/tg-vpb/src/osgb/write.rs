//! Tiles to the bytes of a file.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use tg_core::bucket::Bounds;
use tg_core::geodesy::{LonLat, Vector};

use super::Field::{self, F32, F64, U32, Yes};
use super::{
    COMPRESSOR, ELLIPSOID, FLOATS, GROUP, HEADER, HEIGHT_ARRAY, HEIGHT_FIELD, IMAGE, IMAGE_END, IMAGE_FORMAT, LAYER,
    LAYER_END, LOCATOR, LOCATOR_END, LOD, LOD_END, LOD_FILES, LOD_RANGES, MAGIC, TERRAIN_END, TERRAIN_SYSTEM, TILE,
    TILE_COLOURS, TILE_END, TILE_LOCATOR, append, name,
};
use crate::cell::{Cell, TileId};
use crate::tile::Tile;

/// A tile gives way to its children when the eye is within this many of its radii.
const CUT_OFF_IN_RADII: f64 = 3.0;

/// Metres at which a tile is still drawn.
const FARTHEST: f32 = 1e10;

/// The skirt hides the gaps between tiles of different levels.
const SKIRT_IN_RADII: f64 = 0.02;

/// The file of the root tile, or of the children of one tile.
pub(crate) fn encode(cell: Cell, tiles: &[Tile]) -> io::Result<Vec<u8>> {
    let mut scene = Writer::default();
    match tiles {
        [root] if root.id == TileId::ROOT => {
            scene.group(name::TERRAIN, cell, tiles);
            scene.fields(TERRAIN_SYSTEM).object(name::ELLIPSOID).fields(ELLIPSOID).fields(TERRAIN_END);
        }
        [only] => scene.branch(cell, only),
        _ => scene.group(name::GROUP, cell, tiles),
    }
    let mut header = Writer::default();
    header.fields(MAGIC).fields(HEADER).text(COMPRESSOR);
    let mut file = GzEncoder::new(header.bytes, Compression::new(2));
    file.write_all(&scene.bytes)?;
    file.finish()
}

/// The ball around a tile.
struct Ball {
    centre: Vector,
    radius: f64,
}

impl Ball {
    fn of(tile: &Tile) -> Self {
        let Bounds { west, south, east, north } = tile.bounds;
        let widen = |[low, high]: [f32; 2], &height: &f32| [low.min(height), high.max(height)];
        let [low, high] = tile.heights.values.iter().fold([f32::MAX, f32::MIN], widen).map(f64::from);
        let centre = LonLat::new((west + east) / 2.0, (south + north) / 2.0).at_height((low + high) / 2.0).to_ecef();
        let corners = [south, north].map(|lat| [low, high].map(|height| LonLat::new(west, lat).at_height(height)));
        let distances = corners.as_flattened().iter().map(|corner| (corner.to_ecef() - centre).length());
        Self { centre, radius: distances.fold(0.0, f64::max) }
    }
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    last_id: u32,
}

impl Writer {
    fn fields(&mut self, fields: &[Field]) -> &mut Self {
        append(fields, &mut self.bytes);
        self
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.fields(&[U32(count as u32)])
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.count(text.len()).bytes.extend(text.as_bytes());
        self
    }

    fn new_id(&mut self) -> &mut Self {
        self.last_id += 1;
        self.fields(&[U32(self.last_id)])
    }

    fn object(&mut self, class: &str) -> &mut Self {
        self.text(class).new_id()
    }

    fn group(&mut self, class: &str, cell: Cell, tiles: &[Tile]) {
        self.object(class).fields(GROUP).count(tiles.len());
        tiles.iter().for_each(|tile| self.branch(cell, tile));
    }

    fn branch(&mut self, cell: Cell, tile: &Tile) {
        let Ball { centre, radius } = Ball::of(tile);
        if tile.has_children {
            let cut_off = (CUT_OFF_IN_RADII * radius) as f32;
            self.object(name::PAGED_LOD).fields(LOD).fields(&[centre.x, centre.y, centre.z, radius].map(F64));
            self.fields(LOD_RANGES).fields(&[cut_off, FARTHEST, 0.0, cut_off].map(F32));
            self.fields(LOD_FILES).text(&tile.id.reference(cell)).fields(LOD_END);
        }
        self.object(name::TILE).fields(TILE).count(tile.id.level.into()).count(tile.id.x).count(tile.id.y);
        let locator = self.fields(TILE_LOCATOR).locator(tile.bounds);
        self.fields(&[Yes]).layer(name::HEIGHT_LAYER, locator).heights(tile, SKIRT_IN_RADII * radius);
        self.fields(TILE_COLOURS).layer(name::IMAGE_LAYER, locator).classes(tile);
        self.fields(TILE_END);
    }

    /// Gives its id.
    fn locator(&mut self, Bounds { west, south, east, north }: Bounds) -> u32 {
        let id = self.object(name::LOCATOR).last_id;
        let [width, height, west, south] = [east - west, north - south, west, south].map(f64::to_radians);
        let matrix = [[width, 0.0, 0.0, 0.0], [0.0, height, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [west, south, 0.0, 1.0]];
        self.fields(LOCATOR).object(name::ELLIPSOID).fields(ELLIPSOID);
        self.fields(matrix.map(|row| row.map(F64)).as_flattened()).fields(LOCATOR_END);
        id
    }

    fn layer(&mut self, class: &str, locator: u32) -> &mut Self {
        self.object(class).fields(LAYER).text(name::LOCATOR).fields(&[U32(locator)]).fields(LAYER_END)
    }

    fn heights(&mut self, Tile { bounds, heights, .. }: &Tile, skirt: f64) {
        let step = (bounds.east - bounds.west) / (heights.width() - 1) as f64;
        self.object(name::HEIGHT_FIELD).fields(HEIGHT_FIELD).count(heights.width()).count(heights.height());
        self.fields(&[bounds.west, bounds.south, 0.0, step, step, skirt].map(|value| F32(value as f32)));
        self.fields(HEIGHT_ARRAY).new_id().fields(FLOATS).count(heights.values.len());
        self.bytes.extend(heights.values.iter().flat_map(|height| height.to_le_bytes()));
    }

    /// The class is the red byte. FlightGear fills in the other two.
    fn classes(&mut self, Tile { classes, .. }: &Tile) {
        self.object(name::IMAGE).fields(IMAGE).count(classes.width()).count(classes.height());
        let start = self.fields(IMAGE_FORMAT).count(3 * classes.values.len()).bytes.len();
        self.bytes.resize(start + 3 * classes.values.len(), 0);
        for (pixel, class) in self.bytes[start..].as_chunks_mut::<3>().0.iter_mut().zip(&classes.values) {
            pixel[0] = class.0;
        }
        self.fields(IMAGE_END);
    }
}
