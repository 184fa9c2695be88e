//! Step 3: the triangles or patches of a surface.

mod decimate;
mod level;
mod patch;
mod surface;
mod triangle;

use std::path::Path;

use tg_core::report::Reporter;

use crate::Error;
use crate::geometry::{Bounds, Point, normal};
use crate::heights::{HeightField, export, layers};
use crate::settings::face_flags::Flags;
use crate::settings::game::GameProfile;
use crate::settings::{CheckedSettings, Settings, TextureNames};
pub(crate) use patch::{BezierPatch, ControlGrid};
pub(crate) use surface::SurfaceMesh;
use triangle::regular;
pub(crate) use triangle::{Triangle, edges};

/// A surface, or a whole level, that is ready to be written as a map or as a picture.
///
/// ```
/// use tg_brush::{Error, Settings, Terrain};
/// # struct Log;
/// # impl tg_core::report::Reporter for Log {
/// #     fn warn(&self, message: &dyn std::fmt::Display) { eprintln!("warning: {message}") }
/// #     fn fail(&self, error: &dyn std::fmt::Display) { eprintln!("error: {error}") }
/// # }
///
/// let mut settings = Settings::default();
/// let folder = tempfile::tempdir()?;
/// Terrain::new(&settings, &Log)?.write_preview(&folder.path().join("hills.png"))?;
///
/// settings.divisions = [0, 8];
/// assert!(matches!(Terrain::new(&settings, &Log), Err(Error::Settings(_))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Terrain {
    pub(crate) settings: Settings,
    pub(crate) profile: &'static GameProfile,
    pub(crate) textures: TextureNames,
    pub(crate) contents: Flags,
    pub(crate) surface_flags: Flags,
    pub(crate) surface: SurfaceMesh,
    /// Those of the surface, if it is made of patches.
    pub(crate) controls: Option<ControlGrid>,
    /// The layer at each vertex of the surface, if it is blended.
    pub(crate) layers: Vec<u8>,
    /// The walls and the ceiling of a level.
    pub(crate) enclosure: Vec<SurfaceMesh>,
}

impl Terrain {
    /// Checks `settings` and makes their surface. Settings that have no effect earn a warning.
    pub fn new(settings: &Settings, reporter: &dyn Reporter) -> Result<Self, Error> {
        let CheckedSettings { settings, profile, textures, contents, surface_flags } = settings.checked(reporter)?;
        let heights = HeightField::new(&settings, reporter)?;
        let layers = layers::choose(&heights, &settings, reporter)?;
        let controls = settings.patches.then(|| ControlGrid::through(&heights));
        let triangles =
            if settings.decimate > 0.0 { decimate::triangles(&heights, &settings)? } else { regular(heights.cells()) };
        let bounds = controls.as_ref().map_or(&heights, |controls| &controls.0).bounds();
        let surface = SurfaceMesh { plane: settings.plane, heights, triangles, bounds };
        let enclosure = level::enclosure(&surface, &settings, profile)?;
        let terrain =
            Self { settings, profile, textures, contents, surface_flags, surface, controls, layers, enclosure };
        terrain.warn_of_unused_steep_texture(reporter);
        Ok(terrain)
    }

    fn warn_of_unused_steep_texture(&self, reporter: &dyn Reporter) {
        let Self { settings, surface, textures, .. } = self;
        let is_for_slopes = !settings.patches && self.layers.is_empty() && self.enclosure.is_empty();
        if is_for_slopes
            && textures.steep != textures.surface
            && !surface.triangles.iter().any(|&triangle| self.is_steep(surface.corners(triangle)))
        {
            reporter.warn(&format_args!(
                "ignoring --steep-texture: nothing is steep at --steep-angle {}",
                settings.steep_angle
            ));
        }
    }

    /// The layer at a vertex of a blended ground.
    pub(crate) fn layer_at(&self, [x, y, z]: Point) -> Option<u8> {
        let HeightField { columns, rows, heights } = &self.surface.heights;
        let index = columns.binary_search(&x).ok()? * rows.len() + rows.binary_search(&y).ok()?;
        self.layers.get(index).copied().filter(|_| heights[index] == z)
    }

    /// Saves the surface with a pixel for each vertex, in the format that the name gives: `.png`, `.tif`, `.pgm`,
    /// `.r16` or `.raw` with 16 bits, or `.tga` with 8. Returns the heights of black and white.
    pub fn write_height_map(&self, path: &Path) -> Result<[i32; 2], Error> {
        export::write(&self.surface.heights, self.settings.plane, path)
    }

    pub(crate) fn surfaces(&self) -> impl Iterator<Item = &SurfaceMesh> {
        std::iter::once(&self.surface).chain(&self.enclosure)
    }

    /// The box around all brushes and patches, in the world.
    pub(crate) fn bounds(&self) -> Bounds {
        self.enclosure.iter().map(SurfaceMesh::world_bounds).fold(self.surface.world_bounds(), Bounds::union)
    }

    pub(crate) fn is_steep(&self, corners: [Point; 3]) -> bool {
        // A slope of exactly the angle must not count as steep through rounding.
        const SLACK_DEGREES: f64 = 1e-9;
        let [h, v, facing] = normal(corners);
        let limit = self.settings.steep_angle;
        limit > 0.0 && libm::atan2((h * h + v * v).sqrt(), facing).to_degrees() > limit + SLACK_DEGREES
    }
}
