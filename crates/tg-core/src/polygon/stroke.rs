//! Giving a line its width: a polygon for each segment.

mod joint;

use std::sync::Arc;

use joint::{Joint, Section};

use super::outline::{Edge, ShapeError, divide, on_the_map};
use super::{Frame, Polygon, Ring, Texture};
use crate::geodesy::{EnuFrame, LonLat};
use crate::lattice::Point;

/// A segment is divided to follow the ground once it is longer than this many widths.
const LONGEST_SEGMENT_IN_WIDTHS: f64 = 10.0;

/// A shorter segment than this many widths would add only slivers.
const SHORTEST_SEGMENT_IN_WIDTHS: f64 = 0.05;

/// Metres of line in one unit of its texture coordinate v.
const TEXTURE_LENGTH: f64 = 20.0;

/// Units after which v starts again, so that `f32` stays exact enough. FlightGear multiplies v by 1000 over the
/// material's size, and 64 × 63 then gives whole repeats for sizes such as 400, 512 or 600 m.
const TEXTURE_PERIOD: f64 = 4032.0;

/// Places in one unit at which a segment's texture may start: one every 5 mm.
const TEXTURE_STEPS: f64 = 4096.0;

/// How the texture of a line is laid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineTexture {
    /// Like land cover.
    Geographic,
    /// Across the width and along the line, as for a road.
    Along,
    /// Along the line and up the slope.
    Cliff,
}

/// The polygons that cover a line `width` metres wide, ready for [`chop`](super::chop).
///
/// Consecutive polygons share their corners. A line of fewer than two distinct points gives none.
///
/// ```
/// use tg_core::geodesy::LonLat;
/// use tg_core::polygon::{LineTexture, stroke};
///
/// let bend = [(10.0, 12.0), (10.0005, 12.0), (10.0005, 12.0005)].map(|(lon, lat)| LonLat::new(lon, lat));
/// assert_eq!(stroke(&bend, 8.0, LineTexture::Along, &"Road".into())?.count(), 2);
/// # Ok::<(), tg_core::polygon::ShapeError>(())
/// ```
pub fn stroke(
    line: &[LonLat],
    width: f64,
    texture: LineTexture,
    area_type: &Arc<str>,
) -> Result<impl Iterator<Item = Polygon>, ShapeError> {
    let places = divided(thinned(line, width * SHORTEST_SEGMENT_IN_WIDTHS)?, width * LONGEST_SEGMENT_IN_WIDTHS)?;
    let joints = joint::along(&places, width / 2.0);
    let mut distance = 0.0;
    Ok((1..joints.len()).map(move |end| {
        let (rear, front) = (&joints[end - 1], &joints[end]);
        let corners = rear.leaving().left_to_right().chain(front.arriving().left_to_right().rev());
        let laid = match texture {
            LineTexture::Geographic => Texture::GEOGRAPHIC,
            LineTexture::Along => along(Axis::new(rear, front), rear.leaving(), width, distance),
            LineTexture::Cliff => cliff(Axis::new(rear, front), width, distance),
        };
        distance += Edge::shortest(rear.place, front.place).length();
        Polygon::new(area_type.clone(), vec![Ring::through(corners)], laid)
    }))
}

/// The line without points that are nearer than `shortest` metres to the one before. Its ends stay where they are.
fn thinned(line: &[LonLat], shortest: f64) -> Result<Vec<LonLat>, ShapeError> {
    let mut places = line.iter().map(|&place| on_the_map(place)).collect::<Result<Vec<_>, _>>()?;
    let Some(&end) = places.last() else { return Ok(places) };
    places.dedup_by(|later, earlier| Edge::shortest(*earlier, *later).length() < shortest);
    places.truncate((places.len() - 1).max(1));
    places.push(end);
    places.dedup_by(|later, earlier| coincide(*later, *earlier));
    Ok(places)
}

/// The line with its long segments divided. As in TerraGear, the last one stays whole.
fn divided(places: Vec<LonLat>, longest: f64) -> Result<Vec<LonLat>, ShapeError> {
    let [.., before_last, last] = places[..] else { return Ok(Vec::new()) };
    let edges = places[..places.len() - 1].windows(2).map(|ends| Edge::shortest(ends[0], ends[1]));
    let mut divided = divide(edges, longest)?;
    divided.extend([before_last, last]);
    Ok(divided)
}

fn coincide(one: LonLat, other: LonLat) -> bool {
    let wrapped = |place: LonLat| Point::nearest(LonLat::new(place.lon.rem_euclid(360.0), place.lat));
    wrapped(one) == wrapped(other)
}

/// The centre line of a segment, as textures see it: a geodesic from its rear end.
struct Axis {
    start: LonLat,
    enu: EnuFrame,
    /// Radians clockwise from north.
    heading: f64,
}

impl Axis {
    fn new(rear: &Joint, front: &Joint) -> Self {
        let enu = EnuFrame::new(rear.place);
        let [east, north] = enu.project(front.place.at_height(0.0).to_ecef());
        Self { start: rear.place, enu, heading: libm::atan2(east, north) }
    }

    fn metres_ahead(&self, place: LonLat) -> f64 {
        let [east, north] = self.enu.project(place.at_height(0.0).to_ecef());
        let (sin, cos) = libm::sincos(self.heading);
        east * sin + north * cos
    }

    /// Digits that could not be seen are dropped, since they would make the files a third larger.
    fn frame(&self, reference: LonLat, width: f64, v0: f64) -> Frame {
        let reference = Point::nearest(reference).lon_lat();
        let heading = f64::from(self.heading.to_degrees().rem_euclid(360.0) as f32);
        let v0 = (v0 * TEXTURE_STEPS).round() / TEXTURE_STEPS;
        Frame { reference, width, length: TEXTURE_LENGTH, heading, u: [0.0, 1.0], v: [v0, v0 + 1.0] }
    }
}

/// On the centre line, v takes up where the segment before left off, less whole periods.
fn along(axis: Axis, rear: &Section, width: f64, distance: f64) -> Texture {
    let v0 = -(distance + axis.metres_ahead(rear.left)) / TEXTURE_LENGTH % TEXTURE_PERIOD;
    Texture::Framed { frame: axis.frame(rear.left, width, v0), clamp_u: Some([-1.0, 1.0]), clamp_v: None }
}

fn cliff(axis: Axis, width: f64, distance: f64) -> Texture {
    Texture::Cliff { frame: axis.frame(axis.start, width, 0.0), start_distance: distance }
}

#[cfg(test)]
mod tests;
