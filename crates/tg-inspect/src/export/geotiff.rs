//! Heights as one GeoTIFF in WGS84 degrees.

use std::io::Cursor;
use std::ops::RangeInclusive;

use tg_core::FileError;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::{LonLat, lon_shift};
use tg_core::grid::{Axis, Grid, VOID, is_void};
use tg_core::report::Reporter;
use tiff::encoder::{TiffEncoder, TiffValue, colortype};
use tiff::tags::Tag;

use super::Encoded;
use crate::TooManyPixels;
use crate::catalogue::{Entry, Kind};
use crate::content::{Content, in_order};
use crate::extent::{Extent, centre_of};

const MAX_PIXELS: usize = 1 << 28;

/// Lower than the limit of the whole, since sampling a file takes far more memory for each pixel.
const MAX_PIXELS_OF_A_FILE: usize = 1 << 24;

/// Version 1.1.0 with three keys: a geographic model, pixels that are areas, and EPSG 4326.
const GEO_KEYS: [u16; 16] = [1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326];

/// Grids keep their own samples; fits and meshes are sampled. A pixel's centre is its sample.
pub(super) fn encode(entries: &[Entry], reporter: &dyn Reporter) -> Encoded {
    let outlines: Vec<_> = in_order(entries, reporter, outline).flatten().collect();
    let whole =
        outlines.iter().map(|outline| outline.bounds).collect::<Extent>().bounds().ok_or("there are no heights")?;
    let steps = [0, 1].map(|axis| outlines.iter().map(|outline| outline.steps[axis]).min().unwrap_or(1));
    let raster = Raster::new(whole, steps, MAX_PIXELS)?;

    let mut pixels = vec![f32::from(VOID); raster.size()];
    reporter.begin("sampling heights", outlines.len() as u64);
    let patches = in_order(&outlines, reporter, |&Outline { entry, bounds, .. }| {
        Raster::new(bounds, steps, MAX_PIXELS_OF_A_FILE).map_err(|fault| FileError::invalid(&entry.path, fault))?;
        Ok(raster.sample(Content::read(entry)?, bounds))
    });
    patches.flatten().for_each(|(pixel, height)| pixels[pixel] = height);
    if pixels.iter().all(|&height| is_void(height as i16)) {
        Err("there are no heights".into())
    } else if entries.iter().all(|entry| entry.kind == Kind::Grid) {
        raster.encode::<colortype::GrayI16>(&pixels.into_iter().map(|height| height as i16).collect::<Vec<_>>())
    } else {
        raster.encode::<colortype::Gray32Float>(&pixels)
    }
}

/// Where a file lies, and the arc-seconds between its samples to the east and to the north.
struct Outline<'a> {
    entry: &'a Entry,
    bounds: Bounds,
    steps: [u32; 2],
}

fn outline(entry: &Entry) -> Result<Option<Outline<'_>>, FileError> {
    let content = Content::read(entry)?;
    let Some(bounds) = content.bounds() else { return Ok(None) };
    let steps = match &content {
        Content::Grid(grid, _) => [grid.columns().step, grid.rows().step],
        _ => {
            // One arc-second, and wider towards the poles as buckets are.
            let bucket = Bucket::containing(centre_of(bounds)).bounds();
            [((bucket.east - bucket.west) * 4.0).max(1.0) as u32, 1]
        }
    };
    Ok(Some(Outline { entry, bounds, steps }))
}

struct Raster {
    columns: Axis,
    rows: Axis,
}

impl Raster {
    fn new(bounds: Bounds, [column_step, row_step]: [u32; 2], limit: usize) -> Result<Self, TooManyPixels> {
        let axis = |low: f64, high: f64, step: u32| {
            let origin = (low * 3600.0).round();
            Axis { origin: origin as i32, step, count: ((high * 3600.0 - origin) / f64::from(step)).round() as u32 + 1 }
        };
        let (columns, rows) = (axis(bounds.west, bounds.east, column_step), axis(bounds.south, bounds.north, row_step));
        let raster = Self { columns, rows };
        if raster.size() > limit {
            return Err(TooManyPixels { size: [columns.count.into(), rows.count.into()], limit: limit as f64 });
        }
        Ok(raster)
    }

    fn size(&self) -> usize {
        self.columns.count as usize * self.rows.count as usize
    }

    /// The pixels within `bounds` for which `content` has a height.
    fn sample(&self, content: Content, bounds: Bounds) -> Vec<(usize, f32)> {
        let Self { columns, rows } = *self;
        let shift = lon_shift(centre_of(bounds).lon, columns.degrees(columns.count / 2));
        let between = |axis, low, high| -> RangeInclusive<u32> { nearest(axis, low)..=nearest(axis, high) };
        let (pixels, places): (Vec<usize>, Vec<LonLat>) = between(rows, bounds.south, bounds.north)
            .flat_map(|row| between(columns, bounds.west + shift, bounds.east + shift).map(move |column| (column, row)))
            .map(|(column, row)| {
                let pixel = (rows.count - 1 - row) * columns.count + column;
                (pixel as usize, LonLat::new(columns.degrees(column) - shift, rows.degrees(row)))
            })
            .unzip();
        let heights = match content {
            Content::Grid(grid, _) => places.iter().map(|&place| nearest_height(&grid, place)).collect(),
            other => other.into_model().map(|model| model.heights_at(&places)).unwrap_or_default(),
        };
        pixels.into_iter().zip(heights).filter_map(|(pixel, height)| Some((pixel, height? as f32))).collect()
    }

    fn encode<Sample: colortype::ColorType>(&self, pixels: &[Sample::Inner]) -> Encoded
    where
        [Sample::Inner]: TiffValue,
    {
        let Self { columns, rows } = *self;
        let [width, height] = [columns, rows].map(|axis| f64::from(axis.step) / 3600.0);
        let (west, north) = (columns.degrees(0) - width / 2.0, rows.degrees(rows.count - 1) + height / 2.0);
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file)?;
        let mut image = encoder.new_image::<Sample>(columns.count, rows.count)?;
        let tags = image.encoder();
        tags.write_tag(Tag::ModelPixelScaleTag, &[width, height, 0.0][..])?;
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, west, north, 0.0][..])?;
        tags.write_tag(Tag::GeoKeyDirectoryTag, &GEO_KEYS[..])?;
        tags.write_tag(Tag::GdalNodata, VOID.to_string().as_str())?;
        image.write_data(pixels)?;
        Ok(file.into_inner())
    }
}

fn nearest(axis: Axis, degrees: f64) -> u32 {
    (((degrees * 3600.0 - f64::from(axis.origin)) / f64::from(axis.step)).round() as u32).min(axis.count - 1)
}

fn nearest_height(grid: &Grid, place: LonLat) -> Option<f64> {
    let (column, row) = (nearest(grid.columns(), place.lon), nearest(grid.rows(), place.lat));
    let height = grid.heights()[(column * grid.rows().count + row) as usize];
    (!is_void(height)).then_some(height.into())
}
