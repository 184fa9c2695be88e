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

    /// The channels as amounts of light.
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

const SEA: u32 = 0x2B_5D_87;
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
    (&["hole"], Layer::Hole, 0x6E_96_4E),
    (&["broadcover"], Layer::Cover, 0x45_73_3A),
    (&["freeway", "motorway", "trunk"], Layer::Paved, 0x38_37_3C),
    (&["rail"], Layer::Paved, 0x66_56_4C),
    (&["road", "asphalt"], Layer::Paved, 0x50_4E_52),
    (&["airport"], Layer::Airport, 0x92_AC_68),
    (&["drylake", "lakebed", "saline"], Layer::Cover, 0xDD_D5_BE),
    (&["lake", "pond", "reservoir", "lagoon"], Layer::Water, 0x3F_7C_A6),
    (&["stream", "river", "canal", "water"], Layer::Water, 0x4A_88_B0),
    (&["ocean", "estuary"], Layer::Water, SEA),
    (&["glacier", "packice", "polarice", "snow"], Layer::Cover, 0xEE_F2_F6),
    (&["suburban", "town"], Layer::Cover, 0xBC_AC_9A),
    (&["urban", "builtup", "commercial", "building"], Layer::Cover, 0xB0_A0_98),
    (&["industrial", "port", "construction", "dump", "mining", "fishing"], Layer::Cover, 0xA2_9E_9E),
    (&["marsh", "bog", "wetland", "flood", "mangrove"], Layer::Cover, 0x5F_87_6C),
    (&["sand", "littoral", "beach"], Layer::Cover, 0xE0_D2_A2),
    (&["lava", "burnt"], Layer::Cover, 0x58_4E_4A),
    (&["rock", "cliff", "gravel"], Layer::Cover, 0x9C_95_8A),
    (&["dirt", "barren", "bare"], Layer::Cover, 0xAC_90_6C),
    (&["vineyard", "olives", "orchard", "agroforest"], Layer::Cover, 0x8C_9C_54),
    (&["irrcrop", "rice"], Layer::Cover, 0x90_B0_5E),
    (&["crop"], Layer::Cover, 0xBC_B6_72),
    (&["evergreen", "rainforest", "needle"], Layer::Cover, 0x35_60_38),
    (&["forest", "wood", "bamboo"], Layer::Cover, 0x45_73_3A),
    (&["grass_rwy"], Layer::Paved, 0x9C_BC_66),
    (&["golf", "greenspace", "cemetery"], Layer::Cover, 0x78_B0_5C),
    (&["scrub", "shrub", "sclero", "heath"], Layer::Cover, 0x84_92_58),
    (&["tundra", "savanna"], Layer::Cover, 0xA8_A4_78),
    (&["grass"], Layer::Cover, 0x84_A6_5C),
    (&["default", "landmass", "island", "unknown", "void", "null"], Layer::Landmass, 0x7C_96_5A),
];

/// Paint and lights, by the colour or the purpose in their names.
const SIGNALS: &[(&[&str], u32)] = &[
    (&["_red", "vasi"], 0xF0_3C_32),
    (&["_green"], 0x3C_E6_6E),
    (&["_blue"], 0x46_78_FF),
    (&["_orange"], 0xFF_96_28),
    (&["_white", "queue", "reil", "sequenced", "odals"], 0xFF_FF_FF),
];
const YELLOW: u32 = 0xFA_D2_32;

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
        Some(("pa", section)) => (Layer::Paved, pavement(section, [0x3E_3F_43, 0x66_67_6A, 0x7A_79_76])),
        Some(("pc", section)) => (Layer::Paved, pavement(section, [0x92_90_8A, 0xB4_B2_AA, 0xA4_A0_94])),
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
    0x80_78_58 + (hash >> 8 & 0x3F_3F_3F)
}

/// The tint of an atlas. Elevation sources give the sea a height of exactly 0.
pub(crate) fn look_at_height(height: f64) -> Look {
    const STOPS: [(f64, u32); 7] = [
        (-400.0, 0x4E_7E_6A),
        (0.0, 0x6C_9C_62),
        (250.0, 0x9A_B2_6E),
        (700.0, 0xC8_BE_84),
        (1500.0, 0xB0_8E_66),
        (2600.0, 0xA0_94_8C),
        (3800.0, 0xF2_F2_F4),
    ];
    // The margin allows for the rounding of a mesh's vertices.
    if height.abs() < 0.01 {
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
