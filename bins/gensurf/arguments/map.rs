//! The flags for the game, and for the kind of brushes and entities.

use clap::Args;
use tg_brush::{EntityKey, Game, Settings};
use tg_cli::usage_error;
use tg_core::report::Reporter;

use crate::values::set;

#[derive(Args)]
#[command(next_help_heading = "Map")]
pub(super) struct MapFlags {
    /// quake, quake2, quake3, halflife, sin, heretic2, kingpin or genesis3d [default: quake3]
    #[arg(long, value_name = "GAME")]
    game: Option<Game>,
    /// Write faces in the Valve 220 syntax
    #[arg(long)]
    valve220: Option<bool>,
    /// Mark the brushes as detail
    #[arg(long)]
    detail: Option<bool>,
    /// Add hint brushes, which keep the compiler from splitting faces; sets --detail
    #[arg(long)]
    hints: Option<bool>,
    /// Let players climb the brushes
    #[arg(long)]
    ladder: Option<bool>,
    /// Make Quake 3 patches instead of brushes
    #[arg(long)]
    patches: Option<bool>,
    /// Give the group Quake 3's terrain key
    #[arg(long)]
    terrain_key: Option<bool>,
    /// Ask the compiler to shade the surface smoothly
    #[arg(long)]
    smooth: Option<bool>,
    /// The contents of the brushes, such as water,translucent: names or numbers
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    contents: Vec<String>,
    /// The flags of the surface's faces, such as slick: names or numbers
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    surface_flags: Vec<String>,
    /// Set a key on the terrain's entity; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    key: Vec<EntityKey>,
    /// Set a key on worldspawn; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    world_key: Vec<EntityKey>,
    /// Add a sky box, a player start and a light
    #[arg(long)]
    skybox: Option<bool>,
    /// Add to the map instead of replacing it
    #[arg(long)]
    append: Option<bool>,
}

impl MapFlags {
    pub(super) fn apply(&self, settings: &mut Settings) -> anyhow::Result<()> {
        set(&mut settings.game, &self.game);
        set(&mut settings.valve220, &self.valve220);
        set(&mut settings.detail, &self.detail);
        set(&mut settings.hints, &self.hints);
        set(&mut settings.ladder, &self.ladder);
        set(&mut settings.patches, &self.patches);
        set(&mut settings.terrain_key, &self.terrain_key);
        set(&mut settings.skybox, &self.skybox);
        set(&mut settings.append, &self.append);
        set(&mut settings.smooth, &self.smooth);
        for (setting, lists) in
            [(&mut settings.contents, &self.contents), (&mut settings.surface_flags, &self.surface_flags)]
        {
            set(setting, &(!lists.is_empty()).then(|| lists.join(",")));
        }
        settings.keys.extend_from_slice(&self.key);
        settings.world_keys.extend_from_slice(&self.world_key);
        // In a settings file the switch may be left over from another game, so only the flag is an error.
        if self.patches == Some(true) && settings.game != Game::Quake3 {
            return Err(usage_error("--patches needs --game quake3"));
        }
        Ok(())
    }

    /// Only a flag can say "no" on purpose: in a settings file that is the default.
    pub(super) fn warn_of_overruled(&self, settings: &Settings, reporter: &dyn Reporter) {
        if self.detail == Some(false) && (settings.hints || settings.decimate > 0.0 || !settings.layers.is_empty()) {
            reporter.warn(&"ignoring --detail=no: hints, decimation and layers need detail");
        }
        if self.skybox == Some(false) && settings.level.is_some() {
            reporter.warn(&"ignoring --skybox=no: a level needs its sky box");
        }
    }

    pub(super) fn overridden_keys(&self) -> Vec<(&'static str, bool)> {
        vec![
            ("Game", self.game.is_some()),
            ("Valve220", self.valve220.is_some()),
            ("UseDetail", self.detail.is_some()),
            ("AddHints", self.hints.is_some()),
            ("UseLadder", self.ladder.is_some()),
            ("UsePatches", self.patches.is_some()),
            ("AddTerrainKey", self.terrain_key.is_some()),
            ("Skybox", self.skybox.is_some()),
            ("Append", self.append.is_some()),
            ("Smooth", self.smooth.is_some()),
        ]
    }
}
