//! The limits of games and their compilers, and warnings about maps that pass them.

use tg_core::report::Reporter;

use crate::game::Profile;
use crate::geometry::Bounds;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// The furthest coordinate from 0.
    pub(crate) world: i32,
    texture_name: usize,
    brushes: Option<usize>,
    tightest: Option<Table>,
}

/// The table of a compiled map that terrain fills first.
#[derive(Clone, Copy, Debug)]
struct Table {
    entries: &'static str,
    size: usize,
    /// Typical of compiled hills and fractals. It varies with the surface by a factor of two or three.
    per_brush: usize,
}

pub(crate) const QUAKE: Limits = Limits {
    world: 4096,
    texture_name: 15,
    brushes: None,
    tightest: Some(Table { entries: "clipnodes", size: 65520, per_brush: 12 }),
};

pub(crate) const QUAKE2: Limits = Limits {
    world: 4096,
    texture_name: 31,
    brushes: Some(8192),
    tightest: Some(Table { entries: "planes, leaf brushes or brush sides", size: 65536, per_brush: 18 }),
};

pub(crate) const HALF_LIFE: Limits = Limits {
    world: 4096,
    texture_name: 15,
    brushes: Some(32768),
    tightest: Some(Table { entries: "clipnodes", size: 32767, per_brush: 6 }),
};

/// The 63 characters of a shader's path include `textures/`.
pub(crate) const QUAKE3: Limits = Limits { world: 65536, texture_name: 54, brushes: Some(32768), tightest: None };

impl Profile {
    pub(crate) fn warn_of_reach(&self, bounds: Bounds, reporter: &dyn Reporter) {
        let (title, world) = (self.title, self.limits.world);
        let reach = bounds.min.iter().chain(&bounds.max).fold(0, |reach, at| reach.max(at.abs()));
        if reach > world {
            reporter.warn(&format_args!("the map reaches {reach} units from the origin; {title}'s limit is {world}"));
        }
    }

    pub(crate) fn warn_of_brushes(&self, brushes: usize, reporter: &dyn Reporter) {
        let (title, advice) = (self.title, "use fewer divisions, or decimate");
        match self.limits {
            // A map with no brush to spare cannot be sealed.
            Limits { brushes: Some(most), .. } if brushes >= most => {
                reporter.warn(&format_args!("the map has {brushes} brushes; {title}'s limit is {most}: {advice}"));
            }
            Limits { tightest: Some(Table { entries, size, per_brush }), .. } if brushes * per_brush > size => {
                reporter.warn(&format_args!(
                    "{brushes} brushes may compile to {} {entries}; {title}'s limit is {size}: {advice}",
                    brushes * per_brush
                ));
            }
            _ => {}
        }
    }

    pub(crate) fn warn_of_texture(&self, name: &str, reporter: &dyn Reporter) {
        let (title, most) = (self.title, self.limits.texture_name);
        if name.len() > most {
            reporter.warn(&format_args!("the texture {name} has {} characters; {title}'s limit is {most}", name.len()));
        }
    }
}
