//! From airports to their models, object lists and areas.
//!
//! A *site* is one airport, or several whose bases overlap. These share one surface and one mesh, so they meet each
//! other and the terrain without a crack.

use std::path::PathBuf;

use tg_core::FileError;
use tg_core::polygon::ShapeError;
use tg_mesh::MeshError;

use crate::apt_dat::Extent;
use crate::apt_dat::airport::Airport;
use crate::elevation::{Coverage, Dem, DrapedMesh, Earthworks, Grading, STATION_SPACING};
use crate::geometry::{BorderCrossings, Projection, Region, Xy, from_grid, subdivided};
use crate::layout::lights::{Group, Lights};
use crate::layout::patches::{self, Patch};
use crate::layout::stripes::{self, Stripe};
use crate::layout::{Footprint, Lines, PlanMesh};
use crate::model::areas::{clearing, hole};
use crate::model::{Product, Scene, banks, objects, paint};
use crate::settings::Settings;

/// No edge of a base on the smooth surface is longer, in metres, so that it follows that surface.
const LONGEST_EDGE: f64 = 200.0;
/// The same for a base that may lie on the terrain.
const LONGEST_EDGE_ON_TERRAIN: f64 = 30.0;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SiteError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Mesh(#[from] MeshError),
    #[error(transparent)]
    Shape(#[from] ShapeError),
}

/// An airport of a site.
pub(crate) struct Member<'a> {
    pub(crate) id: &'a str,
    pub(crate) airport: Airport,
    pub(crate) extent: Extent,
}

/// The products of a site's airports, which come largest first. The ground under a smaller one goes into its model.
pub(crate) fn build(members: &[Member], grids: &[PathBuf], settings: &Settings) -> Result<Vec<Product>, SiteError> {
    let Some(largest) = members.first() else { return Ok(Vec::new()) };
    let (projection, dem) = (&Projection::new(largest.extent.centre), &mut Dem::new(grids, largest.airport.elevation));
    let airports: Vec<_> = members.iter().map(|member| &member.airport).collect();
    let grading = Grading::new(&airports, settings.overrides_of(largest.id), settings, projection, dem)?;
    let has_inner_banks = !grading.is_level() && airports.iter().any(|airport| !airport.boundaries.is_empty());

    // Each `join` lets a core that has run out of airports take a part of this one.
    let (footprints, (patches, (lights, stripes))) = rayon::join(
        || {
            members
                .iter()
                .map(|one| Footprint::new(&one.airport, projection, settings.margin_of(one.id)))
                .collect::<Vec<_>>()
        },
        || (patches(&airports, projection), lights_and_stripes(&airports, projection)),
    );
    let longest_edge = if has_inner_banks { LONGEST_EDGE_ON_TERRAIN } else { LONGEST_EDGE };
    let mut crossings = BorderCrossings::new(projection, longest_edge);
    let on_grid =
        |footprint: &Footprint| footprint.base_rings().iter().map(|ring| crossings.insert_into(ring)).collect();
    let bases: Vec<_> = footprints.iter().map(on_grid).collect();
    let ((plan, graded), (pieces, clearings)) = rayon::join(
        || rayon::join(|| PlanMesh::new(&bases, &patches), || has_inner_banks.then(|| graded_rings(&footprints))),
        || (stripes::pieces(&stripes), footprints.iter().map(Footprint::clearing).collect::<Vec<_>>()),
    );
    let plan = plan?;

    let mut vertices = graded
        .as_ref()
        .map_or_else(|| plan.mesh.points.iter().copied().map(from_grid).collect(), |rings| rings.concat());
    // A seaplane base has only its centre.
    vertices.push(Xy::zero());
    let lit = lights.iter().flatten().flat_map(|group| &group.lights).map(|light| light.at);
    let (surface, remark) = grading.surface(&vertices, lit, &plan, dem)?;
    let earthworks = Earthworks::new(surface, graded.as_deref(), projection, dem)?;
    let nodes = earthworks.nodes(&plan, dem)?;
    let plan = &plan.with_nodes(&nodes)?;

    let draped = &DrapedMesh::new(projection, plan, &earthworks, &crossings, dem)?;
    let scene = Scene { draped, patches: &patches, paint: &paint::decals(pieces, draped) };
    let product = |(index, Member { airport, extent, .. }): (usize, &Member)| {
        let rings = &plan.perimeters[index];
        let perimeter = rings.iter().flatten().map(|&vertex| draped.places[vertex as usize]);
        let elevation = dem.coverage(perimeter.chain(rings.is_empty().then_some(extent.centre)))?;
        let outline = banks::rings(rings, elevation, draped, dem)?;
        let banks = banks::around(&outline, projection);
        let reached = banks::buckets(&outline, banks.extent(), extent);
        Ok(Product {
            home: extent.home,
            model: scene.model(index, extent.home, &lights[index]),
            objects: objects::lines(airport, draped, &banks, dem)?,
            areas: [hole(rings, draped)?, clearing(&clearings[index], longest_edge, projection)?].concat(),
            banks: (outline, reached),
            elevation,
            remark: remark.filter(|_| index == 0 && !rings.is_empty() && elevation != Coverage::Nothing),
        })
    };
    members.iter().enumerate().map(product).collect()
}

/// The outline of the ground that lies on the smooth surface.
fn graded_rings(footprints: &[Footprint]) -> Vec<Vec<Xy>> {
    let graded = footprints.iter().map(Footprint::graded).collect::<Region>().merged();
    graded.rings().map(|ring| subdivided(&ring, STATION_SPACING)).collect()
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
