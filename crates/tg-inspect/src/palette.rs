//! Natural colours for FlightGear's materials and for heights.

use std::ops::{Add, Mul};

/// Red, green and blue in sRGB, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Colour(pub(crate) [f32; 3]);

impl Colour {
    pub(crate) const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0])
    }

    /// This colour with `share` of `other` mixed in.
    pub(crate) fn towards(self, other: Self, share: f32) -> Self {
        self * (1.0 - share) + other * share
    }

    /// The channels in linear RGB.
    pub(crate) fn linear(self) -> [f32; 3] {
        self.0.map(|value| if value < 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) })
    }

    pub(crate) fn bytes(self) -> [u8; 3] {
        self.0.map(|channel| (channel * 255.0 + 0.5) as u8)
    }
}

impl Add for Colour {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|channel| self.0[channel] + other.0[channel]))
    }
}

impl Mul<f32> for Colour {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self(self.0.map(|channel| channel * factor))
    }
}

const SEA: u32 = 0x2B5D87;
pub(crate) const OPEN_SEA: Colour = Colour::hex(SEA);

/// What a material is, in the order in which the default priorities stack overlapping polygons, top first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Hole,
    Paved,
    Airport,
    Water,
    Cover,
    Landmass,
}

/// The first row with a word that is part of the material's name, in lower case, gives its look.
const LAND: &[(&[&str], Layer, u32)] = &[
    (&["hole"], Layer::Hole, 0x6E964E),
    (&["broadcover"], Layer::Cover, 0x45733A),
    (&["freeway", "motorway", "trunk"], Layer::Paved, 0x38373C),
    (&["rail"], Layer::Paved, 0x66564C),
    (&["road", "asphalt"], Layer::Paved, 0x504E52),
    (&["airport"], Layer::Airport, 0x92AC68),
    (&["drylake", "lakebed", "saline"], Layer::Cover, 0xDDD5BE),
    (&["lake", "pond", "reservoir", "lagoon"], Layer::Water, 0x3F7CA6),
    (&["stream", "river", "canal", "water"], Layer::Water, 0x4A88B0),
    (&["ocean", "estuary"], Layer::Water, SEA),
    (&["glacier", "packice", "polarice", "snow"], Layer::Cover, 0xEEF2F6),
    (&["suburban", "town"], Layer::Cover, 0xBCAC9A),
    (&["urban", "builtup", "commercial", "building"], Layer::Cover, 0xB0A098),
    (&["industrial", "port", "construction", "dump", "mining", "fishing"], Layer::Cover, 0xA29E9E),
    (&["marsh", "bog", "wetland", "flood", "mangrove"], Layer::Cover, 0x5F876C),
    (&["sand", "littoral", "beach"], Layer::Cover, 0xE0D2A2),
    (&["lava", "burnt"], Layer::Cover, 0x584E4A),
    (&["rock", "cliff", "gravel"], Layer::Cover, 0x9C958A),
    (&["dirt", "barren", "bare"], Layer::Cover, 0xAC906C),
    (&["vineyard", "olives", "orchard", "agroforest"], Layer::Cover, 0x8C9C54),
    (&["irrcrop", "rice"], Layer::Cover, 0x90B05E),
    (&["crop"], Layer::Cover, 0xBCB672),
    (&["evergreen", "rainforest", "needle"], Layer::Cover, 0x356038),
    (&["forest", "wood", "bamboo"], Layer::Cover, 0x45733A),
    (&["grass_rwy"], Layer::Paved, 0x9CBC66),
    (&["golf", "greenspace", "cemetery"], Layer::Cover, 0x78B05C),
    (&["scrub", "shrub", "sclero", "heath"], Layer::Cover, 0x849258),
    (&["tundra", "savanna"], Layer::Cover, 0xA8A478),
    (&["grass"], Layer::Cover, 0x84A65C),
    (&["default", "landmass", "island", "unknown", "void", "null"], Layer::Landmass, 0x7C965A),
];

/// Paint and lights, by the colour or the purpose in their names.
const SIGNALS: &[(&[&str], u32)] = &[
    (&["_red", "vasi"], 0xF03C32),
    (&["_green"], 0x3CE66E),
    (&["_blue"], 0x4678FF),
    (&["_orange"], 0xFF9628),
    (&["_white", "queue", "reil", "sequenced", "odals"], 0xFFFFFF),
];
const YELLOW: u32 = 0xFAD232;

/// How a material is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    pub(crate) layer: Layer,
    pub(crate) colour: Colour,
}

pub(crate) fn look_of(material: &str) -> Look {
    let name = material.to_ascii_lowercase();
    let matches = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let (layer, code) = match name.split_once('_') {
        Some(("lf" | "rwy" | "runway", _)) => {
            (Layer::Paved, SIGNALS.iter().find(|row| matches(row.0)).map_or(YELLOW, |row| row.1))
        }
        Some(("pa", section)) => (Layer::Paved, pavement(section, [0x3E3F43, 0x66676A, 0x7A7976])),
        Some(("pc", section)) => (Layer::Paved, pavement(section, [0x92908A, 0xB4B2AA, 0xA4A094])),
        _ => LAND.iter().find(|row| matches(row.0)).map_or_else(|| (Layer::Cover, earthy(&name)), |row| (row.1, row.2)),
    };
    Look { layer, colour: Colour::hex(code) }
}

fn pavement(section: &str, [runway, apron, shoulder]: [u32; 3]) -> u32 {
    match section {
        "tiedown" | "taxiway" => apron,
        "shoulder" | "shoulder_f" | "stopway" => shoulder,
        _ => runway,
    }
}

/// A muted colour that follows from the name, so that materials of the user's own can be told apart.
fn earthy(name: &str) -> u32 {
    let hash = name.bytes().fold(0_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x9E37_79B1));
    0x807858 + (hash >> 8 & 0x3F3F3F)
}

/// A hypsometric tint. Elevation sources give the sea a height of exactly 0.
pub(crate) fn look_at_height(height: f64) -> Look {
    const STOPS: [(f64, u32); 7] = [
        (-400.0, 0x4E7E6A),
        (0.0, 0x6C9C62),
        (250.0, 0x9AB26E),
        (700.0, 0xC8BE84),
        (1500.0, 0xB08E66),
        (2600.0, 0xA0948C),
        (3800.0, 0xF2F2F4),
    ];
    if height.abs() < 1e-6 {
        return Look { layer: Layer::Water, colour: OPEN_SEA };
    }
    let above = STOPS.partition_point(|stop| stop.0 < height).clamp(1, STOPS.len() - 1);
    let ((low, low_code), (high, high_code)) = (STOPS[above - 1], STOPS[above]);
    let share = ((height - low) / (high - low)).clamp(0.0, 1.0) as f32;
    Look { layer: Layer::Landmass, colour: Colour::hex(low_code).towards(Colour::hex(high_code), share) }
}

impl Look {
    /// The colour of ground whose unit normal is `[east, north, up]`, lit from the north-west. Water stays even.
    pub(crate) fn lit(self, [east, north, up]: [f64; 3]) -> Colour {
        if self.layer == Layer::Water {
            return self.colour;
        }
        // Level ground has a light of 1.
        let light = (up + 0.85 * (north - east)).max(0.0) as f32;
        Colour((self.colour * (0.35 + 0.65 * light)).0.map(|channel| channel.min(1.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_inside_another_does_not_decide_the_layer() {
        for name in ["DeciduousBroadCover", "EvergreenBroadCover", "DryLake", "Transport", "Rice"] {
            assert_eq!(look_of(name).layer, Layer::Cover, "{name}");
        }
        assert_eq!(look_of("AirportKeep").layer, Layer::Airport);
        assert_eq!(look_of("lf_sng_solid_yellow_border").colour, Colour::hex(YELLOW));
    }
}
