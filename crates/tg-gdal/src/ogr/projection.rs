//! From a layer's coordinates to WGS84.

use gdal::spatial_ref::{AxisMappingStrategy, CoordTransform, SpatialRef};
use geo::{BoundingRect, Coord, LineString, Rect};
use tg_core::geodesy::wrap_lon;
use tg_vector::Area;

use super::error::LayerError;
use crate::messages::Messages;
use crate::wgs84::{is_wgs84, wgs84};

/// An edge that is straight in a projection is halved until it spans no more than this many degrees of longitude.
/// That is every edge near a pole, and hardly any elsewhere.
const WIDEST_EDGE: f64 = 1.0;
const MAX_HALVINGS: u32 = 16;

/// The way between a layer's coordinates and longitude and latitude.
pub(super) enum Projection {
    /// The layer is in WGS84 already, so PROJ need not be started.
    Identity,
    Other {
        system: SpatialRef,
        to_wgs84: CoordTransform,
        is_projected: bool,
    },
}

impl Projection {
    pub(super) fn of(system: Option<SpatialRef>, messages: &Messages) -> Result<Self, LayerError> {
        messages.check()?;
        let mut system = system.ok_or(LayerError::NoSpatialReference)?;
        if is_wgs84(&system) {
            return Ok(Self::Identity);
        }
        system.set_axis_mapping_strategy(AxisMappingStrategy::TraditionalGisOrder);
        let to_wgs84 = messages.checked(wgs84().and_then(|wgs84| CoordTransform::new(&system, &wgs84)));
        let to_wgs84 = to_wgs84.map_err(LayerError::NoTransformation)?;
        Ok(Self::Other { is_projected: system.is_projected(), system, to_wgs84 })
    }

    /// The run of points in longitude and latitude, if they all have one.
    pub(super) fn to_lon_lat(&self, points: Vec<Coord>) -> Option<Vec<Coord>> {
        let Self::Other { to_wgs84, is_projected, .. } = self else { return Some(points) };
        let places = transformed(to_wgs84, &points)?;
        let mut followed = Vec::with_capacity(places.len());
        for (index, &place) in places.iter().enumerate() {
            if *is_projected && index > 0 {
                let ends = [index - 1, index].map(|end| (points[end], places[end]));
                follow_edge(to_wgs84, ends, MAX_HALVINGS, &mut followed);
            }
            followed.push(place);
        }
        Some(followed)
    }

    /// A box in the layer's coordinates that holds all of `area`, if the projection is sound all over it.
    pub(super) fn envelope(&self, area: Area) -> Option<Rect> {
        let Self::Other { system, to_wgs84, .. } = self else { return Some(area.envelope()) };
        let area = area.rect();
        let at = |step: u32| Coord { x: f64::from(step % 21) * area.width(), y: f64::from(step / 21) * area.height() };
        let places: Vec<Coord> = (0..21 * 21).map(|step| area.min() + at(step) / 20.0).collect();
        let points = transformed(&CoordTransform::new(&wgs84().ok()?, system).ok()?, &places)?;
        let comes_back = |(back, place): (Coord, &Coord)| {
            let lon_error = wrap_lon(back.x, place.x) - place.x;
            (back.y - place.y).abs() < 1e-3 && (lon_error.abs() < 1e-3 || place.y.abs() > 89.999)
        };
        let is_sound = transformed(to_wgs84, &points)?.into_iter().zip(&places).all(comes_back);
        let tight = LineString(points).bounding_rect().filter(|_| is_sound)?;
        let margin = (tight.max() - tight.min()) / 20.0;
        Some(Rect::new(tight.min() - margin, tight.max() + margin))
    }
}

fn transformed(transform: &CoordTransform, points: &[Coord]) -> Option<Vec<Coord>> {
    let (mut xs, mut ys): (Vec<f64>, Vec<f64>) = points.iter().map(Coord::x_y).unzip();
    if !points.is_empty() {
        transform.transform_coords(&mut xs, &mut ys, &mut []).ok()?;
    }
    xs.into_iter().zip(ys).map(|(x, y)| (x.is_finite() && y.is_finite()).then_some(Coord { x, y })).collect()
}

/// Adds places between the ends of an edge. Each end is a point of the projection with its place.
fn follow_edge(to_wgs84: &CoordTransform, [from, to]: [(Coord, Coord); 2], halvings: u32, places: &mut Vec<Coord>) {
    let span = (to.1.x - from.1.x).abs();
    let is_whole_parallel = span > 360.0 - 1e-9 && (to.1.y - from.1.y).abs() < 1e-9;
    if halvings == 0 || (span.min(360.0 - span) <= WIDEST_EDGE && !is_whole_parallel) {
        return;
    }
    let point = (from.0 + to.0) / 2.0;
    if let Some(&[place]) = transformed(to_wgs84, &[point]).as_deref() {
        follow_edge(to_wgs84, [from, (point, place)], halvings - 1, places);
        places.push(place);
        follow_edge(to_wgs84, [(point, place), to], halvings - 1, places);
    }
}
