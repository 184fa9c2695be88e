//! Cells, the tiles of their trees, and the names of their files.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tg_core::bucket::{Bounds, Bucket};

/// The level of the smallest tiles.
pub(crate) const FINEST: u8 = 6;

/// Tiles of the finest level along a side of a cell.
pub(crate) const FINEST_TILES: usize = 32;

/// Steps between heights along a side of a tile.
pub(crate) const HEIGHT_STEPS: usize = 64;

/// Pixels along a side of a tile's land classes.
pub(crate) const CLASS_PIXELS: usize = 256;

/// A square degree. It prints as its name.
///
/// ```
/// let cell = tg_vpb::Cell::of_file("vpb/w150n10/w141n10.zip".as_ref()).unwrap();
/// assert_eq!((cell.bounds().west, cell.bounds().south), (-141.0, 10.0));
/// assert_eq!(cell.beside(1, 0).unwrap().to_string(), "w140n10");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell {
    west: i16,
    south: i16,
}

impl Cell {
    fn new(west: i16, south: i16) -> Option<Self> {
        ((-180..180).contains(&west) && (-90..90).contains(&south)).then_some(Self { west, south })
    }

    /// The cells that hold `tiles`, each with its own. Near a pole a tile lies in several.
    pub fn group(tiles: &[Bucket]) -> BTreeMap<Self, Vec<Bucket>> {
        let mut cells: BTreeMap<Self, Vec<Bucket>> = BTreeMap::new();
        for &bucket in tiles {
            let Bounds { west, south, east, .. } = bucket.bounds();
            for west in west.floor() as i16..east.ceil() as i16 {
                cells.entry(Self { west, south: south.floor() as i16 }).or_default().push(bucket);
            }
        }
        cells
    }

    /// The cell whose root file or archive has this name.
    pub fn of_file(path: &Path) -> Option<Self> {
        let file = path.file_name()?.to_str()?;
        let name = file.strip_suffix(".zip").or_else(|| file.strip_prefix("ws_")?.strip_suffix(".osgb"))?;
        let degrees = |range: std::ops::Range<usize>| name.get(range)?.parse::<i16>().ok();
        let sign = |letter: char| if name.contains(letter) { -1 } else { 1 };
        Self::new(sign('w') * degrees(1..4)?, sign('s') * degrees(5..7)?).filter(|cell| cell.to_string() == name)
    }

    /// The cell that lies some degrees to the east and to the north, unless that is beyond a pole.
    pub fn beside(self, east: i8, north: i8) -> Option<Self> {
        Self::new((self.west + i16::from(east) + 180).rem_euclid(360) - 180, self.south + i16::from(north))
    }

    /// Its sides.
    pub fn bounds(self) -> Bounds {
        let (west, south) = (f64::from(self.west), f64::from(self.south));
        Bounds { west, south, east: west + 1.0, north: south + 1.0 }
    }

    /// Its root file under `vpb`, or else its archive, if either is there. FlightGear looks in this order.
    pub fn find(self, vpb: &Path) -> Option<PathBuf> {
        [self.folder(vpb).join(self.root_name()), self.archive(vpb)].into_iter().find(|path| path.is_file())
    }

    /// All buckets that it holds, or that hold it.
    pub fn buckets(self) -> Vec<Bucket> {
        Bucket::covering(self.bounds())
    }

    /// Whether the files of `bucket` lie in its folder.
    pub(crate) fn owns(self, bucket: Bucket) -> bool {
        bucket.bounds().west.floor() == f64::from(self.west)
    }

    pub(crate) fn folder(self, vpb: &Path) -> PathBuf {
        let [west, south] = [self.west, self.south].map(|degrees| degrees.div_euclid(10) * 10);
        vpb.join(Self { west, south }.to_string()).join(self.to_string())
    }

    pub(crate) fn archive(self, vpb: &Path) -> PathBuf {
        self.folder(vpb).with_extension("zip")
    }

    pub(crate) fn root_name(self) -> String {
        format!("ws_{self}.osgb")
    }

    /// The folder of all files but the root, beside that.
    pub(crate) fn subfolder_name(self) -> String {
        format!("ws_{self}_root_L0_X0_Y0")
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (east_west, north_south) = (if self.west < 0 { 'w' } else { 'e' }, if self.south < 0 { 's' } else { 'n' });
        write!(formatter, "{east_west}{:03}{north_south}{:02}", self.west.abs(), self.south.abs())
    }
}

/// The place of a tile in its cell's tree. Levels 0 and 1 both cover the cell, and each later one halves the tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TileId {
    pub(crate) level: u8,
    /// From the west.
    pub(crate) x: usize,
    /// From the south.
    pub(crate) y: usize,
}

impl TileId {
    pub(crate) const ROOT: Self = Self { level: 0, x: 0, y: 0 };

    /// From 0, the coarsest.
    pub fn level(self) -> u8 {
        self.level
    }

    /// The next tile of its level to the east or to the north, and whether that lies in the next cell.
    pub fn next(self, is_north: bool) -> (Self, bool) {
        let step = |place: usize| (place + 1) % self.across();
        let next = if is_north { Self { y: step(self.y), ..self } } else { Self { x: step(self.x), ..self } };
        (next, if is_north { next.y == 0 } else { next.x == 0 })
    }

    /// The tiles of its level along a side of the cell.
    pub(crate) fn across(self) -> usize {
        1 << self.level.saturating_sub(1)
    }

    pub(crate) fn children(self) -> Vec<Self> {
        let child = |(east, north)| Self { level: self.level + 1, x: 2 * self.x + east, y: 2 * self.y + north };
        [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().take(if self.level == 0 { 1 } else { 4 }).map(child).collect()
    }

    pub(crate) fn bounds(self, cell: Cell) -> Bounds {
        let size = 1.0 / self.across() as f64;
        let (west, south) = (cell.bounds().west + self.x as f64 * size, cell.bounds().south + self.y as f64 * size);
        Bounds { west, south, east: west + size, north: south + size }
    }

    /// The file that holds its children.
    pub(crate) fn subtile_name(self, cell: Cell) -> String {
        format!("ws_{cell}_{self}_subtile.osgb")
    }

    /// That file as this tile's own file refers to it.
    pub(crate) fn reference(self, cell: Cell) -> String {
        let name = self.subtile_name(cell);
        if self == Self::ROOT { format!("{}/{name}", cell.subfolder_name()) } else { name }
    }

    pub(crate) fn water_name(self, cell: Cell) -> String {
        format!("ws_{cell}_{self}_coastline.png")
    }
}

impl fmt::Display for TileId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "L{}_X{}_Y{}", self.level, self.x, self.y)
    }
}
