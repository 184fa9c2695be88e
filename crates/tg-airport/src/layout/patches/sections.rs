//! The sections into which one half of a runway is divided, from its end towards the middle.

use crate::apt_dat::airport::{Designator, FOOT, Marking, RunwayEnd};

const ARROWS_LENGTH: f64 = 24.0;
const DISPLACED_REPEAT: f64 = 60.0;

/// A section shorter than this, in metres, would be lost in rounding and is left out.
const SHORTEST: f64 = 0.01;

/// The most sections in an overrun, however narrow the runway.
const MAX_OVERRUN_SECTIONS: usize = 200;

const NON_PRECISION: &[(&str, f64)] = &[("centerline", 200.0), ("aim", 400.0)];
const UK_NON_PRECISION: &[(&str, f64)] = &[("centerline", 200.0), ("aim_uk", 400.0)];
#[rustfmt::skip]
const PRECISION: &[(&str, f64)] = &[
    ("tz_three", 380.0), ("rest", 200.0), ("aim", 400.0), ("tz_two_a", 400.0), ("rest", 200.0),
    ("tz_two_b", 200.0), ("rest", 200.0), ("tz_one_a", 400.0), ("rest", 200.0), ("tz_one_b", 200.0),
];
#[rustfmt::skip]
const UK_PRECISION: &[(&str, f64)] = &[
    ("tz_one_a", 380.0), ("rest", 200.0), ("aim_uk", 400.0), ("tz_one_a", 400.0), ("rest", 200.0),
    ("tz_one_b", 200.0), ("rest", 200.0), ("tz_one_a", 400.0), ("rest", 200.0), ("tz_one_b", 200.0),
];

/// A full-width stretch of runway.
pub(super) struct Section {
    /// Metres from the runway's end; an overrun is at negative distances.
    pub(super) from: f64,
    pub(super) to: f64,
    /// One texture, or two side by side from the left, without the paving's prefix.
    pub(super) textures: Vec<String>,
    /// u at the right edge.
    pub(super) u_end: f64,
    /// v at `from`. It is 1 at `to`.
    pub(super) v_start: f64,
}

/// Lays sections end to end until the middle is reached.
struct Paver {
    sections: Vec<Section>,
    reached: f64,
    middle: f64,
}

impl Paver {
    /// A section that would pass the middle is squeezed, and those after it are dropped.
    fn lay_side_by_side(&mut self, textures: Vec<String>, length: f64) -> Option<&mut Section> {
        let (from, wanted) = (self.reached, self.reached + length);
        let to = if wanted > self.middle - SHORTEST { self.middle } else { wanted };
        (to - from >= SHORTEST).then_some(())?;
        self.reached = to;
        self.sections.push(Section { from, to, textures, u_end: 1.0, v_start: 0.0 });
        self.sections.last_mut()
    }

    fn lay(&mut self, texture: &str, length: f64) -> Option<&mut Section> {
        self.lay_side_by_side(vec![texture.to_owned()], length)
    }

    fn lay_equal(&mut self, texture: &str, length: f64, count: usize) {
        for _ in 0..count {
            self.lay(texture, length / count as f64);
        }
    }

    fn displaced_threshold(&mut self, length: f64) {
        let before_arrows = (length - ARROWS_LENGTH).max(0.0);
        let part = before_arrows % DISPLACED_REPEAT;
        if let Some(section) = self.lay("dspl_thresh", part) {
            section.v_start = 1.0 - part / DISPLACED_REPEAT;
        }
        self.lay_equal("dspl_thresh", before_arrows - part, (before_arrows / DISPLACED_REPEAT) as usize);
        self.lay("dspl_arrows", length - before_arrows);
    }

    fn designator(&mut self, Designator { number, has_two_digits, letter }: Designator) {
        if let Some(letter) = letter {
            self.lay(&letter.to_string(), 90.0 * FOOT);
        }
        let digits = match has_two_digits {
            true => vec![format!("{}l", number / 10), format!("{}r", number % 10)],
            false => vec![format!("{number}c")],
        };
        self.lay_side_by_side(digits, 80.0 * FOOT);
    }
}

/// The sections after the designator, with their lengths in feet. A short runway has only visual markings.
fn markings(marking: Marking, half_length: f64) -> &'static [(&'static str, f64)] {
    let (sections, least_feet) = match marking {
        Marking::Unmarked | Marking::Visual => return &[],
        Marking::NonPrecision => (NON_PRECISION, 1150.0),
        Marking::UkNonPrecision => (UK_NON_PRECISION, 1150.0),
        Marking::Precision => (PRECISION, 3075.0),
        Marking::UkPrecision => (UK_PRECISION, 3075.0),
    };
    if half_length < least_feet * FOOT { &[] } else { sections }
}

/// What the sections of one half depend on, in metres.
pub(super) struct Half<'a> {
    pub(super) end: &'a RunwayEnd,
    pub(super) displacement: f64,
    /// The distance at which the other half takes over.
    pub(super) middle: f64,
}

impl Half<'_> {
    pub(super) fn paved(&self, runway_length: f64, width: f64) -> Vec<Section> {
        let overrun = self.end.overrun;
        let mut paver = Paver { sections: Vec::new(), reached: -overrun, middle: 0.0 };
        paver.lay_equal("stopway", overrun, ((2.0 * overrun / width) as usize).clamp(1, MAX_OVERRUN_SECTIONS));
        paver.middle = self.middle;
        paver.displaced_threshold(self.displacement);
        match self.end.marking {
            Marking::Unmarked => paver.lay("no_threshold", 10.0),
            _ => paver.lay("threshold", 202.0 * FOOT),
        };
        if let Some(designator) = self.end.designator {
            paver.designator(designator);
        }
        for &(texture, feet) in markings(self.end.marking, runway_length / 2.0) {
            paver.lay(texture, feet * FOOT);
        }
        let rest = self.middle - paver.reached;
        paver.lay_equal("rest", rest, (rest / (200.0 * FOOT)) as usize + 1);
        paver.sections
    }

    pub(super) fn unpaved(&self, material: &str) -> Vec<Section> {
        let mut paver = Paver { sections: Vec::new(), reached: 0.0, middle: self.middle };
        paver.lay(material, self.displacement);
        if let Some(section) = paver.lay(material, self.middle) {
            section.u_end = 0.28;
        }
        paver.sections
    }
}
