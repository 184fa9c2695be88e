//! The spatial reference of all our files.

use gdal::errors::GdalError;
use gdal::spatial_ref::{AxisMappingStrategy, SpatialRef};

/// Longitude and latitude, in that order.
pub(crate) fn wgs84() -> Result<SpatialRef, GdalError> {
    let mut system = SpatialRef::from_epsg(4326)?;
    system.set_axis_mapping_strategy(AxisMappingStrategy::TraditionalGisOrder);
    Ok(system)
}

/// Whether `system` needs no transformation. Unlike a comparison by PROJ, this reads no database.
pub(crate) fn is_wgs84(system: &SpatialRef) -> bool {
    let value = |node: &str, child: usize| system.get_attr_value(node, child).ok().flatten().unwrap_or_default();
    system.is_geographic()
        && !system.is_derived_geographic()
        && value("DATUM", 0) == "WGS_1984"
        && value("PRIMEM", 1) == "0"
        && (system.angular_units() - 1.0_f64.to_radians()).abs() < 1e-14
}
