//! The points, lines and polygons of a feature.

use gdal::vector::{Feature, OGRwkbGeometryType as Type, geometry_type_flatten};
use geo::{Coord, Geometry, Intersects, LineString, Point, Polygon, Rect, Translate};

use super::projection::Projection;

pub(super) const NO_GEOMETRY: &str = "it has no geometry";

/// The single shapes of `feature`, flat and in WGS84. Empty ones are left out.
pub(super) fn of_feature(feature: &Feature, projection: &Projection) -> Result<Vec<Geometry>, String> {
    let mut shapes = Vec::new();
    collect(feature.geometry_by_index(0).map_err(|_| NO_GEOMETRY)?, projection, &mut shapes)?;
    Ok(shapes)
}

fn collect(
    geometry: &gdal::vector::Geometry,
    projection: &Projection,
    shapes: &mut Vec<Geometry>,
) -> Result<(), String> {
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
        _ => return Err(format!("a {} is no point, line or polygon", geometry.geometry_name())),
    }
    Ok(())
}

fn places(geometry: &gdal::vector::Geometry, projection: &Projection) -> Result<LineString, String> {
    let points =
        (0..geometry.point_count() as i32).map(|index| geometry.get_point(index)).map(|(x, y, _)| Coord { x, y });
    let places = projection.to_lon_lat(points.collect());
    places.map(LineString).ok_or_else(|| "a point of it has no longitude and latitude in its spatial reference".into())
}

/// Whether any of `shapes` meets `area`, which may pass longitude 180.
pub(super) fn meet(shapes: &[Geometry], area: Rect) -> bool {
    let copies = [0.0, -360.0, 360.0].map(|turn| area.translate(turn, 0.0));
    shapes.iter().any(|shape| copies.iter().any(|area| shape.intersects(area)))
}
