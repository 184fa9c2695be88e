//! FlightGear's tiles: 1/8 degree high, and wider towards the poles.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::geodesy::LonLat;
use crate::lattice::{Point, UNITS_PER_DEGREE};

/// Every border is a whole number of eighths of a degree.
const EIGHTH: i64 = UNITS_PER_DEGREE / 8;
const HALF_TURN: i64 = 180 * 8;
const POLE: i64 = 90 * 8;

/// One tile of the world. Buckets sort by index, and print as it.
///
/// ```
/// use tg_core::bucket::Bucket;
/// use tg_core::geodesy::LonLat;
///
/// let bucket = Bucket::containing(LonLat::new(-122.375, 37.619));
/// assert_eq!(bucket.index(), 942_050);
/// assert_eq!(bucket.folder(), std::path::Path::new("w130n30/w123n37"));
/// assert_eq!((bucket.bounds().west, bucket.bounds().east), (-122.5, -122.25));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bucket(u32);

/// A box on the map, in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least longitude.
    pub west: f64,
    /// The least latitude.
    pub south: f64,
    /// The greatest longitude.
    pub east: f64,
    /// The greatest latitude.
    pub north: f64,
}

/// Limits that make no box.
#[derive(Debug, thiserror::Error)]
#[error("longitudes {} to {} and latitudes {} to {} make no box", .0.west, .0.east, .0.south, .0.north)]
pub struct BoundsError(Bounds);

impl Bounds {
    /// A box as a user gives it. One that runs from the far east to the far west lies across 180, and gets an `east`
    /// beyond that.
    pub fn new(west: f64, south: f64, east: f64, north: f64) -> Result<Self, BoundsError> {
        let given = Self { west, south, east, north };
        let east = if west - east > 180.0 { east + 360.0 } else { east };
        let is_box =
            -360.0 <= west && west <= east && east <= 360.0 && -90.0 <= south && south <= north && north <= 90.0;
        if is_box { Ok(Self { east, ..given }) } else { Err(BoundsError(given)) }
    }
}

/// The width, in eighths, of the buckets whose south side is `row` eighths north of the equator.
fn width_of_row(row: i64) -> i64 {
    match row.max(-row - 1) / 8 {
        ..22 => 1,
        22..62 => 2,
        62..76 => 4,
        76..83 => 8,
        83..86 => 16,
        86..89 => 32,
        _ => 96,
    }
}

impl Bucket {
    /// The bucket that holds `place`. A border belongs to the north or east; longitude wraps and latitude is clamped.
    pub fn containing(place: LonLat) -> Self {
        Self::of_eighth((place.lon * 8.0).floor() as i64, (place.lat * 8.0).floor() as i64)
    }

    fn of_eighth(column: i64, row: i64) -> Self {
        let row = row.clamp(-POLE, POLE - 1);
        let width = width_of_row(row);
        let from_antimeridian = (column % (2 * HALF_TURN) + HALF_TURN).rem_euclid(2 * HALF_TURN) / width * width;
        Self(((from_antimeridian / 8) << 14 | (row + POLE) << 3 | (from_antimeridian % 8 / width)) as u32)
    }

    /// The bucket with this index, if there is one.
    pub fn from_index(index: u32) -> Option<Self> {
        let bucket = Self(index);
        (Self::of_eighth(bucket.column(), bucket.row()) == bucket).then_some(bucket)
    }

    /// The bucket whose index is the name of `path` up to the first dot.
    pub fn of_file(path: &Path) -> Option<Self> {
        let stem = path.file_name()?.to_str()?.split('.').next()?;
        stem.bytes().all(|byte| byte.is_ascii_digit()).then(|| Self::from_index(stem.parse().ok()?))?
    }

    /// The number by which files are named.
    pub fn index(self) -> u32 {
        self.0
    }

    fn row(self) -> i64 {
        i64::from(self.0 >> 3 & 0x7FF) - POLE
    }

    fn column(self) -> i64 {
        i64::from(self.0 >> 14) * 8 + i64::from(self.0 & 7) * width_of_row(self.row()) - HALF_TURN
    }

    /// The south-west and north-east corners on the world grid.
    pub fn corners(self) -> [Point; 2] {
        let (column, row) = (self.column(), self.row());
        [
            Point::new(column * EIGHTH, row * EIGHTH),
            Point::new((column + width_of_row(row)) * EIGHTH, (row + 1) * EIGHTH),
        ]
    }

    /// The sides, which an `f64` holds exactly.
    pub fn bounds(self) -> Bounds {
        let [low, high] = self.corners().map(Point::lon_lat);
        Bounds { west: low.lon, south: low.lat, east: high.lon, north: high.lat }
    }

    /// The middle.
    pub fn centre(self) -> LonLat {
        let Bounds { west, south, east, north } = self.bounds();
        LonLat::new((west + east) / 2.0, (south + north) / 2.0)
    }

    /// The two levels of folders that hold its files, such as `w130n30/w123n37`.
    pub fn folder(self) -> PathBuf {
        let name = |size: i64| {
            let [lon, lat] = [self.column(), self.row()].map(|eighths| eighths.div_euclid(8 * size) * size);
            let (east_west, north_south) = (if lon < 0 { 'w' } else { 'e' }, if lat < 0 { 's' } else { 'n' });
            format!("{east_west}{:03}{north_south}{:02}", lon.abs(), lat.abs())
        };
        [name(10), name(1)].iter().collect()
    }

    /// `<root>/<folder>/<index>.<extension>`.
    pub fn file(self, root: &Path, extension: &str) -> PathBuf {
        root.join(self.folder()).join(format!("{self}.{extension}"))
    }

    /// The buckets that share a side or a corner with this one, by rising index. They wrap at longitude 180.
    pub fn neighbours(self) -> Vec<Self> {
        let (column, row) = (self.column(), self.row());
        let mut around = Self::of_eighths(column - 1, column + width_of_row(row), row - 1, row + 1);
        around.retain(|&bucket| bucket != self);
        around
    }

    /// The buckets that share some area with a box, by rising index: an east or north side on a border is exclusive.
    ///
    /// A box with no width or height gives the buckets that hold it. `east` may pass 180.
    pub fn covering(bounds: Bounds) -> Vec<Self> {
        let span = |low: f64, high: f64| {
            let first = (low.clamp(-720.0, 720.0) * 8.0).floor() as i64;
            (first, ((high.clamp(-720.0, 720.0) * 8.0).ceil() as i64 - 1).max(first))
        };
        let ((west, east), (south, north)) = (span(bounds.west, bounds.east), span(bounds.south, bounds.north));
        Self::of_eighths(west, east, south, north)
    }

    /// The buckets that hold any of these eighths, ends included.
    fn of_eighths(west: i64, east: i64, south: i64, north: i64) -> Vec<Self> {
        let rows = south.clamp(-POLE, POLE - 1)..=north.clamp(-POLE, POLE - 1);
        let mut buckets: Vec<Self> =
            rows.flat_map(|row| (west..=east).map(move |column| Self::of_eighth(column, row))).collect();
        buckets.sort_unstable();
        buckets.dedup();
        buckets
    }
}

impl fmt::Display for Bucket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_places_have_flightgears_index_and_folder() {
        for (lon, lat, folder, index, west, width) in [
            (-122.375, 37.619, "w130n30/w123n37", 942_050, -122.5, 0.25),
            (-21.94, 64.13, "w030n60/w022n64", 2_598_536, -22.0, 0.5),
            (151.177, -33.946, "e150s40/e151s34", 5_426_688, 151.0, 0.25),
            (-0.01, -0.01, "w010s10/w001s01", 2_938_495, -0.125, 0.125),
            (180.0, 0.0, "w180n00/w180n00", 5760, -180.0, 0.125),
            (179.5, 87.0, "e170n80/e176n87", 5_844_032, 176.0, 4.0),
            (-1.0, 90.0, "w020n80/w012n89", 2_764_024, -12.0, 12.0),
            (-179.0, -90.0, "w180s90/w180s90", 0, -180.0, 12.0),
        ] {
            let bucket = Bucket::containing(LonLat::new(lon, lat));
            assert_eq!((bucket.index(), bucket.folder()), (index, PathBuf::from(folder)));
            assert_eq!((bucket.bounds().west, bucket.bounds().east), (west, west + width));
        }
    }

    #[test]
    fn a_bucket_holds_its_place_and_is_its_neighbours_neighbour() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..5000 {
            let place = LonLat::new(random.f64() * 360.0 - 180.0, random.f64() * 180.0 - 90.0);
            let bucket = Bucket::containing(place);
            let bounds = bucket.bounds();
            assert!(
                (bounds.west..bounds.east).contains(&place.lon) && (bounds.south..bounds.north).contains(&place.lat)
            );
            assert_eq!(Bucket::from_index(bucket.index()), Some(bucket));
            assert_eq!(Bucket::covering(bounds), [bucket]);
            assert!(bucket.neighbours().iter().all(|other| other.neighbours().contains(&bucket)));
        }
    }

    #[test]
    fn a_wide_bucket_has_two_narrow_ones_on_its_side() {
        assert_eq!(Bucket::containing(LonLat::new(10.0, 22.0)).neighbours().len(), 9);
        assert_eq!(Bucket::containing(LonLat::new(10.0, 21.9)).neighbours().len(), 7);
    }

    #[test]
    fn numbers_that_name_no_bucket_are_refused() {
        // Column 4 of a row with four, latitude 91, longitude 180, and an odd longitude in a row 12 degrees wide.
        for index in [942_052, 181 * 64, 360 << 14, 1 << 14, u32::MAX] {
            assert_eq!(Bucket::from_index(index), None, "{index}");
        }
    }
}
