//! The `<index>-fine.gz` file, which holds the checksum of the grid that it refines.

use std::path::{Path, PathBuf};

use super::fine::{FineAxis, FineGrid, MAX_PER_SECOND};
use super::{Grid, arr};
use crate::bytes::{Cursor, Malformed};
use crate::{FileError, gzip};

const MAGIC: [u8; 4] = *b"TGFG";
const VERSION: u32 = 1;

const VOID_CENTIMETRES: i32 = i32::MIN;

/// Where the fine grid of a grid file is kept. TerraGear would take a file named `<index>.<anything new>` for polygons.
pub fn fine_path(grid_path: &Path) -> PathBuf {
    let name = grid_path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let (stem, ending) = name.rsplit_once(".arr").unwrap_or((&name, ""));
    grid_path.with_file_name(format!("{stem}{}-fine.gz", if ending.contains("rectified") { "-rectified" } else { "" }))
}

/// A grid file and, if there is one, the file of its fine grid. Its heights depend on no other.
pub fn files_of(grid_path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::iter::once(grid_path.to_owned()).chain(Some(fine_path(grid_path)).filter(|path| path.exists()))
}

impl FineGrid {
    /// The fine grid beside `grid`, which was read from `grid_path`.
    ///
    /// `None` if there is none, or if it was made for other heights: then another program has since changed the grid.
    pub fn read_beside(grid: &Grid, grid_path: &Path) -> Result<Option<Self>, FileError> {
        let path = &fine_path(grid_path);
        if !path.exists() {
            return Ok(None);
        }
        decode(&gzip::read_at_most(path, arr::MAX_BYTES)?, grid).map_err(|fault| FileError::invalid(path, fault))
    }

    /// The file that refines `grid`, cut to the box around the heights. `None` if it would add nothing.
    pub(super) fn pack(&self, grid: &Grid) -> Option<Vec<u8>> {
        let [columns, rows] = self.data_box().filter(|_| !self.is_same_as(grid))?;
        let mut bytes = [MAGIC, VERSION.to_le_bytes(), grid.checksum().to_le_bytes()].concat();
        for axis in [self.axes[0].part(&columns), self.axes[1].part(&rows)] {
            bytes.extend([axis.origin, axis.step].map(f64::to_le_bytes).as_flattened());
            bytes.extend((axis.count as u32).to_le_bytes());
        }
        bytes.reserve(4 * columns.len() * rows.len());
        let mut last = 0_i32;
        for column in columns {
            // Differences are small, and pack to half the size of the heights themselves.
            bytes.extend(self.heights[column * self.axes[1].count..][rows.clone()].iter().flat_map(|&height| {
                let before = std::mem::replace(&mut last, centimetres(height).unwrap_or(VOID_CENTIMETRES));
                last.wrapping_sub(before).to_le_bytes()
            }));
        }
        Some(gzip::pack(&bytes))
    }
}

/// `None` for a void.
pub(crate) fn centimetres(height: f32) -> Option<i32> {
    // Unlike `round`, this needs no call into the system's library.
    (!height.is_nan()).then(|| (f64::from(height) * 100.0 + 0.5_f64.copysign(height.into())) as i32)
}

fn decode(bytes: &[u8], grid: &Grid) -> Result<Option<FineGrid>, Malformed> {
    let mut cursor = Cursor::new(bytes);
    if cursor.array()? != MAGIC {
        return Err(cursor.malformed("not a fine grid; chop the elevation data again"));
    }
    let version = cursor.u32()?;
    if version != VERSION {
        return Err(cursor.malformed(format!("a fine grid of version {version}, but this program reads {VERSION}")));
    }
    if cursor.u32()? != grid.checksum() {
        return Ok(None);
    }
    let axes = [axis(&mut cursor, grid.columns.into())?, axis(&mut cursor, grid.rows.into())?];
    if cursor.rest().len() as u128 != 4 * axes[0].count as u128 * axes[1].count as u128 {
        return Err(cursor.malformed(format!("does not hold {} by {} samples", axes[0].count, axes[1].count)));
    }
    let mut last = 0_i32;
    let heights = cursor.rest().as_chunks().0.iter().map(|&difference| {
        last = last.wrapping_add(i32::from_le_bytes(difference));
        if last == VOID_CENTIMETRES { f32::NAN } else { (f64::from(last) * 0.01) as f32 }
    });
    let fine = FineGrid { axes, heights: heights.collect() };
    if fine.heights.iter().any(|height| height.abs() > 32_768.0) {
        return Err(cursor.malformed("holds heights that no ground has"));
    }
    Ok(Some(fine))
}

fn axis(cursor: &mut Cursor, whole: FineAxis) -> Result<FineAxis, Malformed> {
    let axis = FineAxis { origin: cursor.f64()?, step: cursor.f64()?, count: cursor.u32()? as usize };
    let is_sound = axis.count >= 2 && axis.step * MAX_PER_SECOND >= 1.0 && axis.origin > whole.origin - 0.001;
    if is_sound && axis.end() < whole.end() + 0.001 {
        return Ok(axis);
    }
    Err(cursor.malformed("its samples do not lie within those of the grid beside it"))
}
