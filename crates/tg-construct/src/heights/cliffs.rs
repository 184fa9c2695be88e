//! Making the ground drop at a cliff line.
//!
//! Elevation data blurs a cliff over a few samples. On each side, the slope from beyond that blur is carried on up to
//! the line. So an even hillside stays as it is, and a cliff gets only the drop that the data shows.

mod lines;

use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::{LonLat, wrap_lon};
use tg_core::grid::Ground;
use tg_core::lattice::Point;

use self::lines::{Foot, Lines};
use crate::geometry::{Offset, Scale, lerp};
use crate::input::CliffFiles;

/// Metres from the top of a cliff to its foot, on the map.
pub(crate) const FACE_WIDTH: f64 = 8.0;

/// A little under half of that, so that rounding cannot put the edges of a face on its slope.
const HALF_FACE: f64 = 0.49 * FACE_WIDTH;

/// Data blurs a cliff over three samples to each side, but the ground further than this many metres is left alone.
const USUAL_REACH: f64 = 100.0;

/// Metres. A coarse grid needs more than [`USUAL_REACH`] to get clear of the cell that the line crosses.
const MAX_REACH: f64 = 150.0;

/// How often a place is pushed away from the nearest line. Inside a corner it takes more than once.
const PUSHES: usize = 3;

/// The cliffs in and around a tile.
pub(crate) struct Cliffs {
    lines: Lines,
    /// Metres to each side of a line within which heights change.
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

    /// `None` if no line comes within `reach` of the tile.
    pub(crate) fn read(bucket: Bucket, files: &CliffFiles, reach: f64) -> Result<Option<Self>, FileError> {
        let lines = Lines::read(bucket, &files.lines)?;
        if !lines.come_near(&[bucket], reach) {
            return Ok(None);
        }
        let mut around = Vec::new();
        for (neighbour, path) in &files.grids_around {
            if lines.come_near(&[bucket, *neighbour], 3.0 * reach) {
                around.extend(Ground::read(path)?.map(|ground| (*neighbour, ground)));
            }
        }
        Ok(Some(Self { lines, reach, around }))
    }

    /// The lines, with longitudes on the tile's side of 180.
    pub(crate) fn lines(&self) -> &[Vec<Point>] {
        self.lines.all()
    }

    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.around.iter().map(|(_, ground)| ground.bytes()).sum()
    }

    pub(crate) fn reaches(&self, point: Point) -> bool {
        self.lines.nearest(point, self.reach).is_some()
    }

    /// The two edges of the face that `point` lies on.
    pub(crate) fn across(&self, point: Point) -> Option<[Point; 2]> {
        let foot = self.lines.nearest(point, FACE_WIDTH)?;
        Some([foot, foot.opposite()].map(|side| self.lines.away(side, HALF_FACE)))
    }

    /// The height where a cliff changes the tile's `own` ground. It runs evenly down the face.
    pub(crate) fn height(&self, own: &Ground, point: Point) -> Option<f64> {
        let foot = self.lines.nearest(point, self.reach)?;
        if foot.distance >= HALF_FACE {
            return Some(self.beside(own, foot, point));
        }
        let edge = |side: Foot| self.beside(own, side, self.lines.away(side, HALF_FACE));
        Some(lerp(edge(foot.opposite()), edge(foot), 0.5 + foot.distance / (2.0 * HALF_FACE)))
    }

    /// The height within `metres` of a cliff that has no width.
    pub(crate) fn sheer_height(&self, own: &Ground, point: Point, metres: f64) -> Option<f64> {
        self.lines.nearest(point, metres).map(|foot| self.beside(own, foot, point))
    }

    fn beside(&self, own: &Ground, foot: Foot, point: Point) -> f64 {
        let (ground, clear) = (|point| self.blurred(own, point), self.clear_of_blur(foot, point));
        let (here, Some(onward)) = (ground(point), self.lines.heading(point, clear)) else { return ground(point) };
        let (near, run) = (ground(clear), self.lines.free_way(onward, 2.0 * self.reach) / 2.0);
        let carried = near + (near - ground(self.lines.away(onward, run))) * onward.distance / run;
        let beyond = ground(self.lines.away(foot.opposite(), self.room(foot.opposite())));
        // The high side only rises and the low side only falls, and neither passes the ground that it is taken from.
        let most = (near - here).clamp((near - beyond).min(0.0), (near - beyond).max(0.0));
        here + (carried - here).clamp(most.min(0.0), most.max(0.0))
    }

    /// The place nearest to `point` that is out of every line's reach, as far as there is room.
    fn clear_of_blur(&self, mut foot: Foot, mut point: Point) -> Point {
        for _ in 0..PUSHES {
            let room = self.room(foot);
            if foot.distance > 0.99 * room {
                break;
            }
            point = self.lines.away(foot, room);
            let Some(next) = self.lines.nearest(point, 0.99 * self.reach) else { break };
            foot = next;
        }
        point
    }

    /// The reach on one side. Of a terrace between two cliffs, the middle third is left alone.
    fn room(&self, side: Foot) -> f64 {
        self.lines.free_way(side, 3.0 * self.reach) / 3.0
    }

    /// The ground as the data has it, also beyond the tile.
    fn blurred(&self, own: &Ground, point: Point) -> f64 {
        let place = point.lon_lat();
        match self.around.iter().find(|(bucket, _)| *bucket == Bucket::containing(place)) {
            Some((bucket, ground)) if !self.lines.is_in_tile(point) => {
                ground.height(LonLat::new(wrap_lon(place.lon, bucket.centre().lon), place.lat))
            }
            _ => own.height(place),
        }
    }
}

/// The size of a cell of `ground`.
pub(crate) fn cell(bucket: Bucket, ground: &Ground) -> Offset {
    let [east, north] = ground.steps().map(|seconds| seconds / 3600.0);
    Scale::of(bucket).offset(Point::default(), Point::nearest(LonLat::new(east, north)))
}
