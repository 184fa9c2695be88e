//! OpenSceneGraph's binary format, as far as World Scenery 3.0 uses it.
//!
//! A file is a header and one object, gzipped. An object is its class name, an id and all of its fields, with nothing
//! to mark where it ends. Numbers are little-endian. The runs of fields that never vary are given here for both the
//! writer and the reader.

mod read;
mod write;

pub(crate) use read::decode;
pub(crate) use write::encode;

use self::Field::{F32, F64, No, Run, U32, Yes};

/// A field whose value is fixed.
#[derive(Clone, Copy)]
enum Field {
    /// True; or an optional field is there.
    Yes,
    No,
    U32(u32),
    F32(f32),
    F64(f64),
    Run(&'static [Field]),
}

fn append(fields: &[Field], bytes: &mut Vec<u8>) {
    for field in fields {
        match *field {
            Yes => bytes.push(1),
            No => bytes.push(0),
            U32(value) => bytes.extend(value.to_le_bytes()),
            F32(value) => bytes.extend(value.to_le_bytes()),
            F64(value) => bytes.extend(value.to_le_bytes()),
            Run(fields) => append(fields, bytes),
        }
    }
}

mod name {
    pub(super) const TERRAIN: &str = "osgTerrain::Terrain";
    pub(super) const GROUP: &str = "osg::Group";
    pub(super) const PAGED_LOD: &str = "osg::PagedLOD";
    pub(super) const TILE: &str = "osgTerrain::TerrainTile";
    pub(super) const LOCATOR: &str = "osgTerrain::Locator";
    pub(super) const ELLIPSOID: &str = "osg::EllipsoidModel";
    pub(super) const HEIGHT_LAYER: &str = "osgTerrain::HeightFieldLayer";
    pub(super) const HEIGHT_FIELD: &str = "osg::HeightField";
    pub(super) const IMAGE_LAYER: &str = "osgTerrain::ImageLayer";
    pub(super) const IMAGE: &str = "osg::Image";
}

const COMPRESSOR: &str = "zlib";
const GL_RGB: u32 = 0x1907;
const GL_LINEAR: u32 = 0x2601;
const GL_UNSIGNED_BYTE: u32 = 0x1401;
const NO_TEXT: Field = U32(0);

const MAGIC: &[Field] = &[U32(0x6C91_0EA1), U32(0x1AFB_4545)];

/// A scene, of version 161 (OpenSceneGraph 3.6), without the sizes of blocks.
const HEADER: &[Field] = &[U32(1), U32(161), U32(0)];

/// Name, data variance and user data.
const OBJECT: &[Field] = &[NO_TEXT, U32(2), No];

/// Initial bound, four callbacks, culling, mask and state set.
const NODE: &[Field] = &[Run(OBJECT), No, No, No, No, No, Yes, U32(u32::MAX), No];

/// Before the number of children.
const GROUP: &[Field] = &[Run(NODE), Yes];

/// After a terrain's children: its coordinate system, before the ellipsoid.
const TERRAIN_SYSTEM: &[Field] = &[NO_TEXT, NO_TEXT, Yes];

/// Sample ratio, vertical scale and blending.
const TERRAIN_END: &[Field] = &[F32(1.0), F32(1.0), U32(0)];

const ELLIPSOID: &[Field] = &[Run(OBJECT), F64(6_378_137.0), F64(6_356_752.314_2)];

/// Before a centre of its own and a radius.
const LOD: &[Field] = &[Run(NODE), U32(1), Yes];

/// Before two ranges of distance.
const LOD_RANGES: &[Field] = &[U32(0), Yes, U32(2)];

/// No folder of its own, paging on, and two file names, of which the first is empty.
const LOD_FILES: &[Field] = &[Yes, No, U32(0), No, Yes, U32(2), NO_TEXT];

/// The priorities of both ranges, before the one child that is in this file.
const LOD_END: &[Field] = &[U32(2), F32(0.0), F32(1.0), F32(0.0), F32(1.0), Yes, U32(1)];

/// No children, before the level, X and Y.
const TILE: &[Field] = &[Run(NODE), No, Yes];

/// No technique, since the simulator has its own; before the locator.
const TILE_LOCATOR: &[Field] = &[No, Yes];

/// Before one colour layer, number 0.
const TILE_COLOURS: &[Field] = &[Yes, U32(1), U32(0)];

/// Normals, boundary default and blending.
const TILE_END: &[Field] = &[Yes, No, U32(0)];

/// Geocentric, before the ellipsoid and the matrix.
const LOCATOR: &[Field] = &[Run(OBJECT), U32(0), NO_TEXT, NO_TEXT, Yes];

const LOCATOR_END: &[Field] = &[No, No];

/// Before a reference to the tile's locator.
const LAYER: &[Field] = &[Run(OBJECT), NO_TEXT, Yes];

/// Level limits, validity test, default value and filters, before the content.
const LAYER_END: &[Field] =
    &[U32(0), U32(30), No, F32(0.0), F32(0.0), F32(0.0), F32(0.0), U32(GL_LINEAR), U32(GL_LINEAR), Yes];

/// Before columns and rows, origin, spacing and the depth of the skirt.
const HEIGHT_FIELD: &[Field] = &[Run(OBJECT), Yes];

/// Border and rotation, before the id of the array.
const HEIGHT_ARRAY: &[Field] = &[U32(0), F64(0.0), F64(0.0), F64(0.0), F64(1.0), Yes];

/// Before their number.
const FLOATS: &[Field] = &[U32(6)];

/// No file, a hint, pixels in line and the origin at the bottom, before width and height.
const IMAGE: &[Field] = &[NO_TEXT, U32(1), U32(0), U32(0)];

/// Depth, formats, type, packing and allocation, before the number of bytes.
const IMAGE_FORMAT: &[Field] = &[U32(1), U32(GL_RGB), U32(GL_RGB), U32(GL_UNSIGNED_BYTE), U32(1), U32(1)];

/// No mipmaps.
const IMAGE_END: &[Field] = &[U32(0), Run(OBJECT)];

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::cell::{Cell, TileId};
    use crate::class::LandClass;
    use crate::raster::Raster;
    use crate::tile::Tile;

    fn random_tiles(cell: Cell, ids: Vec<TileId>, random: &mut fastrand::Rng) -> Vec<Tile> {
        let tile = |id: TileId| Tile {
            id,
            bounds: id.bounds(cell),
            heights: Raster::new(3, (0..9).map(|_| 900.0 * random.f32()).collect()),
            classes: Raster::new(4, (0..16).map(|_| LandClass(random.u8(..))).collect()),
            water: None,
            has_children: id.level < 2 || random.bool(),
        };
        ids.into_iter().map(tile).collect()
    }

    #[test]
    fn files_survive_and_damaged_ones_never_panic() {
        let (cell, mut random) = (Cell::of_file("w123s38.zip".as_ref()).unwrap(), fastrand::Rng::with_seed(3));
        for ids in [vec![TileId::ROOT], TileId::ROOT.children(), TileId { level: 4, x: 5, y: 2 }.children()] {
            let tiles = random_tiles(cell, ids.clone(), &mut random);
            let file = encode(cell, &tiles).unwrap();
            assert_eq!(decode(&file, cell, &ids).unwrap(), tiles);
            assert!((0..file.len()).step_by(7).all(|length| decode(&file[..length], cell, &ids).is_err()));
            assert!(decode(&file, cell.beside(1, 0).unwrap(), &ids).is_err());

            let mut scene = Vec::new();
            flate2::read::GzDecoder::new(&file[28..]).read_to_end(&mut scene).unwrap();
            let mut is_refused = |_: &u32| {
                let (mut damaged, at) = (scene.clone(), random.usize(..scene.len()));
                damaged[at] = random.u8(..);
                read::scene(&damaged, cell, &ids).is_err()
            };
            assert!((0..2000).filter(&mut is_refused).count() > 1000);
        }
    }
}
