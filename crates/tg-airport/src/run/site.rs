//! From airports to their models, object lists and areas.
//!
//! A *site* is one airport, or several whose bases overlap. These share one surface and one mesh, so they meet each
//! other and the terrain without a crack.

use tg_core::FileError;
use tg_core::geodesy::LonLat;
use tg_core::polygon::ShapeError;
use tg_mesh::MeshError;

use crate::apt_dat::Extent;
use crate::apt_dat::airport::Airport;
use crate::elevation::{Dem, DrapedMesh, Surface};
use crate::geometry::{BorderCrossings, Projection, Xy, from_grid};
use crate::layout::lights::{Group, Lights};
use crate::layout::patches::{self, Patch, Strip};
use crate::layout::stripes::{self, Stripe};
use crate::layout::{Footprint, Lines, PlanMesh};
use crate::model::areas::{clearing, hole};
use crate::model::{Product, Scene, objects, paint};
use crate::settings::Settings;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SiteError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Mesh(#[from] MeshError),
    #[error(transparent)]
    Shape(#[from] ShapeError),
}

/// The products of a site's airports, which come largest first. The ground under a smaller one goes into its model.
pub(crate) fn build(
    members: &[(Airport, Extent)],
    dem: &mut Dem,
    settings: &Settings,
) -> Result<Vec<Product>, SiteError> {
    let projection = &Projection::new(members.first().map_or_else(LonLat::default, |(_, extent)| extent.centre));
    let airports: Vec<_> = members.iter().map(|(airport, _)| airport).collect();

    // Each `join` lets a core that has run out of airports take a part of this one.
    let (footprints, (patches, (lights, stripes))) = rayon::join(
        || airports.iter().map(|airport| Footprint::new(airport, projection, settings.margin)).collect::<Vec<_>>(),
        || (patches(&airports, projection), lights_and_stripes(&airports, projection)),
    );
    let mut crossings = BorderCrossings::new(projection);
    let on_grid =
        |footprint: &Footprint| footprint.base_rings().iter().map(|ring| crossings.insert_into(ring)).collect();
    let bases: Vec<_> = footprints.iter().map(on_grid).collect();
    let (plan, (pieces, clearings)) = rayon::join(
        || PlanMesh::new(&bases, &patches),
        || (stripes::pieces(&stripes), footprints.iter().map(Footprint::clearing).collect::<Vec<_>>()),
    );
    let plan = &plan?;

    let surface = fit(&airports, plan, &lights, projection, dem, settings.max_slope)?;
    let draped = &DrapedMesh::new(projection, plan, &surface, &crossings);
    let scene = Scene { draped, patches: &patches, paint: &paint::decals(pieces, draped) };
    let product = |(index, (airport, extent)): (usize, &(Airport, Extent))| {
        let rings = &plan.perimeters[index];
        let perimeter = rings.iter().flatten().map(|&vertex| draped.places[vertex as usize]);
        Ok(Product {
            elevation: dem.coverage(perimeter.chain(rings.is_empty().then_some(extent.centre)))?,
            home: extent.home,
            model: scene.model(index, extent.home, &lights[index]),
            objects: objects::lines(airport, draped, dem)?,
            areas: [hole(rings, draped)?, clearing(&clearings[index], projection)?].concat(),
        })
    };
    members.iter().enumerate().map(product).collect()
}

/// The patches of all the airports. Where they overlap, the earlier is seen.
fn patches(airports: &[&Airport], projection: &Projection) -> Vec<Patch> {
    let mut patches: Vec<_> = airports.iter().flat_map(|airport| patches::patches(airport, projection)).collect();
    patches.sort_by_key(|patch| patch.rank);
    patches
}

/// The lights of each airport, and the paint of all.
fn lights_and_stripes(airports: &[&Airport], projection: &Projection) -> (Vec<Vec<Group>>, Vec<Stripe>) {
    let lines: Vec<_> = airports.iter().map(|airport| Lines::of(airport, projection)).collect();
    let lights = airports.iter().zip(&lines).map(|(airport, lines)| Lights::of(airport, &lines.lights, projection));
    (lights.collect(), lines.iter().flat_map(|lines| &lines.paint).flat_map(stripes::stripes).collect())
}

fn fit(
    airports: &[&Airport],
    plan: &PlanMesh,
    lights: &[Vec<Group>],
    projection: &Projection,
    dem: &mut Dem,
    max_slope: f64,
) -> Result<Surface, FileError> {
    // A seaplane base has only its centre.
    let vertices: Vec<_> = plan.mesh.points.iter().copied().map(from_grid).chain([Xy::zero()]).collect();
    let lights = lights.iter().flatten().flat_map(|group| &group.lights).map(|light| light.at);
    let mut surface = Surface::fit(&vertices, lights, projection, dem, max_slope)?;

    let runways = airports
        .iter()
        .flat_map(|airport| &airport.runways)
        .map(|runway| Strip::new(runway, projection).grown(0.0, 0.0));
    let helipads =
        airports.iter().flat_map(|airport| &airport.helipads).map(|helipad| projection.corners(helipad.rectangle));
    let both_ways = helipads.flat_map(|[a, b, c, d]| [[a, b, c, d], [b, c, d, a]]);
    surface.limit_grades(runways.chain(both_ways), plan, max_slope);
    Ok(surface)
}
