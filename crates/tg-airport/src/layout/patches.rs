//! The textured shapes of an airport's ground, before they are clipped against each other.

mod helipad;
mod runway;
mod sections;

pub(crate) use helipad::shoulder_width as helipad_shoulder_width;
pub(crate) use runway::Strip;

use super::curve;
use crate::apt_dat::airport::{Airport, Covering, FOOT, Pavement, Shoulder, Taxiway};
use crate::geometry::{Axis, Projection, Xy, subdivided};

/// The side of the square in which a pavement's texture repeats, in metres.
const PAVEMENT_REPEAT: f64 = 5.0;

/// The metres in which the texture coordinates of terrain grow by 1.
const TERRAIN_REPEAT: f64 = 1000.0;

/// The materials that state the size of their texture. FlightGear scales their coordinates as those of terrain.
const SIZED_MATERIALS: [&str; 6] = ["Grass", "Dirt", "Gravel", "Lake", "SnowCover", "grass_rwy"];

/// No edge of a runway or helipad is longer, in metres, so that it follows the fitted surface.
const LONGEST_EDGE: f64 = 400.0;
/// The same for an old taxiway.
const LONGEST_TAXIWAY_EDGE: f64 = 100.0;

/// Where shapes overlap, the earlier kind is the one that is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Runway,
    Helipad,
    Pavement,
    Taxiway,
    RunwayShoulder,
    HelipadShoulder,
}

/// A shape with one texture.
#[derive(Debug)]
pub(crate) struct Patch {
    pub(crate) rank: Rank,
    /// A point is inside if an odd number of them surround it.
    pub(crate) rings: Vec<Vec<Xy>>,
    pub(crate) material: String,
    pub(crate) mapping: Mapping,
}

/// Texture coordinates: u grows to the right of an axis, and v along it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mapping {
    /// Its origin is where both are 0.
    axis: Axis,
    /// The metres in which u and v grow by 1.
    repeat: [f64; 2],
    /// Whether u and v stay from 0 to 1, so that rounding cannot wrap the texture round.
    is_clamped: [bool; 2],
}

impl Mapping {
    fn repeating(axis: Axis, repeat: [f64; 2]) -> Self {
        Self { axis, repeat, is_clamped: [false; 2] }
    }

    /// Repeating at the size that the texture of `material` is made for.
    fn tiled(axis: Axis, material: &str) -> Self {
        Self::repeating(axis, [if SIZED_MATERIALS.contains(&material) { -TERRAIN_REPEAT } else { -PAVEMENT_REPEAT }; 2])
    }

    fn once(axis: Axis, repeat: [f64; 2]) -> Self {
        Self { axis, repeat, is_clamped: [true; 2] }
    }

    /// Once across, and repeating along the axis.
    fn band(axis: Axis, repeat: [f64; 2]) -> Self {
        Self { axis, repeat, is_clamped: [true, false] }
    }

    pub(crate) fn at(&self, point: Xy) -> [f64; 2] {
        let [forward, right] = self.axis.measure(point);
        let free = [right / self.repeat[0], forward / self.repeat[1]];
        [0, 1].map(|which| if self.is_clamped[which] { free[which].clamp(0.0, 1.0) } else { free[which] })
    }
}

/// The shapes of an airport. Those of one rank are in the order of the file.
pub(crate) fn patches(airport: &Airport, projection: &Projection) -> Vec<Patch> {
    let mut patches = Vec::new();
    patches.extend(airport.runways.iter().flat_map(|runway| Strip::new(runway, projection).patches()));
    patches.extend(airport.helipads.iter().flat_map(|pad| helipad::patches(pad, projection)));
    patches.extend(airport.pavements.iter().filter_map(|area| pavement(area, projection)));
    patches.extend(airport.taxiways.iter().filter_map(|way| taxiway(way, projection)));
    patches
}

/// The material and width of the shoulder of a runway or helipad. A paved one without any gets a fringe of 1 m.
fn shoulder(covering: Covering, shoulder: Option<Shoulder>, usual_width: f64) -> Option<(String, f64)> {
    match (covering, shoulder) {
        (Covering::Paved(_), Some(Shoulder { paving, width })) => {
            Some((paving.material("shoulder"), width.unwrap_or(usual_width)))
        }
        (Covering::Paved(paving), None) => Some((paving.material("shoulder_f"), 1.0)),
        _ => None,
    }
}

/// The material of a runway or old taxiway that is not paved, if FlightGear has one for it.
fn unpaved_strip(covering: Covering) -> Option<&'static str> {
    match covering {
        Covering::Grass => Some("grass_rwy"),
        Covering::Dirt | Covering::Gravel => Some("dirt_rwy"),
        Covering::LakeBed => Some("lakebed_taxiway"),
        Covering::Snow => Some("SnowCover"),
        _ => None,
    }
}

fn area_material(covering: Covering) -> Option<String> {
    let name = match covering {
        Covering::Paved(paving) => return Some(paving.material("tiedown")),
        Covering::Grass => "Grass",
        Covering::Dirt => "Dirt",
        Covering::Gravel => "Gravel",
        Covering::LakeBed => "lakebed_taxiway",
        Covering::Water => "Lake",
        Covering::Snow => "SnowCover",
        Covering::Transparent => return None,
    };
    Some(name.to_owned())
}

fn pavement(pavement: &Pavement, projection: &Projection) -> Option<Patch> {
    let material = area_material(pavement.covering)?;
    let axis = projection.axis(pavement.rings.first()?.nodes.first()?.place, pavement.texture_heading);
    let rings = Some(curve::rings(&pavement.rings, projection)).filter(|rings| !rings.is_empty())?;
    Some(Patch { rank: Rank::Pavement, rings, mapping: Mapping::tiled(axis, &material), material })
}

fn taxiway(&Taxiway { rectangle, covering, is_lane }: &Taxiway, projection: &Projection) -> Option<Patch> {
    let material = match covering {
        Covering::Paved(paving) if is_lane => paving.material("taxiway"),
        _ => unpaved_strip(covering).map(str::to_owned).or_else(|| area_material(covering))?,
    };
    let corners = projection.corners(rectangle);
    let (axis, _) = Axis::between(corners[0], corners[3]);
    let mapping = if SIZED_MATERIALS.contains(&&*material) {
        Mapping::tiled(axis, &material)
    } else {
        Mapping::repeating(axis, [-rectangle.width, -25.0 * FOOT])
    };
    Some(Patch { rank: Rank::Taxiway, rings: vec![subdivided(&corners, LONGEST_TAXIWAY_EDGE)], material, mapping })
}
