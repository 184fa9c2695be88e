//! What Quake 3 needs to blend the layers of a ground: keys, an index map, shaders and a line in the shader list.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use image::ExtendedColorType;
use image::codecs::tga::TgaEncoder;
use tg_core::{FileError, text};

use super::document::Document;
use super::key_list::KeyList;
use crate::mesh::Terrain;
use crate::settings::is_terrain_shader;

/// Keeps the longest shader's name within the game's 63 characters.
const MAX_STEM: usize = 24;

/// The byte of a TGA header, and its bit, that says that the top row comes first.
const TGA_TOP_FIRST: (usize, u8) = (17, 0x20);

pub(super) struct Blend<'a> {
    terrain: &'a Terrain,
    game_dir: PathBuf,
    /// Of the shader file, the index map and the shaders' folder.
    name: String,
    /// The first line of the shader file, which tells whose it is.
    heading: String,
}

impl<'a> Blend<'a> {
    /// `None` if the ground has no layers.
    pub(super) fn of(terrain: &'a Terrain, map: &Path, existing: &Document) -> Option<Self> {
        if terrain.layers.is_empty() {
            return None;
        }
        let stem = map.file_stem().unwrap_or_default().to_string_lossy();
        let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { '_' };
        let first = format!("{}_terrain", String::from_iter(stem.chars().map(safe).take(MAX_STEM)));
        let is_free = |name: &String| {
            let mut keys = existing.entities.iter().flat_map(|entity| &entity.keys);
            !keys.any(|key| key.name.ends_with("shader") && key.value == shader_stem(name))
        };
        let name =
            std::iter::once(first.clone()).chain((2_u32..).map(|number| format!("{first}{number}"))).find(is_free)?;
        let game_dir = terrain.settings.game_dir.clone().unwrap_or_else(|| game_dir(map));
        Some(Self { terrain, game_dir, name, heading: format!("// Written by gensurf for {}.", stem.escape_default()) })
    }

    /// In the spelling that both q3map and q3map2 read.
    pub(super) fn keys(&self) -> KeyList {
        let mut keys = KeyList::default();
        keys.set("terrain", 1);
        keys.set("alphamap", self.index_map_name());
        keys.set("layers", self.terrain.textures.layers.len());
        keys.set("shader", shader_stem(&self.name));
        keys
    }

    /// The shader of the top faces, which the compiler replaces.
    pub(super) fn face_texture(&self) -> String {
        let chosen = &self.terrain.textures.chosen;
        if is_terrain_shader(chosen) { chosen.clone() } else { shader_stem(&self.name) }
    }

    /// Each file with its content. Fails rather than replace a shader file that is not this map's.
    pub(super) fn files(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, FileError> {
        let scripts = self.game_dir.join("scripts");
        let (shaders, list) = (scripts.join(format!("{}.shader", self.name)), scripts.join("shaderlist.txt"));
        if text::decode(&read_if_there(&shaders)?).lines().next().is_some_and(|line| line != self.heading) {
            return Err(FileError::invalid(
                &shaders,
                "gensurf did not write this for this map: move it, or rename the map",
            ));
        }
        let index_map = self.game_dir.join(self.index_map_name());
        let picture = self.index_map().map_err(|fault| FileError::invalid(&index_map, fault))?;
        let mut files = vec![(index_map, picture), (shaders, self.shaders().into_bytes())];

        let mut names = read_if_there(&list)?;
        if !text::decode(&names).lines().any(|line| line.split_whitespace().next() == Some(&self.name)) {
            let line_end = if names.contains(&b'\r') { "\r\n" } else { "\n" };
            let gap = if names.is_empty() || names.ends_with(b"\n") { "" } else { line_end };
            names.extend([gap, &self.name, line_end].concat().bytes());
            files.push((list, names));
        }
        Ok(files)
    }

    fn index_map_name(&self) -> String {
        format!("maps/{}.tga", self.name)
    }

    /// Compilers take the layer as red × layers / 256, so each gets the middle of its band.
    fn index_map(&self) -> image::ImageResult<Vec<u8>> {
        let Terrain { surface, layers, textures, .. } = self.terrain;
        let (columns, mut rows) = (&surface.heights.columns, surface.heights.rows.clone());
        // Pixels are counted from the greatest Y, and stored from the least.
        rows.iter_mut().for_each(|y| *y = -*y);
        rows.reverse();
        let (across, down) = (nearest_lines(columns), nearest_lines(&rows));
        let grey = |i: usize, from_top: usize| {
            let layer = usize::from(layers[i * rows.len() + rows.len() - 1 - from_top]);
            [((256 * layer + 128) / textures.layers.len()) as u8; 3]
        };
        let pixels: Vec<u8> = down.iter().rev().flat_map(|&j| across.iter().flat_map(move |&i| grey(i, j))).collect();
        let mut bytes = Vec::new();
        let (width, height) = (across.len() as u32, down.len() as u32);
        TgaEncoder::new(&mut bytes).disable_rle().encode(&pixels, width, height, ExtendedColorType::Rgb8)?;
        // The encoder always sets this bit, and older compilers pass over it.
        bytes[TGA_TOP_FIRST.0] &= !TGA_TOP_FIRST.1;
        Ok(bytes)
    }

    /// One for the faces in the map, one for each layer and one for each pair of layers.
    fn shaders(&self) -> String {
        let Terrain { settings, textures, .. } = self.terrain;
        let (stem, size, scale) = (shader_stem(&self.name), settings.texture_pixels(), settings.scale_in_effect());
        let (wide, tall) = (size[0] * scale[0], -size[1] * scale[1]);
        let [right, down] = [0, 1].map(|axis| settings.texture_offset[axis] / size[axis]);
        let mut placement = format!("\tq3map_tcGen ivector ( {wide} 0 0 ) ( 0 {tall} 0 )\n");
        if [right, down] != [0.0; 2] {
            placement += &format!("\tq3map_tcMod translate {right} {down}\n");
        }
        let image = |layer: usize| format!("textures/{}.tga", textures.layers[layer]);
        let stage = |lines: &[&str]| format!("\t{{\n\t\t{}\n\t\trgbGen identity\n\t}}\n", lines.join("\n\t\t"));
        let opening =
            |suffix: &str, layer| format!("\ntextures/{stem}{suffix}\n{{\n\tqer_editorimage {}\n", image(layer));

        let mut text = format!("{}\n{}\tq3map_terrain\n}}\n", self.heading, opening("", 0));
        for (lower, upper) in (0..textures.layers.len()).flat_map(|upper| (0..=upper).map(move |lower| (lower, upper)))
        {
            text += &opening(&if lower == upper { format!("_{lower}") } else { format!("_{lower}to{upper}") }, lower);
            text += &format!("\tq3map_lightmapAxis z\n{placement}{}", stage(&[&format!("map {}", image(lower))]));
            if lower != upper {
                let mixing = "blendFunc GL_SRC_ALPHA GL_ONE_MINUS_SRC_ALPHA";
                text += &stage(&[&format!("map {}", image(upper)), mixing, "alphaGen vertex"]);
            }
            text += &stage(&["map $lightmap", "blendFunc GL_DST_COLOR GL_ZERO"]);
            text += "}\n";
        }
        text
    }
}

fn shader_stem(name: &str) -> String {
    format!("{name}/layer")
}

/// The folder above `maps` if the map lies in that, or else the map's own.
fn game_dir(map: &Path) -> PathBuf {
    let folder = map.parent().unwrap_or(map);
    let is_maps = |path: &Path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("maps"));
    match folder.parent() {
        Some(parent) if is_maps(folder) => parent.to_owned(),
        _ if Path::new(".").join(folder).canonicalize().is_ok_and(|real| is_maps(&real)) => folder.join(".."),
        _ => folder.to_owned(),
    }
}

/// The grid line for each pixel along one side of the index map.
///
/// One pixel for each line is enough if the compiler would find each line in its own. Unequal cells may need more.
fn nearest_lines(lines: &[i32]) -> Vec<usize> {
    let (last, length) = (lines.len() - 1, f64::from(lines[lines.len() - 1] - lines[0]));
    let share = |line: i32| f64::from(line - lines[0]) / length;
    let is_in_own_pixel =
        |index: usize| (1e-4..1.0 - 1e-4).contains(&(share(lines[index]) * lines.len() as f64 - index as f64));
    if (1..last).all(is_in_own_pixel) {
        return (0..=last).collect();
    }
    let pixels = 3 * lines.len();
    let nearest = |pixel: usize| {
        let middle = (pixel as f64 + 0.5) / pixels as f64;
        lines.windows(2).take_while(|pair| share(pair[0]).midpoint(share(pair[1])) < middle).count()
    };
    (0..pixels).map(nearest).collect()
}

fn read_if_there(path: &Path) -> Result<Vec<u8>, FileError> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        read => read.map_err(|error| FileError::read(path, error)),
    }
}
