//! The points, lines and polygons of a feature.

use gdal::vector::{Feature, OGRwkbGeometryType as Type, geometry_type_flatten};
use geo::{Coord, Geometry, LineString, Point, Polygon};
use tg_vector::FeatureError;

use super::projection::Projection;

/// The single shapes of `feature`, flat and in WGS84. Empty ones are left out.
pub(super) fn of_feature(feature: &Feature, projection: &Projection) -> Result<Vec<Geometry>, FeatureError> {
    let mut shapes = Vec::new();
    collect(feature.geometry_by_index(0).map_err(|_| FeatureError::NoGeometry)?, projection, &mut shapes)?;
    Ok(shapes)
}

fn collect(
    geometry: &gdal::vector::Geometry,
    projection: &Projection,
    shapes: &mut Vec<Geometry>,
) -> Result<(), FeatureError> {
    let mut parts = (0..geometry.geometry_count()).map(|part| geometry.get_geometry(part));
    match geometry_type_flatten(geometry.geometry_type()) {
        _ if geometry.is_empty() => {}
        Type::wkbPoint => shapes.extend(places(geometry, projection)?.into_iter().map(|at| Geometry::from(Point(at)))),
        Type::wkbLineString => shapes.push(places(geometry, projection)?.into()),
        Type::wkbPolygon | Type::wkbTriangle => {
            let mut rings = parts.map(|ring| places(&ring, projection));
            if let Some(outline) = rings.next() {
                shapes.push(Polygon::new(outline?, rings.collect::<Result<_, _>>()?).into());
            }
        }
        Type::wkbMultiPoint
        | Type::wkbMultiLineString
        | Type::wkbMultiPolygon
        | Type::wkbGeometryCollection
        | Type::wkbPolyhedralSurface
        | Type::wkbTIN => parts.try_for_each(|part| collect(&part, projection, shapes))?,
        _ => return Err(FeatureError::UnknownGeometry(geometry.geometry_name())),
    }
    Ok(())
}

fn places(geometry: &gdal::vector::Geometry, projection: &Projection) -> Result<LineString, FeatureError> {
    let points =
        (0..geometry.point_count() as i32).map(|index| geometry.get_point(index)).map(|(x, y, _)| Coord { x, y });
    let places = projection.to_lon_lat(points.collect());
    places.map(LineString).ok_or(FeatureError::Unprojectable)
}
