//! Telling the kinds of input apart, and reading each as shapes with a material.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tg_core::geodesy::{Position, wrap_lon};
use tg_core::polygon::{self, Polygon};
use tg_core::{FileError, gzip, text};
use tg_mesh::btg::Model;

use super::error::InputError;
use super::item::{Item, Shape};
use super::old_text;

/// The other files of a work folder or a scenery.
const SKIPPED_ENDINGS: [&str; 9] = [".gz", ".arr", ".fit", ".stg", ".ind", ".idx", ".cliffs", ".rim", ".stamp"];

#[derive(PartialEq)]
enum Kind {
    Model,
    Points,
    Polygons,
}

pub(super) struct Input {
    pub(super) path: PathBuf,
    kind: Kind,
    was_named: bool,
}

impl Input {
    /// The input at `path`, which was found under `root`, unless it is hidden or of a kind that holds no shapes.
    pub(super) fn new(path: PathBuf, root: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let kind = match &name {
            _ if path.strip_prefix(root).ok()?.iter().any(|part| part.as_encoded_bytes().starts_with(b".")) => {
                return None;
            }
            name if name.ends_with(".btg") || name.ends_with(".btg.gz") => Kind::Model,
            name if name.ends_with(".pts") || name.ends_with(".pts.gz") => Kind::Points,
            name if SKIPPED_ENDINGS.iter().any(|ending| name.ends_with(ending)) => return None,
            _ => Kind::Polygons,
        };
        Some(Self { was_named: path == root, path, kind })
    }

    /// Whether it is only a guess that the file holds polygons.
    pub(super) fn may_be_foreign(&self) -> bool {
        self.kind == Kind::Polygons && !self.was_named && !polygon::is_polygon_file(&self.path)
    }

    pub(super) fn read(&self) -> Result<Vec<Item>, FileError> {
        let invalid = |fault: InputError| FileError::invalid(&self.path, fault);
        let polygons = match self.kind {
            Kind::Model => return triangles(&Model::read(&self.path)?).map_err(invalid),
            Kind::Points => return old_text::points(&text::decode(&gzip::read(&self.path)?)).map_err(invalid),
            Kind::Polygons => match text::decode(&gzip::read(&self.path)?) {
                content if content.is_empty() || content.contains('\0') => polygon::read(&self.path)?,
                content => old_text::polygons(&content).map_err(invalid)?,
            },
        };
        Ok(polygons.iter().flat_map(parts).collect())
    }
}

fn parts(polygon: &Polygon) -> impl Iterator<Item = Item> {
    polygon.parts().into_iter().map(|rings| Item {
        material: polygon.area_type.clone(),
        shape: Shape::Polygon(rings.into_iter().map(|ring| ring.points.clone()).collect()),
    })
}

fn triangles(model: &Model) -> Result<Vec<Item>, InputError> {
    let centre = Position::from_ecef(model.centre).place.lon;
    // A vertex on longitude 180 must stay on the side of its tile.
    let on_this_side = |mut position: Position| {
        position.place.lon = wrap_lon(position.place.lon, centre);
        position
    };
    let vertices = (0..).map_while(|vertex| model.position(vertex));
    let positions: Vec<Position> = vertices.map(Position::from_ecef).map(on_this_side).collect();
    let position = |vertex: u32| {
        let found = positions.get(vertex as usize).filter(|position| position.height.is_finite());
        found.copied().ok_or(InputError::BadVertex(vertex))
    };
    let mut items = Vec::new();
    for surface in &model.surfaces {
        let material: Arc<str> = surface.material.as_str().into();
        for triangle in &surface.triangles {
            let corners = triangle.iter().map(|corner| position(corner.vertex)).collect::<Result<_, _>>()?;
            items.push(Item { material: material.clone(), shape: Shape::Polygon(vec![corners]) });
        }
    }
    Ok(items)
}
