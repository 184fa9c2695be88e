//! From airports to their models, object lists and areas.
//!
//! A *site* is one airport, or several whose bases overlap. These share one surface and one mesh, so they meet each
//! other and the terrain without a crack.

use tg_core::FileError;
use tg_core::bucket::Bucket;
use tg_core::geodesy::LonLat;
use tg_core::polygon::ShapeError;
use tg_mesh::MeshError;
use tg_mesh::btg::Model;

use crate::airport::Airport;
use crate::areas::{Parts, clearing, hole};
use crate::curve::Lines;
use crate::extent::Extent;
use crate::footprint::Footprint;
use crate::ground::Ground;
use crate::layout::{self, Patch, Strip};
use crate::lights::{Group, Lights};
use crate::model::Scene;
use crate::paint::Stripe;
use crate::plane::{Plane, Xy, from_grid};
use crate::relief::Relief;
use crate::stakes::Stakes;
use crate::surface::Surface;
use crate::terrain::{Coverage, Terrain};
use crate::{objects, paint};

#[derive(Debug, thiserror::Error)]
pub(crate) enum SiteError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Mesh(#[from] MeshError),
    #[error(transparent)]
    Shape(#[from] ShapeError),
}

/// All that is written for one airport.
pub(crate) struct Product {
    pub(crate) home: Bucket,
    pub(crate) model: Model,
    /// The lines that follow the model's in the object list.
    pub(crate) objects: Vec<String>,
    /// The parts of its hole, then of its clearing.
    pub(crate) areas: Parts,
    pub(crate) elevation: Coverage,
}

/// The products of a site's airports, which come largest first. The ground under a smaller one goes into its model.
pub(crate) fn build(
    members: &[(Airport, Extent)],
    terrain: &mut Terrain,
    max_slope: f64,
) -> Result<Vec<Product>, SiteError> {
    let plane = &Plane::new(members.first().map_or_else(LonLat::default, |(_, extent)| extent.centre));
    let airports: Vec<_> = members.iter().map(|(airport, _)| airport).collect();

    // Each `join` lets a core that has run out of airports take a part of this one.
    let (footprints, (patches, (lights, stripes))) = rayon::join(
        || airports.iter().map(|airport| Footprint::new(airport, plane)).collect::<Vec<_>>(),
        || (patches(&airports, plane), lights_and_stripes(&airports, plane)),
    );
    let mut stakes = Stakes::new(plane);
    let staked = |footprint: &Footprint| footprint.base_rings().iter().map(|ring| stakes.set(ring)).collect();
    let bases: Vec<_> = footprints.iter().map(staked).collect();
    let (ground, (pieces, clearings)) = rayon::join(
        || Ground::new(&bases, &patches),
        || (paint::pieces(&stripes), footprints.iter().map(Footprint::clearing).collect::<Vec<_>>()),
    );
    let ground = &ground?;

    let surface = fit(&airports, ground, &lights, plane, terrain, max_slope)?;
    let relief = &Relief::new(plane, ground, &surface, &stakes);
    let scene = Scene { relief, patches: &patches, paint: &paint::dabs(pieces, relief) };
    let product = |(index, (airport, extent)): (usize, &(Airport, Extent))| {
        let rims = &ground.rims[index];
        let rim = rims.iter().flatten().map(|&vertex| relief.places[vertex as usize]);
        Ok(Product {
            elevation: terrain.coverage(rim.chain(rims.is_empty().then_some(extent.centre)))?,
            home: extent.home,
            model: scene.model(index, extent.home, &lights[index]),
            objects: objects::lines(airport, relief, terrain)?,
            areas: [hole(rims, relief)?, clearing(&clearings[index], plane)?].concat(),
        })
    };
    members.iter().enumerate().map(product).collect()
}

/// In the order in which they win.
fn patches(airports: &[&Airport], plane: &Plane) -> Vec<Patch> {
    let mut patches: Vec<_> = airports.iter().flat_map(|airport| layout::patches(airport, plane)).collect();
    patches.sort_by_key(|patch| patch.rank);
    patches
}

/// The lights of each airport, and the paint of all.
fn lights_and_stripes(airports: &[&Airport], plane: &Plane) -> (Vec<Vec<Group>>, Vec<Stripe>) {
    let lines: Vec<_> = airports.iter().map(|airport| Lines::of(airport, plane)).collect();
    let lights = airports.iter().zip(&lines).map(|(airport, lines)| Lights::of(airport, &lines.lights, plane));
    (lights.collect(), lines.iter().flat_map(|lines| &lines.paint).flat_map(paint::stripes).collect())
}

fn fit(
    airports: &[&Airport],
    ground: &Ground,
    lights: &[Vec<Group>],
    plane: &Plane,
    terrain: &mut Terrain,
    max_slope: f64,
) -> Result<Surface, FileError> {
    // A seaplane base has only its centre.
    let vertices: Vec<_> = ground.mesh.points.iter().copied().map(from_grid).chain([Xy::zero()]).collect();
    let lights = lights.iter().flatten().flat_map(|group| &group.lights).map(|light| light.at);
    let mut surface = Surface::fit(&vertices, lights, plane, terrain, max_slope)?;

    let runways =
        airports.iter().flat_map(|airport| &airport.runways).map(|runway| Strip::new(runway, plane).grown(0.0, 0.0));
    let helipads =
        airports.iter().flat_map(|airport| &airport.helipads).map(|helipad| plane.corners(helipad.rectangle));
    let both_ways = helipads.flat_map(|[a, b, c, d]| [[a, b, c, d], [b, c, d, a]]);
    surface.limit_grades(runways.chain(both_ways), ground, max_slope);
    Ok(surface)
}
