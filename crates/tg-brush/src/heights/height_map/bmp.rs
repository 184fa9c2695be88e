//! BMP pictures. The `image` crate cannot give the palette indices of a run-length file, so they are read here.

use tg_core::bytes::{Cursor, Malformed};

use super::error::check_size;
use super::pixels::{Pixels, Purpose, Unit, index_at, luma};

pub(super) const MAGIC: &[u8] = b"BM";

const FILE_HEADER_BYTES: usize = 14;
const OS2_HEADER_BYTES: usize = 12;

/// How the pixels are stored.
enum Storage {
    /// Palette indices, side by side.
    Indices,
    /// Palette indices in runs.
    Runs,
    /// Colours, with the masks of red, green and blue.
    Colours([u32; 3]),
}

struct Header {
    pixels_at: usize,
    palette_at: usize,
    palette_entry_bytes: usize,
    width: usize,
    height: usize,
    is_top_down: bool,
    bits: usize,
    storage: Storage,
}

pub(super) fn decode(bytes: &[u8], reading: Purpose) -> Result<Pixels, Malformed> {
    let header = Header::read(bytes)?;
    let Header { width, height, bits, .. } = header;
    let mut pixels = cursor_at(bytes, header.pixels_at)?;
    let mut levels = match header.storage {
        Storage::Indices => header.read_rows(&mut pixels, |row, column| index_at(row, column, bits))?,
        Storage::Runs => header.read_runs(&mut pixels)?,
        Storage::Colours(masks) => header.read_rows(&mut pixels, |row, column| grey_at(row, column, bits, masks))?,
    };
    // With 256 colours the index is the level, as in GenSurf. Smaller palettes have no customary order.
    let by_index = bits == 8 || (bits < 8 && reading == Purpose::Layers);
    if bits < 8 && !by_index {
        let greys = header.palette_greys(bytes);
        levels.iter_mut().for_each(|level| *level = greys.get(usize::from(*level)).copied().unwrap_or(0));
    }
    if header.is_top_down {
        levels = levels.chunks(width).rev().flatten().copied().collect();
    }
    // A grey ramp is a picture in grey, which matters only where the picture chooses layers.
    let is_indexed = by_index && !header.palette_greys(bytes).into_iter().eq(0..256);
    let scale = if is_indexed { Unit::Indices } else { Unit::Levels { white: 255 } };
    Ok(Pixels { width, height, channels: 1, samples: levels.into_iter().map(f32::from).collect(), scale })
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Self, Malformed> {
        let mut cursor = cursor_at(bytes, FILE_HEADER_BYTES - 4)?;
        let (pixels_at, header_bytes) = (cursor.u32()? as usize, cursor.u32()? as usize);
        let is_os2 = header_bytes == OS2_HEADER_BYTES;
        let mut side = || if is_os2 { cursor.array().map(u16::from_le_bytes).map(u32::from) } else { cursor.u32() };
        let (width, height) = (side()?, side()? as i32);
        check_size(width.into(), height.unsigned_abs().into()).map_err(|fault| cursor.malformed(fault.to_string()))?;
        let bits = (cursor.u32()? >> 16) as usize;
        let compression = if header_bytes > 16 { cursor.u32()? } else { 0 };
        let storage = match (compression, bits) {
            (0, 1 | 2 | 4 | 8) => Storage::Indices,
            (1, 8) | (2, 4) => Storage::Runs,
            (0, 16) => Storage::Colours([0x7C00, 0x3E0, 0x1F]),
            (0, 24 | 32) => Storage::Colours([0xFF_0000, 0xFF00, 0xFF]),
            (3 | 6, 16 | 32) => {
                // Past the size of the pixels, the resolution and the size of the palette.
                cursor.take(20)?;
                Storage::Colours([cursor.u32()?, cursor.u32()?, cursor.u32()?])
            }
            _ => return Err(cursor.malformed(format!("cannot read {bits}-bit pixels with compression {compression}"))),
        };
        Ok(Self {
            pixels_at,
            palette_at: FILE_HEADER_BYTES + header_bytes,
            palette_entry_bytes: if is_os2 { 3 } else { 4 },
            width: width as usize,
            height: height.unsigned_abs() as usize,
            is_top_down: height < 0,
            bits,
            storage,
        })
    }

    fn palette_greys(&self, bytes: &[u8]) -> Vec<u16> {
        let entries =
            bytes.get(self.palette_at..self.pixels_at).unwrap_or_default().chunks_exact(self.palette_entry_bytes);
        entries.map(|entry| brightness([entry[2], entry[1], entry[0]].map(u16::from))).collect()
    }

    fn read_rows(&self, pixels: &mut Cursor<'_>, level: impl Fn(&[u8], usize) -> u16) -> Result<Vec<u16>, Malformed> {
        let used = (self.width * self.bits).div_ceil(8);
        let stride = used.next_multiple_of(4);
        // Some programs leave out the padding of the last row.
        let rows = pixels.take(stride * (self.height - 1) + used)?.chunks(stride);
        Ok(rows.flat_map(|row| (0..self.width).map(|column| level(row, column))).collect())
    }

    /// Pixels that the runs jump over have index 0, and those past the end of a row are dropped.
    fn read_runs(&self, pixels: &mut Cursor<'_>) -> Result<Vec<u16>, Malformed> {
        let mut levels = vec![0; self.width * self.height];
        let (mut column, mut row) = (0, 0);
        let is_complete = |column, row| row >= self.height || (row == self.height - 1 && column >= self.width);
        while !is_complete(column, row) {
            let code = pixels.array::<2>()?;
            let (count, indices) = match code.map(usize::from) {
                [0, 0] => {
                    (column, row) = (0, row + 1);
                    continue;
                }
                [0, 1] => break,
                [0, 2] => {
                    let [right, up] = pixels.array()?.map(usize::from);
                    (column, row) = (column + right, row + up);
                    continue;
                }
                [0, count] => (count, pixels.take((count * self.bits).div_ceil(8).next_multiple_of(2))?),
                [count, _] => (count, &code[1..]),
            };
            for step in 0..count.min(self.width.saturating_sub(column)) {
                let repeated = step % (indices.len() * 8 / self.bits);
                levels[row * self.width + column + step] = index_at(indices, repeated, self.bits);
            }
            column += count;
        }
        Ok(levels)
    }
}

fn brightness(colour: [u16; 3]) -> u16 {
    luma(colour.map(f64::from)).round() as u16
}

fn cursor_at(bytes: &[u8], offset: usize) -> Result<Cursor<'_>, Malformed> {
    let mut cursor = Cursor::new(bytes);
    cursor.take(offset)?;
    Ok(cursor)
}

fn grey_at(row: &[u8], column: usize, bits: usize, masks: [u32; 3]) -> u16 {
    let pixel = row[column * bits / 8..][..bits / 8].iter().rfold(0, |pixel, &byte| pixel << 8 | u64::from(byte));
    let channel = |mask: u64| (((pixel & mask) * 255 + mask / 2) / mask.max(1)) as u16;
    brightness(masks.map(u64::from).map(channel))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutation::mutants;

    const HEIGHTS: Purpose = Purpose::Heights(None);

    /// A file with the usual header; `table` is the palette or the masks.
    fn file([width, height]: [i32; 2], bits: i32, compression: i32, table: &[i32], pixels: &[u8]) -> Vec<u8> {
        let header = [0, 0, 54 + 4 * table.len() as i32, 40, width, height, bits << 16 | 1, compression, 0, 0, 0, 0, 0];
        let words: Vec<u8> = header.iter().chain(table).flat_map(|word| word.to_le_bytes()).collect();
        [MAGIC, &words, pixels].concat()
    }

    fn samples() -> Vec<(Vec<u8>, Vec<u16>)> {
        let greys = [0xFF_FFFF, 0x10_1010, 0x80_8080];
        let os2 = [MAGIC, &[0; 8], &[26, 0, 0, 0, 12, 0, 0, 0, 2, 0, 1, 0, 1, 0, 8, 0, 7, 9]].concat();
        let runs = [2, 5, 0, 0, 0, 3, 1, 2, 3, 0, 0, 0, 0, 2, 1, 0, 9, 7, 0, 1];
        vec![
            (file([3, 2], 8, 0, &greys, &[0, 1, 2, 9, 2, 2, 200]), vec![0, 1, 2, 2, 2, 200]),
            (file([1, -2], 8, 0, &greys, &[1, 0, 0, 0, 2, 0, 0, 0]), vec![2, 1]),
            (file([3, 3], 8, 1, &greys, &runs), vec![5, 5, 0, 1, 2, 3, 0, 7, 7]),
            (file([6, 1], 4, 2, &greys, &[3, 0x12, 0, 3, 0x02, 0x10]), vec![16, 128, 16, 255, 128, 16]),
            (file([3, 1], 1, 0, &greys, &[0b0100_0000]), vec![255, 16, 255]),
            (file([2, 1], 16, 0, &[], &[0xFF, 0x7F, 0, 0x7C]), vec![255, 76]),
            (file([1, 1], 16, 3, &[0xF800, 0x7E0, 0x1F], &[0xE0, 0x07]), vec![150]),
            (file([2, 1], 24, 0, &[], &[77, 77, 77, 255, 0, 0]), vec![77, 29]),
            (file([1, 1], 32, 0, &[], &[9, 9, 9, 255]), vec![9]),
            (os2, vec![7, 9]),
        ]
    }

    #[test]
    fn every_depth_and_packing_gives_its_levels_from_the_bottom_row() {
        for (bytes, levels) in samples() {
            assert_eq!(decode(&bytes, HEIGHTS).unwrap().samples, Vec::from_iter(levels.into_iter().map(f32::from)));
        }
    }

    #[test]
    fn a_huge_or_cut_picture_is_refused() {
        let fault = |bytes: Vec<u8>| decode(&bytes, HEIGHTS).unwrap_err().to_string();
        assert!(fault(file([i32::MAX, i32::MIN], 8, 1, &[], &[0, 1])).contains("the limits are"));
        assert!(fault(file([8, 8], 8, 0, &[], &[0; 63])).contains("cut short"));
        assert!(fault(file([8, 8], 8, 1, &[], &[8, 1, 0, 0])).contains("cut short"));
    }

    #[test]
    fn a_damaged_file_gives_a_whole_picture_or_a_message() {
        for (bytes, _) in samples() {
            for picture in mutants(&bytes).filter_map(|mutant| decode(&mutant, HEIGHTS).ok()) {
                assert_eq!(picture.samples.len(), picture.width * picture.height);
            }
        }
    }
}
