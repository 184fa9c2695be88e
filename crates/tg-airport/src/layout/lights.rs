//! Every light of an airport, in plan view.

mod approach;
mod runway;

use geo::Vector2DOps;

use super::curve::Run;
use super::patches::Strip;
use crate::apt_dat::airport::{Airport, Fixture, FixtureKind, Helipad, LineLights, PadLights, Taxiway};
use crate::geometry::{Axis, Projection, Rectangle, Xy, spaced_round, steps, whole_times};

const WHITE: &str = "RWY_WHITE_LIGHTS";
const YELLOW: &str = "RWY_YELLOW_LIGHTS";
const RED: &str = "RWY_RED_LIGHTS";
const GREEN: &str = "RWY_GREEN_LIGHTS";
const TAXIWAY_BLUE: &str = "RWY_BLUE_TAXIWAY_LIGHTS";
const TAXIWAY_GREEN: &str = "RWY_GREEN_TAXIWAY_LIGHTS";

/// The direction from a light towards those who see it, of length 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Facing {
    pub(crate) level: Xy,
    pub(crate) up: f64,
}

impl Facing {
    /// FlightGear shows such a light all round.
    const UP: Self = Self { level: Xy { x: 0.0, y: 0.0 }, up: 1.0 };

    fn level(level: Xy) -> Self {
        Self { level, up: 0.0 }
    }

    fn tilted(level: Xy, degrees: f64) -> Self {
        let (up, flat) = libm::sincos(degrees.to_radians());
        Self { level: level * flat, up }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Light {
    pub(crate) at: Xy,
    pub(crate) facing: Facing,
    /// Approach lights keep in line with the runway, whatever the ground does.
    pub(crate) is_on_mast: bool,
}

/// Lights that FlightGear treats as one: their number and order decide how they flash or change colour.
pub(crate) struct Group {
    pub(crate) material: &'static str,
    pub(crate) lights: Vec<Light>,
}

#[derive(Default)]
pub(crate) struct Lights {
    /// One group for each material.
    steady: Vec<Group>,
    units: Vec<Group>,
    /// Whether the lights that are being added stand on masts.
    has_masts: bool,
}

impl Lights {
    pub(crate) fn of(airport: &Airport, strings: &[Run<LineLights>], projection: &Projection) -> Vec<Group> {
        let mut lights = Self::default();
        airport.runways.iter().for_each(|runway| lights.runway(&Strip::new(runway, projection)));
        airport.helipads.iter().for_each(|helipad| lights.helipad(helipad, projection));
        airport.taxiways.iter().for_each(|taxiway| lights.taxiway(taxiway, projection));
        airport.fixtures.iter().for_each(|fixture| lights.fixture(fixture, projection));
        strings.iter().for_each(|run| lights.string(run));
        // The models have one object for each run of a material.
        lights.units.sort_by_key(|group| group.material);
        lights.steady.into_iter().chain(lights.units).collect()
    }

    fn steady(&mut self, material: &'static str, facing: Facing, places: impl IntoIterator<Item = Xy>) {
        let is_on_mast = self.has_masts;
        let mut lights = places.into_iter().map(|at| Light { at, facing, is_on_mast }).peekable();
        match self.steady.iter_mut().find(|group| group.material == material) {
            Some(group) => group.lights.extend(lights),
            None if lights.peek().is_some() => self.steady.push(Group { material, lights: lights.collect() }),
            None => {}
        }
    }

    fn unit(&mut self, material: &'static str, facing: Facing, places: impl IntoIterator<Item = Xy>) {
        let lights = places.into_iter().map(|at| Light { at, facing, is_on_mast: self.has_masts }).collect();
        self.units.push(Group { material, lights });
    }

    fn helipad(&mut self, helipad: &Helipad, projection: &Projection) {
        if let Some(lights) = helipad.lights {
            let colour = match lights {
                PadLights::Yellow => YELLOW,
                PadLights::White => WHITE,
                PadLights::Red => RED,
            };
            let Rectangle { centre, length, width, .. } = helipad.rectangle;
            self.steady(colour, Facing::UP, spaced_round(&projection.corners(helipad.rectangle), 5.0));
            let spoke =
                |eighth: u8| projection.axis(centre, 45.0 * f64::from(eighth)).at(0.46 * length.min(width), 0.0);
            self.steady(colour, Facing::UP, (0..8).map(spoke));
        }
    }

    fn taxiway(&mut self, taxiway: &Taxiway, projection: &Projection) {
        if taxiway.is_lane {
            let [rear_left, rear_right, front_right, front_left] = projection.corners(taxiway.rectangle);
            let count = whole_times(10.0, taxiway.rectangle.length);
            self.steady(TAXIWAY_BLUE, Facing::UP, steps(rear_left, front_left, count));
            self.steady(TAXIWAY_BLUE, Facing::UP, steps(rear_right, front_right, count));
        }
    }

    fn fixture(&mut self, fixture: &Fixture, projection: &Projection) {
        const SLOPE: &str = "RWY_VASI_LIGHTS";
        let (material, distances, sides): (_, &[f64], &[f64]) = match fixture.kind {
            FixtureKind::Vasi => (SLOPE, &[-100.0, 100.0], &[5.0, 0.0, -5.0]),
            FixtureKind::PapiLeft => (SLOPE, &[0.0], &[12.0, 4.0, -4.0, -12.0]),
            FixtureKind::PapiRight => (SLOPE, &[0.0], &[-12.0, -4.0, 4.0, 12.0]),
            FixtureKind::Guard => ("RWY_GUARD_LIGHTS", &[0.0], &[-0.2, 0.2]),
        };
        let axis = projection.axis(fixture.place, fixture.heading);
        let places = distances.iter().flat_map(|&ahead| sides.iter().map(move |&right| axis.at(ahead, right)));
        self.unit(material, Facing::level(-axis.ahead), places);
    }

    fn string(&mut self, run: &Run<LineLights>) {
        let spacing = if matches!(run.kind, LineLights::Hold | LineLights::PulsingHold) { 2.0 } else { 10.0 };
        let mut pulsing = Vec::new();
        for (index, Axis { origin: at, ahead }) in along(run, spacing).into_iter().enumerate() {
            let mut lengthwise = |material, is_two_way: bool| {
                self.steady(material, Facing::level(-ahead), [at]);
                self.steady(material, Facing::level(ahead), is_two_way.then_some(at));
            };
            match run.kind {
                LineLights::Centre { is_two_way } => lengthwise(TAXIWAY_GREEN, is_two_way),
                LineLights::SafetyZone { is_two_way } => lengthwise([TAXIWAY_GREEN, YELLOW][index % 2], is_two_way),
                LineLights::Edge => self.steady(TAXIWAY_BLUE, Facing::UP, [at]),
                LineLights::Hazard => self.steady(RED, Facing::UP, [at]),
                LineLights::Hold => self.steady(YELLOW, Facing::level(ahead.right()), [at]),
                LineLights::PulsingHold => {
                    pulsing.push(Light { at, facing: Facing::level(ahead.right()), is_on_mast: false })
                }
            }
        }
        match pulsing[..] {
            [] => {}
            // FlightGear pulses only a group of two or more.
            [Light { at, facing, .. }] => self.steady(YELLOW, facing, [at]),
            _ => self.units.push(Group { material: "RWY_YELLOW_PULSE_LIGHTS", lights: pulsing }),
        }
    }
}

/// The start of a run and every `spacing` metres after it, each with the run's direction there.
fn along(run: &Run<LineLights>, spacing: f64) -> Vec<Axis> {
    let mut stations = Vec::new();
    let mut next = 0.0;
    for leg in run.legs() {
        while next < leg.length {
            stations.push(leg.axis.moved(next, 0.0));
            next += spacing;
        }
        next -= leg.length;
    }
    stations
}

/// `count` distances to the side, `gap` apart, from `first` outwards.
fn wing(first: f64, gap: f64, count: u32) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |index| first + gap * f64::from(index))
}

/// The places at `forward` that lie each of `sides` to the left and to the right.
fn mirrored(axis: Axis, forward: f64, sides: impl IntoIterator<Item = f64>) -> impl Iterator<Item = Xy> {
    sides.into_iter().flat_map(move |side| [axis.at(forward, -side), axis.at(forward, side)])
}
