//! One raster of classes.

use std::path::PathBuf;

use gdal::raster::{ColorInterpretation, GdalDataType, GdalType, RasterBand};
use gdal::{Dataset, Metadata};
use tg_core::bucket::Bounds;
use tg_core::system;
use tg_vector::cover::{Classes, CoverClass, MAX_CLASS, NO_DATA, PixelSize};

use super::error::CoverError;
use crate::messages::Messages;
use crate::raster::placement::Placement;

/// A chunk is whole blocks of the file, at least this wide and of at least this many pixels.
const LEAST_CHUNK_COLUMNS: usize = 512;
const LEAST_CHUNK_PIXELS: usize = 1 << 18;
const MOST_CHUNK_PIXELS: usize = 1 << 24;

/// A block that is packed to fewer bytes than this share of its pixels may well be of one class.
const PIXELS_PER_BYTE_IF_UNIFORM: usize = 100;

/// Degrees by which the bounds are widened. They are found from points on the raster's edge, and may cut it.
const BOUNDS_MARGIN: f64 = 0.02;

pub(super) struct CoverFile {
    /// What GDAL opens.
    pub(super) name: PathBuf,
    pub(super) placement: Placement,
    pub(super) pixel_size: PixelSize,
    /// Whether its columns follow the meridians and its rows the parallels, of WGS84.
    pub(super) is_upright: bool,
    /// The columns and rows that are read at once.
    pub(super) chunk_size: [usize; 2],
    /// Whether each chunk is one block of a GeoTIFF on the disk.
    has_plain_blocks: bool,
    is_bytes: bool,
    is_masked: bool,
    no_data: Option<f32>,
}

/// Whether the raster has one band, or one and its transparency.
pub(super) fn has_one_band(dataset: &Dataset) -> bool {
    let is_alpha = |band: RasterBand| band.color_interpretation() == ColorInterpretation::AlphaBand;
    dataset.raster_count() == 1 || (dataset.raster_count() == 2 && dataset.rasterband(2).is_ok_and(is_alpha))
}

/// The band's no-data value as its pixels are read. Before version 3.7, GDAL reads signed bytes as unsigned.
pub(super) fn no_data(band: &RasterBand) -> Option<f32> {
    let is_bytes = band.band_type() == GdalDataType::UInt8;
    let value = band.no_data_value()? as f32;
    Some(if is_bytes && (-128.0..0.0).contains(&value) { value + 256.0 } else { value })
}

impl CoverFile {
    pub(super) fn new(name: PathBuf, dataset: &Dataset, messages: &Messages) -> Result<Self, CoverError> {
        if !has_one_band(dataset) {
            return Err(CoverError::Bands(dataset.raster_count()));
        }
        let placement = Placement::of(dataset, messages)?;
        let (band, system) = (messages.checked(dataset.rasterband(1))?, messages.checked(dataset.spatial_ref())?);
        let [_, east, skew_east, _, skew_north, north] = messages.checked(dataset.geo_transform())?;
        let sides = [east.hypot(skew_north), north.hypot(skew_east)];
        let pixel_size = match system.is_geographic() {
            true => PixelSize::Degrees(sides.map(|side| side * system.angular_units().to_degrees())),
            false => PixelSize::Metres(sides[0].min(sides[1]) * system.linear_units()),
        };
        let (block_columns, block_rows) = band.block_size();
        let columns = LEAST_CHUNK_COLUMNS.next_multiple_of(block_columns.max(1));
        let rows = LEAST_CHUNK_PIXELS.div_ceil(columns).next_multiple_of(block_rows.max(1));
        let chunk_size = [columns, rows.min(MOST_CHUNK_PIXELS.div_ceil(columns))];
        let is_masked = band.mask_flags().is_ok_and(|flags| flags.is_per_dataset());
        let is_tiff = dataset.driver().short_name() == "GTiff" && name.is_file();
        Ok(Self {
            name,
            placement,
            pixel_size,
            is_upright: crate::wgs84::is_wgs84(&system) && skew_east == 0.0 && skew_north == 0.0,
            chunk_size,
            has_plain_blocks: is_tiff && !is_masked && chunk_size == [block_columns, block_rows],
            is_bytes: band.band_type() == GdalDataType::UInt8,
            is_masked,
            no_data: no_data(&band),
        })
    }

    /// A box that surely holds it.
    pub(super) fn bounds(&self) -> Bounds {
        let Bounds { west, south, east, north } = self.placement.bounds;
        let margin = BOUNDS_MARGIN;
        Bounds { west: west - margin, south: south - margin, east: east + margin, north: north + margin }
    }

    /// The first column and row of a chunk, and how many it has.
    pub(super) fn extent(&self, chunk: [usize; 2]) -> [[usize; 2]; 2] {
        let corner = [0, 1].map(|axis| chunk[axis] * self.chunk_size[axis]);
        [corner, [0, 1].map(|axis| self.chunk_size[axis].min(self.placement.size[axis] - corner[axis]))]
    }

    /// The chunk as it is stored, if that is so little that it may be of one class.
    pub(super) fn packed_if_small(&self, dataset: &Dataset, [column, row]: [usize; 2]) -> Option<Vec<u8>> {
        let band = dataset.rasterband(1).ok().filter(|_| self.has_plain_blocks)?;
        let item = |name: &str| band.metadata_item(&format!("BLOCK_{name}_{column}_{row}"), "TIFF")?.parse().ok();
        let limit = self.chunk_size[0] * self.chunk_size[1] / PIXELS_PER_BYTE_IF_UNIFORM;
        let mut packed = vec![0; item("SIZE").filter(|&bytes: &u64| bytes <= limit as u64)? as usize];
        system::read_exact_at(&std::fs::File::open(&self.name).ok()?, &mut packed, item("OFFSET")?).ok()?;
        Some(packed)
    }

    /// The classes in a chunk. Negative values and `backgrounds` are no data too.
    pub(super) fn read(
        &self,
        dataset: &Dataset,
        chunk: [usize; 2],
        backgrounds: &[CoverClass],
        messages: &Messages,
    ) -> Result<Classes, CoverError> {
        let (band, extent) = (messages.checked(dataset.rasterband(1))?, self.extent(chunk));
        let mut classes: Vec<CoverClass> = if self.is_bytes {
            pixels::<u8>(&band, extent, messages)?.into_iter().map(CoverClass::from).collect()
        } else {
            let class = |value: f32| match value as CoverClass {
                class @ ..=MAX_CLASS if f32::from(class) == value => Ok(class),
                _ if value.is_nan() || value < 0.0 || value == f32::from(CoverClass::MAX) => Ok(NO_DATA),
                _ if Some(value) == self.no_data => Ok(NO_DATA),
                _ => Err(CoverError::NoClass(value)),
            };
            pixels(&band, extent, messages)?.into_iter().map(class).collect::<Result<_, _>>()?
        };
        let declared =
            self.no_data.and_then(|value| Some(value as CoverClass).filter(|&class| f32::from(class) == value));
        for &blank in backgrounds.iter().chain(declared.iter().filter(|class| !backgrounds.contains(class))) {
            classes.iter_mut().for_each(|class| *class = if *class == blank { NO_DATA } else { *class });
        }
        if self.is_masked {
            let mask = pixels::<u8>(&messages.checked(band.open_mask_band())?, extent, messages)?;
            classes.iter_mut().zip(mask).filter(|(_, shown)| *shown == 0).for_each(|(class, _)| *class = NO_DATA);
        }
        let is_uniform = classes[1..] == classes[..classes.len() - 1];
        Ok(if is_uniform { Classes::Uniform(classes[0]) } else { Classes::Mixed(classes) })
    }
}

/// The values from a first column and row, for so many of each.
pub(super) fn pixels<T: Copy + GdalType>(
    band: &RasterBand,
    [corner, size]: [[usize; 2]; 2],
    messages: &Messages,
) -> Result<Vec<T>, CoverError> {
    let buffer = band.read_as((corner[0] as isize, corner[1] as isize), size.into(), size.into(), None);
    Ok(messages.checked(buffer).map_err(|fault| CoverError::Damaged(fault.to_string()))?.into_shape_and_vec().1)
}
