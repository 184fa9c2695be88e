//! A terrain file of any kind, read.

use rayon::prelude::*;
use tg_core::bucket::Bounds;
use tg_core::geodesy::Position;
use tg_core::grid::{FineGrid, Grid, is_void};
use tg_core::polygon::{self, Polygon};
use tg_core::report::Reporter;
use tg_core::{FileError, fit};
use tg_vpb::StoredCell;

use crate::catalogue::{Entry, Kind};
use crate::cell;
use crate::extent::bounds_of;
use crate::grid::{grid_bounds, samples};
use crate::model::Model;
use crate::objects::{self, Object};

#[derive(Debug, PartialEq)]
pub(crate) enum Content {
    /// With the fine grid beside it.
    Grid(Grid, Option<FineGrid>),
    Fit(Vec<Position>),
    Polygons(Vec<Polygon>),
    /// Their rings are open lines.
    Cliffs(Vec<Polygon>),
    Mesh(Model),
    Objects(Vec<Object>),
    Cell(StoredCell),
}

impl Content {
    pub(crate) fn read(entry: &Entry) -> Result<Self, FileError> {
        let path = &entry.path;
        let content = match entry.kind {
            Kind::Grid => {
                let grid = Grid::read(path)?;
                FineGrid::read_beside(&grid, path).map(|fine| Self::Grid(grid, fine))?
            }
            Kind::Fit => Self::Fit(fit::read(path)?),
            Kind::Polygons => Self::Polygons(polygon::read(path)?),
            Kind::Cliffs => Self::Cliffs(polygon::read(path)?),
            Kind::Mesh => return Model::read(path).map(Self::Mesh),
            Kind::ObjectList => Self::Objects(objects::read(path)?),
            Kind::Cell => Self::Cell(StoredCell::read(path)?),
        };
        match content.bounds() {
            Some(Bounds { west, south, east, north })
                if west < -360.0 || east > 360.0 || south < -91.0 || north > 91.0 =>
            {
                Err(FileError::invalid(path, "its coordinates are not on the earth"))
            }
            _ => Ok(content),
        }
    }

    /// Every point. The voids of a grid are left out.
    pub(crate) fn positions(&self) -> Box<dyn Iterator<Item = Position> + '_> {
        match self {
            Self::Grid(grid, _) => Box::new(samples(grid).filter(|sample| !is_void(sample.height as i16))),
            Self::Fit(nodes) => Box::new(nodes.iter().copied()),
            Self::Polygons(polygons) | Self::Cliffs(polygons) => {
                Box::new(polygons.iter().flat_map(|polygon| &polygon.rings).flat_map(|ring| &ring.points).copied())
            }
            Self::Mesh(model) => Box::new(model.positions.iter().copied()),
            Self::Objects(objects) => Box::new(objects.iter().filter_map(|object| object.position)),
            Self::Cell(stored) => Box::new(stored.leaves().flat_map(cell::positions)),
        }
    }

    pub(crate) fn bounds(&self) -> Option<Bounds> {
        match self {
            Self::Grid(grid, _) => Some(grid_bounds(grid)),
            Self::Cell(stored) => Some(stored.cell.bounds()),
            _ => bounds_of(self.positions().map(|position| position.place)),
        }
    }

    /// The surface of a mesh, a grid or a fit, as triangles.
    pub(crate) fn into_model(self) -> Option<Model> {
        match self {
            Self::Grid(grid, _) => Some(Model::of_grid(&grid)),
            Self::Fit(nodes) => Some(Model::of_nodes(nodes)),
            Self::Mesh(model) => Some(model),
            _ => None,
        }
    }
}

/// What `work` gives for each item, in order. It runs on all threads, and holds only a few results at a time.
///
/// An item that fails is reported and passed over.
pub(crate) fn in_order<'a, Item: Sync, Output: Send + 'a>(
    items: &'a [Item],
    reporter: &'a dyn Reporter,
    work: impl Fn(&'a Item) -> Result<Output, FileError> + Sync + 'a,
) -> impl Iterator<Item = Output> + 'a {
    let outcomes = items
        .chunks(4 * rayon::current_num_threads())
        .flat_map(move |batch| batch.par_iter().map(&work).collect::<Vec<_>>());
    outcomes.filter_map(|outcome| {
        reporter.advance(1);
        outcome.inspect_err(|error| reporter.fail(error)).ok()
    })
}
