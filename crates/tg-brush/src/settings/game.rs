//! What each game expects of a map.

use std::str::FromStr;

use super::choices::{UnknownChoice, choose};
use super::limits::{self, Limits};
use crate::Error;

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
    /// Genesis3D. Settings files name it, but no map can be made for it.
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

/// How a map marks brushes as detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// By a bit among the contents, flags and value that end each face.
    Contents,
    /// By a `func_detail` entity with these further keys.
    Entity(Keys),
    /// By words that no source describes.
    Unknown,
}

/// The textures, entities and limits of one game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    pub(crate) title: &'static str,
    pub(crate) detail: Detail,
    pub(crate) has_ladders: bool,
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
    /// How far a player reaches below and above the origin.
    pub(crate) feet_and_head: [i32; 2],
    pub(crate) limits: Limits,
}

const QUAKE2: Profile = Profile {
    title: "Quake 2",
    detail: Detail::Contents,
    has_ladders: true,
    surface: "e1u1/grass1_4",
    hidden: None,
    sky: "e1u1/sky1",
    hint_and_skip: Some(["e1u1/hint", "e1u1/skip"]),
    sky_keys: &[("sky", "unit1_")],
    wad: None,
    starts: &["info_player_start"],
    light_key: "light",
    feet_and_head: [24, 32],
    limits: limits::QUAKE2,
};

const QUAKE: Profile = Profile {
    title: "Quake",
    detail: Detail::Entity(&[]),
    has_ladders: false,
    surface: "ground1_6",
    sky: "sky1",
    hint_and_skip: Some(["hint", "hintskip"]),
    sky_keys: &[("_sunlight", "150")],
    // Its compilers warn of a map that lacks either.
    starts: &["info_player_start", "info_player_deathmatch"],
    limits: limits::QUAKE,
    ..QUAKE2
};

const HALF_LIFE: Profile = Profile {
    title: "Half-Life",
    detail: Detail::Entity(&[("zhlt_detaillevel", "1")]),
    surface: "OUT_GRND1",
    sky: "sky",
    hint_and_skip: Some(["HINT", "SKIP"]),
    sky_keys: &[("skyname", "desert")],
    wad: Some("halflife.wad"),
    starts: QUAKE2.starts,
    light_key: "_light",
    feet_and_head: [36, 36],
    limits: limits::HALF_LIFE,
    ..QUAKE
};

const QUAKE3: Profile = Profile {
    title: "Quake 3",
    has_ladders: false,
    surface: "organics/grass3",
    hidden: Some("common/caulk"),
    sky: "skies/hellsky",
    hint_and_skip: None,
    sky_keys: &[],
    starts: &["info_player_deathmatch"],
    limits: limits::QUAKE3,
    ..QUAKE2
};

const SIN: Profile = Profile {
    title: "SiN",
    detail: Detail::Unknown,
    has_ladders: false,
    surface: "generic/floor_organic/fl_grass",
    sky: "generic/misc/sky",
    hint_and_skip: Some(["generic/misc/hint", "generic/misc/skip"]),
    sky_keys: &[],
    feet_and_head: [32, 32],
    ..QUAKE2
};

const HERETIC2: Profile = Profile {
    title: "Heretic II",
    surface: "canyon/canyon05",
    sky: "general/sky",
    hint_and_skip: Some(["general/hint", "general/hint"]),
    sky_keys: &[("sky", "desert")],
    ..QUAKE2
};

const KINGPIN: Profile = Profile {
    title: "Kingpin",
    surface: "bricks/s_sr_m3",
    sky: "common/0_sky1",
    hint_and_skip: Some(["common/0_hint", "common/0_skip"]),
    sky_keys: &[],
    ..QUAKE2
};

impl Game {
    pub(super) fn named(text: &str) -> Result<Self, UnknownChoice> {
        let names = "quake, quake2, quake3, halflife, sin, heretic2, kingpin";
        choose(text, &SECTIONS).map_err(|_| UnknownChoice(names.into()))
    }

    pub(crate) fn profile(self) -> Result<&'static Profile, Error> {
        match self {
            Self::Quake => Ok(&QUAKE),
            Self::Quake2 => Ok(&QUAKE2),
            Self::Quake3 => Ok(&QUAKE3),
            Self::HalfLife => Ok(&HALF_LIFE),
            Self::Sin => Ok(&SIN),
            Self::Heretic2 => Ok(&HERETIC2),
            Self::Kingpin => Ok(&KINGPIN),
            Self::Genesis3d => Err(Error::settings(
                "Genesis3D is not supported: there is no description of its map format to work from",
            )),
        }
    }
}
