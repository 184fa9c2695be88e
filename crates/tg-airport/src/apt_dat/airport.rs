//! An airport as its rows describe it. Lengths are metres, and headings degrees clockwise from true north.

use tg_core::geodesy::LonLat;

use crate::geometry::Rectangle;

pub(crate) const FOOT: f64 = 0.3048;

#[derive(Debug, Default)]
pub(crate) struct Airport {
    /// As its first row states it.
    pub(crate) elevation: f64,
    /// It has the row `1302 flatten 1`.
    pub(crate) is_flat: bool,
    pub(crate) runways: Vec<Runway>,
    pub(crate) water_runways: Vec<WaterRunway>,
    pub(crate) helipads: Vec<Helipad>,
    pub(crate) taxiways: Vec<Taxiway>,
    pub(crate) pavements: Vec<Pavement>,
    pub(crate) lines: Vec<Chain>,
    pub(crate) boundaries: Vec<Vec<Chain>>,
    pub(crate) fixtures: Vec<Fixture>,
    pub(crate) objects: Vec<Object>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Covering {
    Paved(Paving),
    Grass,
    Dirt,
    Gravel,
    LakeBed,
    Water,
    Snow,
    Transparent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paving {
    Asphalt,
    Concrete,
}

impl Paving {
    /// FlightGear's name for the texture `part` on this paving.
    pub(crate) fn material(self, part: &str) -> String {
        format!("{}_{part}", if self == Self::Asphalt { "pa" } else { "pc" })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shoulder {
    pub(crate) paving: Paving,
    /// Only version 1200 can state one.
    pub(crate) width: Option<f64>,
}

#[derive(Debug)]
pub(crate) struct Runway {
    pub(crate) width: f64,
    pub(crate) covering: Covering,
    pub(crate) shoulder: Option<Shoulder>,
    pub(crate) has_centre_lights: bool,
    pub(crate) edge_lights: Option<Intensity>,
    pub(crate) ends: [RunwayEnd; 2],
}

#[derive(Debug, Default)]
pub(crate) struct RunwayEnd {
    pub(crate) designator: Option<Designator>,
    /// The physical end: the displaced threshold lies inside it, the overrun outside.
    pub(crate) place: LonLat,
    pub(crate) displacement: f64,
    pub(crate) overrun: f64,
    pub(crate) marking: Marking,
    pub(crate) approach: Option<Approach>,
    pub(crate) has_touchdown_lights: bool,
    /// It has threshold lights even if the runway has no edge lights.
    pub(crate) has_threshold_lights: bool,
    pub(crate) reil: Option<Reil>,
}

/// The number and letter painted at a runway's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Designator {
    /// 1 to 36.
    pub(crate) number: u8,
    pub(crate) has_two_digits: bool,
    pub(crate) letter: Option<char>,
}

impl Designator {
    /// The designator of the other end.
    pub(crate) fn opposite(self) -> Self {
        let number = (self.number + 17) % 36 + 1;
        let letter = match self.letter {
            Some('L') => Some('R'),
            Some('R') => Some('L'),
            other => other,
        };
        Self { number, has_two_digits: self.has_two_digits || number > 9, letter }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Marking {
    #[default]
    Unmarked,
    Visual,
    NonPrecision,
    Precision,
    UkNonPrecision,
    UkPrecision,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Intensity {
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Approach {
    Alsf1,
    Alsf2,
    Calvert,
    Calvert2,
    Ssalr,
    Ssalf,
    Sals,
    Malsr,
    Malsf,
    Mals,
    Odals,
    Rail,
}

/// Runway end identifier lights: a flashing pair.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Reil {
    AllRound,
    OneWay,
}

#[derive(Debug)]
pub(crate) struct WaterRunway {
    pub(crate) width: f64,
    pub(crate) has_buoys: bool,
    pub(crate) ends: [LonLat; 2],
}

#[derive(Debug)]
pub(crate) struct Helipad {
    pub(crate) rectangle: Rectangle,
    pub(crate) covering: Covering,
    pub(crate) shoulder: Option<Shoulder>,
    pub(crate) lights: Option<PadLights>,
}

/// The colour of the lights around a helipad.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PadLights {
    Yellow,
    White,
    Red,
}

/// The rectangle of version 810, which later versions still take.
#[derive(Debug)]
pub(crate) struct Taxiway {
    pub(crate) rectangle: Rectangle,
    pub(crate) covering: Covering,
    /// Paved, narrow and marked as lit: it has edge lines and blue lights.
    pub(crate) is_lane: bool,
}

#[derive(Debug)]
pub(crate) struct Pavement {
    pub(crate) covering: Covering,
    pub(crate) texture_heading: f64,
    /// The outline, then the holes.
    pub(crate) rings: Vec<Chain>,
}

#[derive(Debug, Default)]
pub(crate) struct Chain {
    /// The line of the file that holds its first node.
    pub(crate) line: usize,
    pub(crate) nodes: Vec<Node>,
    pub(crate) is_closed: bool,
}

/// A corner of a chain. Its paint and lights hold as far as the next node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub(crate) place: LonLat,
    /// The outgoing control point of a Bezier curve. The incoming one is its mirror image.
    pub(crate) control: Option<LonLat>,
    pub(crate) paint: Layers<Paint>,
    pub(crate) lights: Layers<LineLights>,
    /// It has a code 0, which ends the paint and lights of earlier nodes at the same place.
    pub(crate) clears_codes: bool,
}

/// Up to two kinds of paint or lights along one line, the upper first.
pub(crate) type Layers<Kind> = [Option<Kind>; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Paint {
    pub(crate) material: &'static str,
    pub(crate) width: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineLights {
    Centre { is_two_way: bool },
    Edge,
    Hold,
    PulsingHold,
    SafetyZone { is_two_way: bool },
    Hazard,
}

#[derive(Debug)]
pub(crate) struct Fixture {
    /// The line of the file that holds it.
    pub(crate) line: usize,
    pub(crate) place: LonLat,
    /// The direction of landing.
    pub(crate) heading: f64,
    pub(crate) kind: FixtureKind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum FixtureKind {
    Vasi,
    PapiLeft,
    PapiRight,
    Guard,
}

#[derive(Debug)]
pub(crate) struct Object {
    pub(crate) place: LonLat,
    pub(crate) kind: ObjectKind,
}

#[derive(Debug)]
pub(crate) enum ObjectKind {
    Windsock { is_lit: bool },
    Beacon,
    Tower,
    Sign { text: String, heading: f64, size: u8 },
    Buoy,
}
