//! Making the ground drop at a cliff line.
//!
//! Elevation data blurs a cliff over a few samples. On each side, the slope from beyond that blur is carried on up to
//! the line. So an even hillside stays as it is, and a cliff gets only the drop that the data shows.

mod files;
mod lines;
mod sides;

use geo::Coord;
use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::{LonLat, wrap_lon};
use tg_core::grid::Ground;
use tg_core::lattice::{Point, wrap_x};

use self::lines::{CliffLine, Foot, Lines};
use self::sides::{Side, Sides};
use crate::geometry::{Offset, Scale, lerp};
use crate::input::CliffFiles;

/// Metres from the top of a cliff to its foot, on the map.
pub(crate) const FACE_WIDTH: f64 = 8.0;

/// A little under half of that, so that rounding cannot put the edges of a face on its slope.
const HALF_FACE: f64 = 0.49 * FACE_WIDTH;

/// Metres. The *reach* of the blur to each side of a line is three samples, but usually no more than this.
const USUAL_REACH: f64 = 100.0;

/// Metres. A coarse grid needs more than [`USUAL_REACH`] to get clear of the cell that the line crosses.
const MAX_REACH: f64 = 150.0;

/// Reaches from a line at which its change to the ground has faded.
const FADED: f64 = 1.5;

/// Reaches over which a cliff rises from nothing at each end of its line.
const TAPER: f64 = 0.5;

/// Reaches around a tile within which lines, and the ground beside them, bear on its heights.
const MARGIN: f64 = 6.0;

/// The cliffs in and around a tile.
pub(crate) struct Cliffs {
    tile: TileMap,
    points: Vec<Vec<Point>>,
    lines: Lines,
    /// For each line.
    sides: Vec<Sides>,
    reach: f64,
    /// The ground of those neighbours that a cliff comes near.
    around: Vec<(Bucket, Ground)>,
}

impl Cliffs {
    /// The reach that suits the samples of `ground`.
    pub(crate) fn usual_reach(bucket: Bucket, ground: &Ground) -> f64 {
        let Offset(east, north) = cell(bucket, ground);
        USUAL_REACH.clamp(1.5 * east.max(north), 3.0 * east.max(north)).clamp(FACE_WIDTH, MAX_REACH)
    }

    /// `None` if no line comes near the tile, whose `own` ground this is.
    pub(crate) fn read(
        bucket: Bucket,
        own: &Ground,
        paths: &CliffFiles,
        reach: f64,
    ) -> Result<Option<Self>, FileError> {
        let tile = TileMap { corners: bucket.corners(), scale: Scale::of(bucket) };
        let points = files::read(bucket, &paths.lines, MARGIN * reach)?;
        let in_metres = |line: &Vec<Point>| CliffLine::new(line.iter().map(|&point| tile.metres(point)).collect());
        let lines = Lines::new(points.iter().map(in_metres).collect());
        if !lines.come_near([tile.box_of(bucket); 2], FADED * reach) {
            return Ok(None);
        }
        let mut around = Vec::new();
        for &(neighbour, ref path) in &paths.grids_around {
            if lines.come_near([bucket, neighbour].map(|bucket| tile.box_of(bucket)), MARGIN * reach) {
                around.extend(Ground::read(path)?.map(|ground| (neighbour, ground)));
            }
        }
        let cliffs = Self { tile, points, lines, sides: Vec::new(), reach, around };
        let ground = |place| cliffs.blurred(own, place);
        let sides = cliffs.lines.all.iter().map(|line| Sides::new(line, &cliffs.lines, reach, ground)).collect();
        Ok(Some(Self { sides, ..cliffs }))
    }

    /// The lines, with longitudes on the tile's side of 180.
    pub(crate) fn lines(&self) -> &[Vec<Point>] {
        &self.points
    }

    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.around.iter().map(|(_, ground)| ground.bytes()).sum()
    }

    pub(crate) fn reaches(&self, point: Point) -> bool {
        self.lines.nearest(self.tile.metres(point), FADED * self.reach).is_some()
    }

    /// The two edges of the face that `point` lies on.
    pub(crate) fn across(&self, point: Point) -> Option<[Point; 2]> {
        let foot = self.lines.nearest(self.tile.metres(point), FACE_WIDTH)?;
        Some([HALF_FACE, -HALF_FACE].map(|left| self.tile.point(foot.place + foot.leftward * left)))
    }

    /// The height where a cliff changes the tile's `own` ground. It runs evenly down the face.
    pub(crate) fn height(&self, own: &Ground, point: Point) -> Option<f64> {
        let foot = self.lines.nearest(self.tile.metres(point), FADED * self.reach)?;
        if foot.left.abs() >= HALF_FACE {
            return Some(self.beside(own, foot));
        }
        let [right, left] = [-HALF_FACE, HALF_FACE].map(|left| self.beside(own, Foot { left, ..foot }));
        Some(lerp(right, left, 0.5 + foot.left / (2.0 * HALF_FACE)))
    }

    /// The height within `metres` of a cliff that has no width.
    pub(crate) fn sheer_height(&self, own: &Ground, point: Point, metres: f64) -> Option<f64> {
        self.lines.nearest(self.tile.metres(point), metres).map(|foot| self.beside(own, foot))
    }

    fn beside(&self, own: &Ground, foot: Foot) -> f64 {
        let (place, side) = (foot.place + foot.leftward * foot.left, usize::from(foot.left < 0.0));
        let here = self.blurred(own, place);
        let change = |sides: &[Side; 2]| {
            let (own, drop) = (&sides[side], sides[side].height(foot.place) - sides[1 - side].height(foot.place));
            // The high side only rises and the low side only falls, and neither passes the ground that it is taken from.
            let most = towards_zero(own.clear_height - here, drop);
            let kept = ((FADED - foot.left.abs() / own.room) / (FADED - 1.0)).clamp(0.0, 1.0);
            towards_zero(own.height(place) - here, most) * kept
        };
        let (line, ([before, after], fraction)) =
            (&self.lines.all[foot.line], self.sides[foot.line].around(foot.along));
        let from_end = if line.is_closed() { f64::INFINITY } else { foot.along.min(line.length() - foot.along) };
        here + lerp(change(before), change(after), fraction) * (from_end / (TAPER * self.reach)).clamp(0.0, 1.0)
    }

    /// The ground as the data has it, also beyond the tile.
    fn blurred(&self, own: &Ground, metres: Coord) -> f64 {
        let (point, [low, high]) = (self.tile.point(metres), self.tile.corners);
        let place = point.lon_lat();
        match self.around.iter().find(|(bucket, _)| *bucket == Bucket::containing(place)) {
            Some((bucket, ground)) if point.clamped(low, high) != point => {
                ground.height(LonLat::new(wrap_lon(place.lon, bucket.centre().lon), place.lat))
            }
            _ => own.height(place),
        }
    }
}

/// `value`, kept between 0 and `limit`.
fn towards_zero(value: f64, limit: f64) -> f64 {
    value.max(limit.min(0.0)).min(limit.max(0.0))
}

/// Metres east and north of a tile's south-west corner.
#[derive(Clone, Copy)]
struct TileMap {
    corners: [Point; 2],
    scale: Scale,
}

impl TileMap {
    fn metres(self, point: Point) -> Coord {
        let Offset(x, y) = self.scale.offset(self.corners[0], point);
        Coord { x, y }
    }

    fn point(self, Coord { x, y }: Coord) -> Point {
        self.scale.moved(self.corners[0], Offset(x, y))
    }

    fn box_of(self, bucket: Bucket) -> [Coord; 2] {
        let corners @ [low, _] = bucket.corners();
        corners.map(|corner| self.metres(Point::new(corner.x - low.x + wrap_x(low.x, self.corners[0].x), corner.y)))
    }
}

/// The size of a cell of `ground`.
pub(crate) fn cell(bucket: Bucket, ground: &Ground) -> Offset {
    let [east, north] = ground.steps().map(|seconds| seconds / 3600.0);
    Scale::of(bucket).offset(Point::default(), Point::nearest(LonLat::new(east, north)))
}
