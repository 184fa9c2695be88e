//! The limits of games and their compilers.

use crate::geometry::MAX_COORDINATE;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The furthest coordinate from 0.
    pub(crate) world: i32,
    pub(crate) texture_name: usize,
    pub(crate) brushes: Option<usize>,
    pub(crate) tightest: Option<Lump>,
}

/// The lump of a BSP file that terrain fills first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lump {
    pub(crate) entries: &'static str,
    pub(crate) size: usize,
    /// Typical of compiled hills and fractals. It varies with the surface by a factor of two or three.
    pub(crate) per_brush: usize,
}

pub(crate) const QUAKE: Limits = Limits {
    world: 4096,
    texture_name: 15,
    brushes: None,
    tightest: Some(Lump { entries: "clipnodes", size: 65520, per_brush: 12 }),
};

pub(crate) const QUAKE2: Limits = Limits {
    world: 4096,
    texture_name: 31,
    brushes: Some(8192),
    tightest: Some(Lump { entries: "planes, leaf brushes or brush sides", size: 65536, per_brush: 18 }),
};

pub(crate) const HALF_LIFE: Limits = Limits {
    world: 4096,
    texture_name: 15,
    brushes: Some(32768),
    tightest: Some(Lump { entries: "clipnodes", size: 32767, per_brush: 6 }),
};

/// Only the length of a texture's name is known.
pub(crate) const GENESIS3D: Limits = Limits { world: MAX_COORDINATE, texture_name: 31, brushes: None, tightest: None };

/// The 63 characters of a shader's path include `textures/`.
pub(crate) const QUAKE3: Limits = Limits { world: 65536, texture_name: 54, brushes: Some(32768), tightest: None };
