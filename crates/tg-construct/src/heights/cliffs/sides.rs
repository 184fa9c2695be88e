//! The ground on each side of a cliff line, as planes through heights beyond the blur.
//!
//! A plane takes heights from a stretch of the line. Mapped lines wind far more than the data can follow, and heights
//! from one place alone would give the cliff teeth.

use geo::{Coord, Vector2DOps};

use super::lines::{CliffLine, Lines};

/// Stations along a line in each reach.
const STATIONS_PER_REACH: f64 = 2.0;

/// The stations to each side whose heights count for a plane.
const WINDOW: isize = 4;

/// A height that is not clear of all lines counts for this power of its share of the reach.
const BLUR_PENALTY: i32 = 8;

/// Square metres added to the spread of the places, so that places in a row still give a plane.
const LEAST_SPREAD: f64 = 0.25;

/// One side of a line, at one station.
#[derive(Clone, Copy)]
pub(super) struct Side {
    centre: Coord,
    height: f64,
    slope: Coord,
    /// Metres from the line to the clear ground: the reach, or a third of the way to the next line.
    pub(super) room: f64,
    /// The height there.
    pub(super) clear_height: f64,
}

impl Side {
    pub(super) fn height(&self, place: Coord) -> f64 {
        self.height + self.slope.dot_product(place - self.centre)
    }

    /// By weighted least squares. Each station has its two probes, the nearer first, and its room.
    fn through(stations: &[([Probe; 2], f64)]) -> Self {
        let mean = |value: &dyn Fn(&Probe) -> f64| {
            weighted_mean(stations.iter().flat_map(|station| &station.0).map(|probe| (value(probe), probe.weight)))
        };
        let centre = Coord { x: mean(&|probe| probe.place.x), y: mean(&|probe| probe.place.y) };
        let height = mean(&|probe| probe.height);
        let offsets = |probe: &Probe| [probe.place.x - centre.x, probe.place.y - centre.y, probe.height - height];
        let [xx, yy, xy, xz, yz] = [[0, 0], [1, 1], [0, 1], [0, 2], [1, 2]]
            .map(|[one, other]| mean(&|probe| offsets(probe)[one] * offsets(probe)[other]));
        let (xx, yy) = (xx + LEAST_SPREAD, yy + LEAST_SPREAD);
        Self {
            centre,
            height,
            slope: Coord { x: xz * yy - yz * xy, y: yz * xx - xz * xy } / (xx * yy - xy * xy),
            room: weighted_mean(stations.iter().map(|([near, _], room)| (*room, near.weight))),
            clear_height: weighted_mean(stations.iter().map(|([near, _], _)| (near.height, near.weight))),
        }
    }
}

#[derive(Clone, Copy)]
struct Probe {
    place: Coord,
    height: f64,
    weight: f64,
}

/// The left and the right side of one line, at even steps along it.
pub(super) struct Sides {
    step: f64,
    stations: Vec<[Side; 2]>,
}

impl Sides {
    pub(super) fn new(line: &CliffLine, lines: &Lines, reach: f64, ground: impl Fn(Coord) -> f64) -> Self {
        let count = (line.length() * STATIONS_PER_REACH / reach) as isize + 1;
        let step = line.length() / count as f64;
        let probe = |place: Coord| {
            let clearance = lines.nearest(place, reach).map_or(1.0, |foot| foot.left.abs() / reach);
            let weight = (0..BLUR_PENALTY).fold(1.0, |weight, _| weight * clearance.max(1e-3));
            Probe { place, height: ground(place), weight }
        };
        let probes_at = |station: isize| {
            let along = station as f64 * step;
            let (start, leftward) = (line.at(along), line.left_at(along, step.min(line.length() / 8.0)));
            [leftward, -leftward].map(|way| {
                let room = lines.free_way(start, way, 3.0 * reach) / 3.0;
                ([room, 2.0 * room].map(|metres| probe(start + way * metres)), room)
            })
        };
        let probes: Vec<_> = (0..=count).map(probes_at).collect();
        let side_at = |station: isize, side: usize| {
            let window = (-WINDOW..=WINDOW).filter_map(|offset| {
                let other = if line.is_closed() { (station + offset).rem_euclid(count) } else { station + offset };
                let (pair, room) = probes.get(usize::try_from(other).ok()?)?[side];
                let nearness = (WINDOW + 1 - offset.abs()) as f64;
                Some((pair.map(|probe| Probe { weight: probe.weight * nearness, ..probe }), room))
            });
            Side::through(&window.collect::<Vec<_>>())
        };
        Self { step, stations: (0..=count).map(|station| [0, 1].map(|side| side_at(station, side))).collect() }
    }

    /// The stations before and after the place `along` the line, and how far from the first to the second it lies.
    pub(super) fn around(&self, along: f64) -> ([&[Side; 2]; 2], f64) {
        let before = ((along / self.step) as usize).min(self.stations.len() - 2);
        ([&self.stations[before], &self.stations[before + 1]], along / self.step - before as f64)
    }
}

/// Of pairs of a value and its weight.
fn weighted_mean(pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (sum, total) = pairs.fold((0.0, 0.0), |(sum, total), (value, weight)| (sum + value * weight, total + weight));
    sum / total
}
