//! Where the pixels of a raster lie on the earth.

use gdal::spatial_ref::{AxisMappingStrategy, CoordTransform, SpatialRef};
use gdal::{Dataset, GeoTransform, GeoTransformEx, Metadata};
use tg_core::bucket::Bounds;
use tg_core::geodesy::{LonLat, metres_per_degree};

use super::error::RasterError;
use crate::messages::Messages;
use crate::wgs84::{is_wgs84, wgs84};

/// The size of a pixel.
#[derive(Clone, Copy)]
enum Pixel {
    /// East and north.
    Degrees([f64; 2]),
    /// The shorter side, at the middle of the raster.
    Metres(f64),
}

pub(crate) struct Placement {
    /// Columns and rows.
    pub(crate) size: [usize; 2],
    pub(crate) bounds: Bounds,
    pixel: Pixel,
    /// The raster's coordinate system as WKT, unless it is WGS84 in degrees.
    system: Option<String>,
    to_pixels: GeoTransform,
    is_geographic: bool,
}

impl Placement {
    pub(crate) fn of(dataset: &Dataset, messages: &Messages) -> Result<Self, RasterError> {
        let from_pixels = dataset.geo_transform().map_err(|_| RasterError::NoPosition)?;
        let system = dataset.spatial_ref().ok().or_else(|| has_axes_in_degrees(dataset).then(wgs84)?.ok());
        Self::new(dataset, from_pixels, system.ok_or(RasterError::NoCoordinateSystem)?, messages)
    }

    /// For a raster that has no position of its own. Its south-west pixel lies on that corner of `bounds`.
    pub(super) fn within(dataset: &Dataset, bounds: Bounds, messages: &Messages) -> Result<Self, RasterError> {
        // An odd number of rows has both borders.
        let rows = dataset.raster_size().1;
        let pixel = (bounds.north - bounds.south) / (rows - rows % 2) as f64;
        let from_pixels =
            [bounds.west - pixel / 2.0, pixel, 0.0, bounds.south + (rows as f64 - 0.5) * pixel, 0.0, -pixel];
        Self::new(dataset, from_pixels, messages.checked(wgs84())?, messages)
    }

    fn new(
        dataset: &Dataset,
        from_pixels: GeoTransform,
        system: SpatialRef,
        messages: &Messages,
    ) -> Result<Self, RasterError> {
        let to_pixels = from_pixels.invert().map_err(|_| RasterError::NoPixelSize)?;
        let size: [usize; 2] = dataset.raster_size().into();
        let [west, south, east, north] = extent(&from_pixels, size);
        let degrees = [from_pixels[1].abs() + from_pixels[2].abs(), from_pixels[4].abs() + from_pixels[5].abs()];
        let (bounds, pixel) = (Bounds { west, south, east, north }, Pixel::Degrees(degrees));
        let mut placement =
            Self { size, bounds, pixel, system: None, to_pixels, is_geographic: system.is_geographic() };
        if !is_wgs84(&system) {
            let reprojected = placement.reproject(system, &from_pixels);
            // GDAL logs a failure for each point of the border outside the projection's domain, which is harmless.
            let _ = messages.check();
            messages.checked(reprojected).map_err(|fault| RasterError::CannotLocate(fault.to_string()))?;
        }
        placement.check()
    }

    fn reproject(&mut self, system: SpatialRef, from_pixels: &GeoTransform) -> gdal::errors::Result<()> {
        self.system = Some(system.to_wkt()?);
        let system = east_first(system);
        let to_wgs84 = CoordTransform::new(&system, &wgs84()?)?;
        let [west, south, east, north] = to_wgs84.transform_bounds(&extent(from_pixels, self.size), 100)?;
        self.bounds = Bounds { west, south, east: if east <= west { east + 360.0 } else { east }, north };
        if !self.is_geographic {
            let [column, row] = self.size.map(|pixels| pixels as f64 / 2.0);
            let around = [(column, row), (column + 1.0, row), (column, row + 1.0)];
            let (mut lons, mut lats): (Vec<_>, Vec<_>) = around.iter().map(|&(x, y)| from_pixels.apply(x, y)).unzip();
            to_wgs84.transform_coords(&mut lons, &mut lats, &mut [])?;
            let point = |index: usize| LonLat::new(lons[index], lats[index]).at_height(0.0).to_ecef();
            self.pixel = Pixel::Metres((point(1) - point(0)).length().min((point(2) - point(0)).length()));
        }
        Ok(())
    }

    /// Catches metres that are declared as degrees, among others.
    fn check(self) -> Result<Self, RasterError> {
        let Bounds { west, south, east, north } = self.bounds;
        let is_within = |low: f64, high: f64, limit: f64| -limit <= low && low <= high && high <= limit;
        if is_within(west, east, 540.0) && is_within(south, north, 100.0) && south < 90.0 && north > -90.0 {
            return Ok(self);
        }
        Err(RasterError::NotOnEarth(self.bounds))
    }

    /// The size of a pixel at latitude `lat`, in arc-seconds east and north.
    pub(super) fn pixel(&self, lat: f64) -> [f64; 2] {
        match self.pixel {
            Pixel::Degrees(degrees) => degrees.map(|degrees| degrees * 3600.0),
            Pixel::Metres(metres) => metres_per_degree(lat).map(|per_degree| metres / per_degree * 3600.0),
        }
    }

    /// Whether the centres of its pixels lie whole numbers of pixels from longitude 0 and latitude 0.
    pub(super) fn is_aligned(&self) -> bool {
        let Pixel::Degrees(degrees) = self.pixel else { return false };
        let mut centres = [self.bounds.west, self.bounds.south].into_iter().zip(degrees).map(|(edge, pixel)| {
            // Rounded corners make the pixel's size a little wrong, which would add up all the way from 0.
            let seconds = pixel * 3600.0;
            let nominal = if seconds < 0.9 { seconds.recip().round().recip() } else { (2.0 * seconds).round() / 2.0 };
            ((seconds / nominal - 1.0).abs() < 1e-5).then_some(edge * 3600.0 / nominal + 0.5)
        });
        centres.all(|centre| centre.is_some_and(|centre| (centre - centre.round()).abs() < self.tolerance()))
    }

    /// The longitude shifts to try, since a geographic raster may run past 180.
    pub(crate) fn turns(&self) -> &'static [f64] {
        if self.is_geographic { &[-360.0, 0.0, 360.0] } else { &[0.0] }
    }

    /// Samples often fall on the lines between the pixels of a geographic raster, or on its edge, and rounding must
    /// not decide where they go. Within this part of a pixel they take the later pixel, and are inside the edge.
    pub(super) fn tolerance(&self) -> f64 {
        if self.is_geographic { 0.01 } else { 0.0 }
    }

    /// The transformation from WGS84 to the raster's system, if they differ. One thread may use it at a time.
    pub(crate) fn projection(&self) -> gdal::errors::Result<Option<CoordTransform>> {
        let project = |wkt| CoordTransform::new(&wgs84()?, &east_first(SpatialRef::from_wkt(wkt)?));
        self.system.as_deref().map(project).transpose()
    }

    /// The column and row, with fractions, of coordinates in the raster's own system.
    pub(crate) fn position(&self, x: f64, y: f64) -> [f64; 2] {
        self.to_pixels.apply(x, y).into()
    }
}

/// NetCDF's conventions call such axes longitude and latitude, and most files name no datum.
fn has_axes_in_degrees(dataset: &Dataset) -> bool {
    let items = dataset.metadata_domain("").unwrap_or_default();
    let units =
        items.iter().filter_map(|item| Some(item.split_once("#units=")?.1.to_ascii_lowercase().replace('_', "")));
    let directions: Vec<_> =
        units.filter_map(|unit| unit.strip_prefix("degree")?.trim_start_matches('s').chars().next()).collect();
    directions.contains(&'e') && directions.contains(&'n')
}

/// The least x and y, then the greatest, of the raster's corners.
fn extent(from_pixels: &GeoTransform, [columns, rows]: [usize; 2]) -> [f64; 4] {
    let corners = [(0, 0), (columns, 0), (0, rows), (columns, rows)];
    let corners = corners.map(|(column, row)| from_pixels.apply(column as f64, row as f64));
    let start = [f64::INFINITY, f64::INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY];
    corners.iter().fold(start, |[a, b, c, d], &(x, y)| [a.min(x), b.min(y), c.max(x), d.max(y)])
}

fn east_first(mut system: SpatialRef) -> SpatialRef {
    system.set_axis_mapping_strategy(AxisMappingStrategy::TraditionalGisOrder);
    system
}
