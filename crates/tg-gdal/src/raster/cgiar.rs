//! CGIAR's tiles of SRTM: five degrees square, numbered in their names, and with no data for the sea.

use std::path::{Path, PathBuf};

use tg_core::bucket::{Bounds, Bucket};
use tg_core::grid::{Mosaic, Source};
use tg_core::{FileError, files};

use super::source::Raster;

/// The tiles round the world, and from latitude 60 north to 60 south.
const COLUMNS: i32 = 72;
const ROWS: i32 = 24;

/// Degrees.
const SIDE: i32 = 5;

/// The mosaic of a tile named like `srtm_38_03.tif` or `.zip` and of the tiles beside it, and the buckets of the former.
///
/// Its neighbours are those in its folder. They supply its borders, so that each tile's grids meet the next one's.
pub fn open_cgiar(path: &Path) -> Result<(Mosaic, Vec<Bucket>), FileError> {
    let unnamed = "the name must end in the tile's column and row, as in srtm_38_03.tif";
    let (prefix, [column, row]) = parse(path).ok_or_else(|| FileError::invalid(path, unnamed))?;
    let mut tiles = vec![([column, row], path.to_owned())];
    for other in files::list(path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")))? {
        let Some((other_prefix, place @ [east, south])) = parse(&other) else { continue };
        let is_beside = (east - column + 1).rem_euclid(COLUMNS) <= 2 && (south - row).abs() <= 1;
        if other_prefix == prefix && is_beside && tiles.iter().all(|&(known, _)| known != place) {
            tiles.push((place, other));
        }
    }
    // Whichever tile is chopped, the same one lies on top at a border.
    tiles.sort();
    let open = |(place, path): &([i32; 2], PathBuf)| {
        Raster::open_without_sea(path, bounds(*place)).map(|raster| Box::new(raster) as Box<dyn Source>)
    };
    let sources = tiles.iter().map(open).collect::<Result<_, _>>()?;
    Ok((Mosaic::new(sources), Bucket::covering(bounds([column, row]))))
}

/// What a name has before its column and row, and those.
fn parse(path: &Path) -> Option<(String, [i32; 2])> {
    let stem = path.file_stem().filter(|_| files::has_extension(path, &["tif", "tiff", "zip"]))?.to_str()?;
    let (rest, row) = stem.rsplit_once('_')?;
    let (prefix, column) = rest.rsplit_once('_')?;
    let number = |text: &str, last: i32| text.parse().ok().filter(|number| (1..=last).contains(number));
    Some((prefix.to_lowercase(), [number(column, COLUMNS)?, number(row, ROWS)?]))
}

fn bounds([column, row]: [i32; 2]) -> Bounds {
    let [west, north] = [(column - 1) * SIDE - 180, 60 - (row - 1) * SIDE].map(f64::from);
    Bounds { west, south: north - f64::from(SIDE), east: west + f64::from(SIDE), north }
}
