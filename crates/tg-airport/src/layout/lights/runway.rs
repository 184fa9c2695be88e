//! The lights on and beside a runway. Each end has its own, which face the aircraft that land there.

use super::{Facing, GREEN, Lights, RED, WHITE, YELLOW, mirrored, wing};
use crate::apt_dat::airport::{Approach, Covering, Intensity, Reil};
use crate::geometry::{Axis, steps, whole_times};
use crate::layout::patches::Strip;

const TILT_DEGREES: f64 = 3.0;

/// White, yellow and red.
fn colours(intensity: Intensity) -> [&'static str; 3] {
    match intensity {
        Intensity::Low => ["RWY_WHITE_LOW_LIGHTS", "RWY_YELLOW_LOW_LIGHTS", "RWY_RED_LOW_LIGHTS"],
        Intensity::Medium => ["RWY_WHITE_MEDIUM_LIGHTS", "RWY_YELLOW_MEDIUM_LIGHTS", "RWY_RED_MEDIUM_LIGHTS"],
        Intensity::High => [WHITE, YELLOW, RED],
    }
}

/// A runway as it is seen on landing at one end. Lengths are metres.
pub(super) struct Landing {
    /// From the threshold, along the runway.
    pub(super) axis: Axis,
    pub(super) facing: Facing,
    pub(super) half_width: f64,
    length: f64,
    displacement: f64,
    far_displacement: f64,
}

impl Landing {
    /// How far the edge lights are from the centre line.
    fn edge(&self) -> f64 {
        self.half_width + 2.0
    }
}

impl Lights {
    pub(super) fn runway(&mut self, strip: &Strip) {
        let runway = strip.runway;
        if runway.covering == Covering::Water {
            return;
        }
        for (index, end) in runway.ends.iter().enumerate() {
            let [displacement, far_displacement] = [index, 1 - index].map(|index| strip.displacements[index]);
            let axis = strip.axis_from(index).moved(displacement, 0.0);
            let (facing, half_width) = (Facing::tilted(-axis.ahead, TILT_DEGREES), runway.width / 2.0);
            let landing = &Landing { axis, facing, half_width, length: strip.length, displacement, far_displacement };
            let has_bars = end.approach.is_some_and(|system| !matches!(system, Approach::Odals | Approach::Rail));
            if let Some(intensity) = runway.edge_lights {
                self.edges(landing, intensity);
            }
            if runway.has_centre_lights {
                self.centre_line(landing);
            }
            if end.has_touchdown_lights {
                self.touchdown_zone(landing);
            }
            if has_bars || end.has_threshold_lights || runway.edge_lights.is_some() {
                self.threshold(landing, has_bars);
            }
            if let Some(reil) = end.reil {
                self.reil(landing, reil);
            }
            if let Some(system) = end.approach {
                self.has_masts = true;
                self.approach(landing, system);
                self.has_masts = false;
            }
        }
    }

    fn edges(&mut self, landing: &Landing, intensity: Intensity) {
        let [white, yellow, red] = colours(intensity);
        let mut pair = |colour, forward| {
            self.steady(colour, landing.facing, mirrored(landing.axis, forward, [landing.edge()]));
        };
        let between = (landing.length - landing.displacement - landing.far_displacement).max(0.0);
        let count = whole_times(60.0, between) + 1;
        let step = between / count as f64;
        for forward in (1..=count).map(|index| index as f64 * step) {
            match between - forward {
                remaining if remaining > 610.0 || remaining > landing.length / 2.0 => pair(white, forward),
                remaining if remaining > 5.0 => pair(yellow, forward),
                _ => {}
            }
        }
        // Only thresholds less than 60 m apart give a shorter step.
        let step = step.max(30.0);
        (1..=whole_times(step, landing.displacement)).for_each(|index| pair(red, -(index as f64) * step));
        (0..whole_times(step, landing.far_displacement)).for_each(|index| pair(yellow, between + index as f64 * step));
    }

    fn centre_line(&mut self, landing: &Landing) {
        let [white, _, red] = colours(Intensity::Medium);
        let length = landing.length - landing.displacement;
        let count = whole_times(15.0, length) + 1;
        let mut is_red = true;
        for forward in (0..count).map(|index| length * index as f64 / count as f64) {
            let colour = match length - forward {
                remaining if remaining > 900.0 => white,
                remaining if remaining > 300.0 => {
                    is_red = !is_red;
                    if is_red { red } else { white }
                }
                _ => red,
            };
            self.steady(colour, landing.facing, [landing.axis.at(forward, 0.0)]);
        }
    }

    fn touchdown_zone(&mut self, landing: &Landing) {
        for row in 1..=whole_times(60.0, landing.length).min(30) {
            self.steady(WHITE, landing.facing, mirrored(landing.axis, 30.0 * row as f64, wing(11.0, 1.5, 3)));
        }
    }

    fn reil(&mut self, landing: &Landing, reil: Reil) {
        let facing = match reil {
            Reil::AllRound => Facing::UP,
            Reil::OneWay => Facing::tilted(-landing.axis.ahead, 10.0),
        };
        self.unit("RWY_REIL_LIGHTS", facing, mirrored(landing.axis, -1.0, [landing.half_width + 12.0]));
    }

    /// Green for those who land here, and red for those who come from the other end.
    fn threshold(&mut self, landing: &Landing, has_bars: bool) {
        let (axis, edge, end) = (landing.axis, landing.edge(), -landing.displacement);
        let corners = || mirrored(axis, end, wing(edge, -3.0, 4));
        let bar = |forward: f64| {
            let (left, right) = (axis.at(forward, -edge), axis.at(forward, edge));
            std::iter::once(left).chain(steps(left, right, whole_times(3.0, 2.0 * edge)))
        };
        let at_end: Vec<_> = if has_bars { bar(end).collect() } else { corners().collect() };
        self.steady(RED, Facing::tilted(axis.ahead, TILT_DEGREES), at_end.iter().copied());
        if landing.displacement <= 60.0 {
            return self.steady(GREEN, landing.facing, at_end);
        }
        if has_bars {
            self.steady(GREEN, landing.facing, bar(-1.0));
        }
        self.steady(GREEN, landing.facing, mirrored(axis, -1.0, wing(edge, 3.0, 4)));
        self.steady(RED, landing.facing, corners());
    }
}
