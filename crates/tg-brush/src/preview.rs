//! Shaded pictures of a surface or of a whole map, drawn in software.

mod camera;
mod facets;
mod framebuffer;

use std::path::Path;

use tg_core::{FileError, files};

use crate::geometry::Vector;
use crate::map::{MapDraft, room};
use crate::mesh::Terrain;
use crate::settings::Plane;
pub use camera::View;
use camera::{Camera, SIZE};
use facets::{Facet, mix};
use framebuffer::{Colour, Framebuffer};

const BACKGROUND: Colour = [240, 243, 247];

/// The share of ambient light.
const AMBIENT: f64 = 0.3;

impl Terrain {
    /// Writes a PNG picture of the surface, as seen from the side that it faces.
    pub fn write_preview(&self, path: &Path) -> Result<(), FileError> {
        self.write_preview_from(path, View::of(self.surface.plane))
    }

    /// Writes a PNG picture of the surface, as seen from `view`.
    pub fn write_preview_from(&self, path: &Path, view: View) -> Result<(), FileError> {
        draw(path, &facets::of_surface(self), &[], view, self.surface.plane.facing().map(f64::from))
    }
}

impl MapDraft<'_> {
    /// Writes a PNG picture of the whole map, with a player for scale. The sky is left out, and so are the walls and
    /// ceilings that would be seen from behind. Without a `view`, it is seen from where the new surface shows.
    pub fn write_preview(&self, path: &Path, view: Option<View>) -> Result<(), FileError> {
        let (map, profile) = (self.document()?, self.terrain.profile);
        let (solids, start) = room::contents(&map, profile);
        let has_ground = solids.iter().any(|solid| solid.plane() == Some(Plane::Ground));
        let view = view.unwrap_or(match self.terrain.surface.plane {
            Plane::Ceiling if has_ground => View::UNDER_A_CEILING,
            plane => View::of(plane),
        });
        let player = start.map(|origin| facets::of_player(profile.player.moved(origin))).unwrap_or_default();
        // Light from between the viewer and the sky reaches both the ground and the far walls.
        let [x, y, z] = view.direction();
        draw(
            path,
            &facets::of_solids(self.terrain, &solids, start, view),
            &player,
            view,
            [2.5 * x, 2.5 * y, 2.5 * z + 1.0],
        )
    }
}

/// Nothing of the `scenery` hides the `player`. The light comes from near `towards_light`.
fn draw(path: &Path, scenery: &[Facet], player: &[Facet], view: View, towards_light: Vector) -> Result<(), FileError> {
    const IN_FRONT: f64 = 1e9;
    let camera = Camera::framing(view, towards_light, scenery.iter().chain(player).flat_map(|facet| facet.corners));
    let mut framebuffer = Framebuffer::new(SIZE, BACKGROUND);
    for (facets, nearer) in [(scenery, 0.0), (player, IN_FRONT)] {
        for Facet { corners, colours } in facets {
            let light = AMBIENT + (1.0 - AMBIENT) * camera.light_on(*corners);
            let projected = corners.map(|corner| camera.project(corner)).map(|[x, y, depth]| [x, y, depth + nearer]);
            framebuffer.fill(projected, colours.map(|colour| mix([0; 3], colour, light)));
        }
    }
    files::write(path, &framebuffer.to_png().map_err(|error| FileError::write(path, error.into()))?)
}
