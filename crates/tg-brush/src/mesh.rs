//! Step 3: the triangles or patches of a surface.

mod decimate;
mod patch;
mod triangle;

use tg_core::report::Reporter;

use crate::Error;
use crate::geometry::{Bounds, Point, dot, minus, normal};
use crate::heights::HeightField;
use crate::settings::game::Profile;
use crate::settings::{Settings, TextureNames};
pub(crate) use patch::{ControlGrid, Patch};
use triangle::regular;
pub(crate) use triangle::{Triangle, edges};

/// A surface that is ready to be written as a map or as a picture.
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
    pub(crate) profile: &'static Profile,
    pub(crate) textures: TextureNames,
    pub(crate) heights: HeightField,
    pub(crate) triangles: Vec<Triangle>,
}

impl Terrain {
    /// Checks `settings` and makes their surface. Settings that have no effect earn a warning.
    pub fn new(settings: &Settings, reporter: &dyn Reporter) -> Result<Self, Error> {
        let profile = settings.game.profile()?;
        let mut settings = settings.in_effect(profile, reporter)?;
        let textures = settings.textures.entry(settings.game).or_default().names(profile)?;
        let heights = HeightField::new(&settings)?;
        let triangles =
            if settings.decimate > 0.0 { decimate::triangles(&heights, &settings)? } else { regular(heights.cells()) };
        Ok(Self { settings, profile, textures, heights, triangles })
    }

    pub(crate) fn corners(&self, triangle: Triangle) -> [Point; 3] {
        triangle.map(|vertex| self.heights.point(vertex))
    }

    pub(crate) fn is_steep(&self, corners: [Point; 3]) -> bool {
        // A slope of exactly the angle must not count as steep through rounding.
        const SLACK_DEGREES: f64 = 1e-9;
        let [h, v, facing] = normal(corners);
        let limit = self.settings.steep_angle;
        limit > 0.0 && libm::atan2((h * h + v * v).sqrt(), facing).to_degrees() > limit + SLACK_DEGREES
    }

    /// A tight upper bound on the height of the triangles within the H and V of `area`.
    pub(crate) fn max_height_within(&self, mut area: Bounds) -> i32 {
        (area.min[2], area.max[2]) = (i32::MIN, i32::MAX);
        let highest = |&triangle: &Triangle| {
            let corners = self.corners(triangle);
            let bounds = Bounds::around(corners).filter(|bounds| bounds.meets(area))?;
            let slope = normal(corners);
            let uphill = |axis: usize| if slope[axis] < 0.0 { area.max[axis] } else { area.min[axis] };
            let offset = minus([uphill(0), uphill(1), 0], corners[0]).map(f64::from);
            Some(bounds.max[2].min((-dot(slope, offset) / slope[2]).ceil() as i32))
        };
        self.triangles.iter().filter_map(highest).max().unwrap_or(0)
    }
}
