//! The command line, and how it overrides the settings files.

mod map;
mod room;
mod surface;
mod textures;

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{Arg, Parser};
use tg_brush::{Settings, View};
use tg_cli::Console;
use tg_cli::lenient::count;

use crate::values::{set, view};
use map::MapFlags;
use room::RoomFlags;
use surface::SurfaceFlags;
use textures::TextureFlags;

/// Makes ground, ceilings, walls and whole levels out of brushes for Quake-family maps
#[derive(Parser)]
#[command(
    name = "gensurf",
    version,
    mut_args = as_switch,
    after_help = "A switch takes =no, as in --detail=no, to turn off what a settings file turns on.\n\n\
                  Example:\n  gensurf --game quake2 --wave fractal --divisions 16x16 --roughness 40 --skybox -o hills.map\n  \
                  gensurf --game quake --level canyon --smooth -o canyon.map --preview canyon.png"
)]
pub(crate) struct Arguments {
    /// GenSurf settings files (.ini or .srf); a later one overrides an earlier, and flags override all
    #[arg(value_name = "SETTINGS")]
    pub(crate) files: Vec<PathBuf>,
    /// The map to write
    #[arg(short, long, value_name = "OUT.map")]
    output: Option<PathBuf>,
    /// Write a shaded picture of the surface, or of a whole --level
    #[arg(long, value_name = "OUT.png")]
    pub(crate) preview: Option<PathBuf>,
    /// Write a picture of the whole map, with a player for scale
    #[arg(long, value_name = "OUT.png")]
    pub(crate) preview_map: Option<PathBuf>,
    /// The direction of the viewer, in degrees from +X and above the horizon [default: 245,32 for a ground]
    #[arg(long, value_name = "AZIMUTH,ELEVATION", value_parser = view, allow_hyphen_values = true)]
    pub(crate) view: Option<View>,
    /// Write the surface as a height map: .png, .tif, .pgm, .r16, .raw or .tga
    #[arg(long, value_name = "OUT.png")]
    pub(crate) save_heightmap: Option<PathBuf>,
    /// Write the settings of this run to a file
    #[arg(long, value_name = "OUT.srf")]
    pub(crate) save_settings: Option<PathBuf>,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = count)]
    pub(crate) threads: Option<usize>,
    #[command(flatten)]
    surface: SurfaceFlags,
    #[command(flatten)]
    map: MapFlags,
    #[command(flatten)]
    room: RoomFlags,
    #[command(flatten)]
    textures: TextureFlags,
}

/// Lets an on-or-off flag stand alone, or take `=yes` or `=no`.
fn as_switch(flag: Arg) -> Arg {
    if flag.get_value_parser().type_id() != clap::value_parser!(bool).type_id() {
        return flag;
    }
    let optional = flag.num_args(0..=1).require_equals(true).default_missing_value("yes");
    optional.value_parser(BoolishValueParser::new()).value_name("no").hide_possible_values(true)
}

impl Arguments {
    pub(crate) fn settings(&self, console: &Console) -> anyhow::Result<Settings> {
        let (mut settings, bad_values) = Settings::from_files(&self.files, console)?;
        set(&mut settings.map_file, &self.output);
        self.surface.apply(&mut settings)?;
        // Before the map's flags, so that `--detail=no` can overrule a level.
        self.room.apply(&mut settings);
        self.map.apply(&mut settings)?;
        self.textures.apply(&mut settings);
        let Self { surface, map, room, textures, .. } = self;
        let keys =
            [surface.overridden_keys(), map.overridden_keys(), room.overridden_keys(), textures.overridden_keys()];
        let overridden: Vec<_> =
            keys.concat().into_iter().filter_map(|(key, is_given)| is_given.then_some(key)).collect();
        bad_values.judge(&settings, &overridden, console)?;
        map.warn_of_overruled(&settings, console);
        Ok(settings)
    }
}
