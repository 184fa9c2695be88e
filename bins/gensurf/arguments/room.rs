//! The flags for whole levels, and for the sky, the start and the light.

use clap::Args;
use tg_brush::{Level, Plane, Settings};
use tg_cli::lenient::number;

use crate::values::{numbers, place, set, whole};

#[derive(Args)]
#[command(next_help_heading = "Level")]
pub(super) struct RoomFlags {
    /// canyon or cave: seal the ground with walls and the sky or a ceiling; sets --skybox and --detail
    #[arg(long, value_name = "LEVEL")]
    level: Option<Level>,
    /// How far the cliffs rise above the highest ground, or the ceiling stays above it
    #[arg(long, value_name = "N", value_parser = whole)]
    wall_height: Option<u32>,
    /// How far the walls and the ceiling jut out
    #[arg(long, value_name = "N", value_parser = whole)]
    wall_depth: Option<u32>,
    /// Z of the underside of the sky [default: 512 above everything]
    #[arg(long, value_name = "Z", value_parser = number, allow_hyphen_values = true)]
    sky_height: Option<f64>,
    /// The strength of the sky's light [default: 100]
    #[arg(long, value_name = "PERCENT", value_parser = whole)]
    daylight: Option<u32>,
    /// The place of the player start; without Z it stands on the floor
    #[arg(long, value_name = "X,Y[,Z]", value_parser = place, allow_hyphen_values = true)]
    start: Option<([f64; 2], Option<f64>)>,
    /// The way that the player faces, anticlockwise from +X
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_hyphen_values = true)]
    start_angle: Option<f64>,
    /// The place of the light
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    light: Option<[f64; 3]>,
    /// The strength of the light
    #[arg(long, value_name = "N", value_parser = whole)]
    light_value: Option<u32>,
}

impl RoomFlags {
    pub(super) fn apply(&self, settings: &mut Settings) {
        set(&mut settings.level, &self.level);
        // Structural walls would cut one open space into hundreds of vis clusters.
        settings.detail |= self.level.is_some() && settings.plane == Plane::Ground;
        set(&mut settings.wall_height, &self.wall_height);
        set(&mut settings.wall_depth, &self.wall_depth);
        set(&mut settings.sky_height, &self.sky_height);
        set(&mut settings.daylight, &self.daylight);
        if let Some((place, height)) = self.start {
            (settings.start, settings.start_height) = (Some(place), height);
        }
        set(&mut settings.start_angle, &self.start_angle);
        set(&mut settings.light, &self.light);
        set(&mut settings.light_value, &self.light_value);
    }

    pub(super) fn overridden_keys(&self) -> Vec<(&'static str, bool)> {
        vec![
            ("Level", self.level.is_some()),
            ("WallHeight", self.wall_height.is_some()),
            ("WallDepth", self.wall_depth.is_some()),
            ("SkyHeight", self.sky_height.is_some()),
            ("Daylight", self.daylight.is_some()),
            ("Start", self.start.is_some()),
            ("StartHeight", self.start.is_some()),
            ("StartAngle", self.start_angle.is_some()),
            ("Light", self.light.is_some()),
            ("LightValue", self.light_value.is_some()),
        ]
    }
}
