//! The flags for textures and blending.

use std::path::PathBuf;

use clap::Args;
use tg_brush::{BlendLayer, Settings};
use tg_cli::lenient::number;

use crate::values::{divisions, numbers, set, whole};

#[derive(Args)]
#[command(next_help_heading = "Textures")]
pub(super) struct TextureFlags {
    /// The texture of the surface
    #[arg(long, value_name = "NAME")]
    texture: Option<String>,
    /// The texture of the sides and the back
    #[arg(long, value_name = "NAME")]
    other_texture: Option<String>,
    /// The texture of steep slopes, and of a level's walls and ceiling
    #[arg(long, value_name = "NAME")]
    steep_texture: Option<String>,
    /// Slopes above this are steep; 0 means none [default: 60]
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_hyphen_values = true)]
    steep_angle: Option<f64>,
    /// The texture of the sky box
    #[arg(long, value_name = "NAME")]
    sky_texture: Option<String>,
    /// The shift of the textures [default: 0,0]
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>, allow_hyphen_values = true)]
    texture_offset: Option<[f64; 2]>,
    /// The scale of the textures [default: 1,1]
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>, allow_hyphen_values = true)]
    texture_scale: Option<[f64; 2]>,
    /// The value on the surface's faces: ArghRad's smoothing group
    #[arg(long, value_name = "N", value_parser = whole)]
    surface_value: Option<u32>,
    /// The texture files of a Quake or Half-Life map, with ; between them
    #[arg(long, value_name = "FILES")]
    wad: Option<String>,
    /// Blend this texture into a Quake 3 ground; later layers cover earlier ones; repeatable
    #[arg(long, value_name = "NAME[,height=MIN..MAX][,slope=MIN..MAX]")]
    layer: Vec<BlendLayer>,
    /// A picture that chooses the layers, by palette index or from dark to light
    #[arg(long, value_name = "FILE")]
    layer_map: Option<PathBuf>,
    /// Where the shaders and the index map go [default: the folder above maps, or else the map's]
    #[arg(long, value_name = "DIR")]
    game_dir: Option<PathBuf>,
    /// The size of the textures in pixels, for layers and brush primitives [default: 256x256]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = divisions)]
    texture_size: Option<[usize; 2]>,
}

impl TextureFlags {
    pub(super) fn apply(&self, settings: &mut Settings) {
        let textures = settings.textures.entry(settings.game).or_default();
        set(&mut textures.surface, &self.texture);
        set(&mut textures.other, &self.other_texture);
        set(&mut textures.steep, &self.steep_texture);
        set(&mut textures.sky, &self.sky_texture);
        set(&mut settings.steep_angle, &self.steep_angle);
        set(&mut settings.texture_offset, &self.texture_offset);
        set(&mut settings.texture_scale, &self.texture_scale);
        set(&mut settings.surface_value, &self.surface_value);
        set(&mut settings.wad, &self.wad);
        set(&mut settings.layers, &(!self.layer.is_empty()).then(|| self.layer.clone()));
        set(&mut settings.layer_map, &self.layer_map);
        set(&mut settings.game_dir, &self.game_dir);
        set(&mut settings.texture_size, &self.texture_size);
    }

    pub(super) fn overridden_keys(&self) -> Vec<(&'static str, bool)> {
        vec![
            ("SlantAngle", self.steep_angle.is_some()),
            ("TextureOffset", self.texture_offset.is_some()),
            ("TextureScale", self.texture_scale.is_some()),
            ("ArghRad2", self.surface_value.is_some()),
            ("Wad", self.wad.is_some()),
            ("TextureSize", self.texture_size.is_some()),
        ]
    }
}
