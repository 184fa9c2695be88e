//! What each game expects of a map.

use std::str::FromStr;

use super::choices::{UnknownChoice, choose};
use super::face_flags::{
    CONTENTS_DETAIL, CONTENTS_LADDER, CONTENTS_SOLID, CONTENTS_VISIBLE, FlagSyntax, SURFACE_LIGHT, SURFACE_SKY,
};
use super::limits::{self, Limits};
use crate::geometry::Bounds;

/// The game that a map is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Game {
    /// Quake II.
    Quake2,
    /// Half-Life.
    HalfLife,
    /// SiN.
    Sin,
    /// Heretic II.
    Heretic2,
    /// Kingpin.
    Kingpin,
    /// Genesis3D, whose editor imports Quake 2's maps.
    Genesis3d,
    /// Quake III Arena.
    Quake3,
    /// Quake.
    Quake,
}

/// Each game with the name of its section in a settings file, in GenSurf's order.
pub(crate) const SECTIONS: [(&str, Game); 8] = [
    ("Quake2", Game::Quake2),
    ("Half-Life", Game::HalfLife),
    ("SiN", Game::Sin),
    ("Heretic2", Game::Heretic2),
    ("Kingpin", Game::Kingpin),
    ("Genesis3D", Game::Genesis3d),
    ("Quake3", Game::Quake3),
    ("Quake", Game::Quake),
];

impl FromStr for Game {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::named(text).map_err(|fault| fault.to_string())
    }
}

/// Keys of an entity, with their values.
pub(crate) type Keys = &'static [(&'static str, &'static str)];

/// Faces up to this many degrees apart are shaded as one. ericw-tools takes the same for [`PHONG`].
pub(crate) const SMOOTH_ANGLE: &str = "89";

const PHONG: Keys = &[("_phong", "1")];

/// How a sky gives daylight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Daylight {
    /// By sunlight keys on worldspawn.
    WorldKeys,
    /// By a `light_environment` entity.
    Entity,
    /// By the light flag and a value on its faces.
    SurfaceLight,
    /// By the sun and the surface light in the sky's own shader.
    SkyShader,
}

/// How a map asks for smooth shading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Smoothing {
    /// By these keys on the brushes' entity.
    Keys(Keys),
    /// By a smoothing group in the value of each face, for ArghRad, and by these keys.
    Group(Keys),
    /// By an `info_smoothvalue` entity that names the textures.
    Entity,
    Unavailable,
}

/// The textures, entities and limits of one game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GameProfile {
    pub(crate) title: &'static str,
    pub(crate) flags: FlagSyntax,
    /// The bits of the contents that the user may set.
    pub(crate) contents: u32,
    /// Whether a brush is solid only if its contents say so.
    needs_solid_bit: bool,
    /// The bits of the surface flags that the user may set.
    pub(crate) surface_flags: u32,
    /// The further keys of a `func_detail` entity, if that marks detail and no flag does.
    pub(crate) detail_entity: Option<Keys>,
    pub(crate) daylight: Daylight,
    pub(crate) smoothing: Smoothing,
    pub(crate) surface: &'static str,
    /// The texture of hidden faces, such as caulk. `None` means the surface's.
    pub(crate) hidden: Option<&'static str>,
    pub(crate) sky: &'static str,
    /// The textures of hint and skip faces, if hints are of use.
    pub(crate) hint_and_skip: Option<[&'static str; 2]>,
    /// The worldspawn keys of a map with a sky.
    pub(crate) sky_keys: Keys,
    /// The default `wad` key.
    pub(crate) wad: Option<&'static str>,
    /// The class names of player starts.
    pub(crate) starts: &'static [&'static str],
    /// The key for the strength of a light.
    pub(crate) light_key: &'static str,
    /// The player's bounding box, around the origin.
    pub(crate) player: Bounds,
    pub(crate) limits: Limits,
}

const fn player(radius: i32, feet: i32, head: i32) -> Bounds {
    Bounds { min: [-radius, -radius, -feet], max: [radius, radius, head] }
}

const QUAKE2: GameProfile = GameProfile {
    title: "Quake 2",
    flags: FlagSyntax::Numbers,
    contents: u32::MAX,
    needs_solid_bit: false,
    surface_flags: u32::MAX,
    detail_entity: None,
    daylight: Daylight::SurfaceLight,
    smoothing: Smoothing::Group(PHONG),
    surface: "e1u1/grass1_4",
    hidden: None,
    sky: "e1u1/sky1",
    hint_and_skip: Some(["e1u1/hint", "e1u1/skip"]),
    sky_keys: &[("sky", "unit1_")],
    wad: None,
    starts: &["info_player_start"],
    light_key: "light",
    player: player(16, 24, 32),
    limits: limits::QUAKE2,
};

const QUAKE: GameProfile = GameProfile {
    title: "Quake",
    flags: FlagSyntax::Absent,
    contents: CONTENTS_DETAIL,
    surface_flags: 0,
    detail_entity: Some(&[]),
    daylight: Daylight::WorldKeys,
    smoothing: Smoothing::Keys(PHONG),
    surface: "ground1_6",
    sky: "sky1",
    hint_and_skip: Some(["hint", "hintskip"]),
    sky_keys: &[],
    // Its compilers warn of a map that lacks either.
    starts: &["info_player_start", "info_player_deathmatch"],
    limits: limits::QUAKE,
    ..QUAKE2
};

const HALF_LIFE: GameProfile = GameProfile {
    title: "Half-Life",
    detail_entity: Some(&[("zhlt_detaillevel", "1")]),
    daylight: Daylight::Entity,
    smoothing: Smoothing::Entity,
    surface: "OUT_GRND1",
    sky: "sky",
    hint_and_skip: Some(["HINT", "SKIP"]),
    sky_keys: &[("skyname", "desert")],
    wad: Some("halflife.wad"),
    starts: QUAKE2.starts,
    light_key: "_light",
    player: player(16, 36, 36),
    limits: limits::HALF_LIFE,
    ..QUAKE
};

const QUAKE3: GameProfile = GameProfile {
    title: "Quake 3",
    contents: CONTENTS_DETAIL,
    surface_flags: 0,
    daylight: Daylight::SkyShader,
    smoothing: Smoothing::Keys(&[("_shadeangle", SMOOTH_ANGLE)]),
    surface: "organics/grass3",
    hidden: Some("common/caulk"),
    sky: "skies/hellsky",
    hint_and_skip: None,
    sky_keys: &[],
    starts: &["info_player_deathmatch"],
    limits: limits::QUAKE3,
    ..QUAKE2
};

const SIN: GameProfile = GameProfile {
    title: "SiN",
    flags: FlagSyntax::Words,
    contents: CONTENTS_DETAIL | CONTENTS_LADDER,
    surface_flags: 0,
    smoothing: Smoothing::Unavailable,
    surface: "generic/floor_organic/fl_grass",
    sky: "generic/misc/sky1",
    hint_and_skip: Some(["generic/misc/hint", "generic/misc/skip"]),
    sky_keys: &[],
    player: player(16, 32, 32),
    ..QUAKE2
};

const HERETIC2: GameProfile = GameProfile {
    title: "Heretic II",
    surface: "canyon/canyon05",
    sky: "general/sky",
    hint_and_skip: Some(["general/hint", "general/hint"]),
    sky_keys: &[("sky", "desert")],
    ..QUAKE2
};

const KINGPIN: GameProfile = GameProfile {
    title: "Kingpin",
    surface: "bricks/s_sr_m3",
    sky: "common/0_sky1",
    hint_and_skip: Some(["common/0_hint", "common/0_skip"]),
    sky_keys: &[],
    ..QUAKE2
};

/// Its editor imports a hint as a solid brush, and a group as a separate model.
const GENESIS3D: GameProfile = GameProfile {
    title: "Genesis3D",
    // Solid, window, water, monster clip and translucent.
    contents: 0x1002_0023 | CONTENTS_DETAIL,
    needs_solid_bit: true,
    surface_flags: SURFACE_LIGHT | SURFACE_SKY,
    smoothing: Smoothing::Unavailable,
    surface: "rock13",
    sky: "sky",
    hint_and_skip: None,
    sky_keys: &[],
    player: player(30, 10, 160),
    limits: limits::GENESIS3D,
    ..QUAKE2
};

impl Game {
    pub(super) fn named(text: &str) -> Result<Self, UnknownChoice> {
        let names = "quake, quake2, quake3, halflife, sin, heretic2, kingpin, genesis3d";
        choose(text, &SECTIONS).map_err(|_| UnknownChoice(names.into()))
    }

    pub(crate) fn profile(self) -> &'static GameProfile {
        match self {
            Self::Quake => &QUAKE,
            Self::Quake2 => &QUAKE2,
            Self::Quake3 => &QUAKE3,
            Self::HalfLife => &HALF_LIFE,
            Self::Sin => &SIN,
            Self::Heretic2 => &HERETIC2,
            Self::Kingpin => &KINGPIN,
            Self::Genesis3d => &GENESIS3D,
        }
    }
}

impl GameProfile {
    pub(crate) fn contents_to_write(&self, bits: u32) -> u32 {
        match self.flags {
            FlagSyntax::Absent => 0,
            _ if self.needs_solid_bit && bits & CONTENTS_VISIBLE == 0 => bits | CONTENTS_SOLID,
            _ => bits,
        }
    }

    pub(super) fn has_ladders(&self) -> bool {
        self.contents & CONTENTS_LADDER != 0
    }
}
