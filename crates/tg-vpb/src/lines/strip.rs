//! From the polygon of one segment of a line back to its centre line and its width.
//!
//! A work folder holds lines only as such polygons. Their two long sides are parallel, whatever the joints at their
//! ends, and the width apart. A bucket's border may have cut one of them off.

use geo::{Coord, Vector2DOps};
use tg_core::geodesy::metres_per_degree;
use tg_core::polygon::{Polygon, Texture};

use super::convex::chord;

/// Of a segment with two clipped mitres, cut by a bucket's corner.
const MAX_CORNERS: usize = 9;

/// Metres by which rounding may have moved one side against another.
const SLACK: f64 = 0.02;

/// Metres. A wider polygon that is not textured as a line is an area, such as a car park.
const MAX_PLAIN_WIDTH: f64 = 40.0;

/// The sine of the largest angle between a side and its texture. The ends are at 30 degrees or more.
const MAX_DEVIATION: f64 = 0.1;

/// One segment of a line. Places are longitude and latitude.
pub(crate) struct Strip<'a> {
    pub(crate) outline: Vec<Coord>,
    /// `None` if the centre line lies beyond the bucket's border.
    pub(super) axis: Option<[Coord; 2]>,
    /// Metres.
    pub(super) width: f64,
    pub(super) material: &'a str,
    pub(super) is_river: bool,
    metres_per_degree: Coord,
}

/// An edge that the bucket's border did not make, in metres from the first corner.
#[derive(Clone, Copy)]
struct Edge {
    start: Coord,
    /// A unit vector. The polygon lies to its left.
    direction: Coord,
    length: f64,
}

impl<'a> Strip<'a> {
    /// `None` if the polygon is an area. `previous` is the strip before it in its file, which settles a doubt.
    pub(super) fn of(polygon: &Polygon, material: &'a str, is_river: bool, previous: Option<&Self>) -> Option<Self> {
        let [ring] = &polygon.rings[..] else { return None };
        if !(3..=MAX_CORNERS).contains(&ring.points.len()) {
            return None;
        }
        let outline = Vec::from_iter(ring.points.iter().map(|point| Coord::from((point.place.lon, point.place.lat))));
        let (origin, metres_per_degree) = (outline[0], Coord::from(metres_per_degree(outline[0].y)));
        let mut strip = Self { outline, axis: None, width: 0.0, material, is_river, metres_per_degree };
        let corners: Vec<Coord> = strip.outline.iter().map(|&corner| strip.to_metres(corner - origin)).collect();
        let edges = edges(&strip.outline, &corners);
        let (side, width) = match polygon.texture {
            Texture::Framed { frame, .. } if frame.width > 0.0 && frame.width.is_finite() => {
                let heading = Coord::from(libm::sincos(frame.heading.to_radians()));
                let sides =
                    edges.into_iter().filter(|edge| edge.direction.wedge_product(heading).abs() < MAX_DEVIATION);
                (longest(sides), frame.width)
            }
            _ => plain_side(&edges, edges.len() < corners.len(), previous.map(|previous| previous.width))?,
        };
        strip.width = width;
        strip.axis = side.and_then(|Edge { start, direction, .. }| {
            let start = start + direction.left() * (width / 2.0);
            let ends = chord(&corners, start, direction)?.map(|along| start + direction * along);
            Some(ends.map(|end| origin + Coord { x: end.x / metres_per_degree.x, y: end.y / metres_per_degree.y }))
        });
        Some(strip)
    }

    pub(super) fn to_metres(&self, degrees: Coord) -> Coord {
        Coord { x: degrees.x * self.metres_per_degree.x, y: degrees.y * self.metres_per_degree.y }
    }

    /// Its width as the list has it.
    pub(super) fn decimetres(&self) -> u32 {
        ((self.width * 10.0).round() as u32).max(1)
    }
}

/// `corners` are those of `outline`, in metres.
fn edges(outline: &[Coord], corners: &[Coord]) -> Vec<Edge> {
    let pairs = || (0..corners.len()).map(|from| (from, (from + 1) % corners.len()));
    let is_clockwise = pairs().map(|(from, to)| corners[from].wedge_product(corners[to])).sum::<f64>() < 0.0;
    let is_border = |one: f64, other: f64| one == other && (one * 8.0).fract() == 0.0;
    let edge = |(from, to): (usize, usize)| {
        if is_border(outline[from].x, outline[to].x) || is_border(outline[from].y, outline[to].y) {
            return None;
        }
        let (start, end) = if is_clockwise { (corners[to], corners[from]) } else { (corners[from], corners[to]) };
        let length = (end - start).magnitude();
        (length > SLACK).then(|| Edge { start, direction: (end - start) / length, length })
    };
    pairs().filter_map(edge).collect()
}

fn longest(edges: impl IntoIterator<Item = Edge>) -> Option<Edge> {
    edges.into_iter().max_by(|one, other| one.length.total_cmp(&other.length))
}

/// A side and the width of a polygon whose texture tells neither, if it is a strip.
///
/// A rectangle could run either way. It keeps the width of the segment before, or else runs the long way.
fn plain_side(edges: &[Edge], is_cut: bool, previous_width: Option<f64>) -> Option<(Option<Edge>, f64)> {
    let width_between = |side: Edge, other: Edge| {
        let is_opposite = side.length >= other.length && side.direction.dot_product(other.direction) < 0.0;
        let is_parallel = side.direction.wedge_product(other.direction).abs() * other.length < SLACK;
        let width = side.direction.wedge_product(other.start - side.start);
        (is_opposite && is_parallel && (0.5..=MAX_PLAIN_WIDTH + SLACK).contains(&width)).then_some((side, width))
    };
    let pairs = edges.iter().flat_map(|&side| edges.iter().filter_map(move |&other| width_between(side, other)));
    let doubt =
        |width: f64| if previous_width.is_some_and(|known| (known - width).abs() < SLACK) { 0.0 } else { width };
    if let Some((side, width)) = pairs.min_by(|one, other| doubt(one.1).total_cmp(&doubt(other.1))) {
        return Some((Some(side), width));
    }
    // The border has cut a side off. An end is at most two widths long, so a longer edge is the other side.
    let width = previous_width.filter(|_| is_cut)?;
    let side = longest(edges.iter().copied())?;
    let is_narrow = edges.iter().all(|edge| side.direction.wedge_product(edge.start - side.start) < width + SLACK);
    is_narrow.then(|| ((side.length > 2.0 * width).then_some(side), width))
}

#[cfg(test)]
mod tests {
    use tg_core::geodesy::LonLat;
    use tg_core::polygon::{LineTexture, Ring, chop, stroke};

    use super::*;

    #[test]
    fn a_stroked_line_gives_back_its_points_and_its_width() {
        let mut random = fastrand::Rng::with_seed(7);
        for round in 0..200 {
            let (width, mut heading) = (f64::from(random.u8(6..30)), 7.0 * random.f64());
            let mut line = vec![LonLat::new(10.06, f64::from(random.i8(-60..60)) + 0.06)];
            for _ in 0..5 {
                heading += if random.bool() { 0.0 } else { 2.0 * random.f64() - 1.0 };
                let (last, reach) = (line[line.len() - 1], width * (4.0 + 4.0 * random.f64()) * 1e-5);
                line.push(LonLat::new(last.lon + reach * heading.sin(), last.lat + reach * heading.cos()));
            }
            let texture = [LineTexture::Along, LineTexture::Geographic][round % 2];
            let mut previous = None;
            for (segment, ends) in stroke(&line, width, texture, &"Road".into()).unwrap().zip(line.windows(2)) {
                let (_, stored) = chop(&segment).unwrap().next().unwrap();
                let strip = Strip::of(&stored, "ws30Road", false, previous.as_ref()).unwrap();
                assert!((strip.width - width).abs() < 0.01, "{} for {width}", strip.width);
                for end in ends {
                    let off = |found: Coord| strip.to_metres(found - (end.lon, end.lat).into()).magnitude();
                    assert!(strip.axis.unwrap().into_iter().any(|found| off(found) < 0.15), "{line:?}");
                }
                previous = Some(strip);
            }
        }
    }

    #[test]
    fn a_wide_rectangle_and_an_uneven_pond_are_areas() {
        for corners in [[(0, 0), (900, 0), (900, 600), (0, 600)], [(0, 0), (300, 10), (280, 120), (30, 90)]] {
            let places = corners.map(|(x, y)| LonLat::new(10.01 + f64::from(x) * 1e-6, 12.01 + f64::from(y) * 1e-6));
            let polygon = Polygon::new("Canal".into(), vec![Ring::through(places)], Texture::GEOGRAPHIC);
            assert!(Strip::of(&polygon, "ws30River", true, None).is_none());
        }
    }
}
