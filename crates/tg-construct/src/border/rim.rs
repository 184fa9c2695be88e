//! All that the neighbours of a tile need to know of it.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tg_core::lattice::Point;
use tg_mesh::Mesh;

use super::perimeter::{Along, Perimeter};
use super::profile::{Profile, Sample};
use crate::layout::{Area, Contact, LakePiece, Layout, Owner, triangles_of};
use crate::levelling;
use crate::priorities::Class;
use crate::scale::blend;

/// Metres from a side within which roads bear on their height there.
const LEVELLING_DEPTH: f64 = 300.0;

/// Metres that a fitted point keeps from a vertex that is there anyway.
const NODE_CLEARANCE: f64 = 0.5;

/// A vertex that a tile needs on its perimeter.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Station {
    along: Along,
    contact: Contact,
    /// The contact of the stretch to the next station.
    onward: Contact,
    /// Metres by which levelling a road raises the ground here.
    lift: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Rim {
    /// Sorted, and with the four corners among them.
    stations: Vec<Station>,
    profile: Option<Profile>,
    pub(super) lakes: Vec<LakePiece>,
}

impl Rim {
    /// `mesh` is the overlay that `layout` was traced from.
    pub(crate) fn new(perimeter: Perimeter, layout: &Layout, mesh: &Mesh<Owner>, lakes: Vec<LakePiece>) -> Self {
        let (points, contacts, lifts) =
            (layout.outline.points(), layout.contacts(), road_lifts(&perimeter, layout, mesh));
        let mut stretches: Vec<(Station, Area)> = (layout.outline.edges().iter())
            .filter_map(|edge| {
                let (start, area) = match (edge.left, edge.right) {
                    (Some(area), None) => (edge.ends[0] as usize, area),
                    (None, Some(area)) => (edge.ends[1] as usize, area),
                    _ => return None,
                };
                let (along, lift) =
                    (perimeter.along(points[start])?, lifts.get(&points[start]).copied().unwrap_or(0.0));
                Some((Station { along, contact: contacts[start], onward: Contact::default().with(area), lift }, area))
            })
            .collect();
        stretches.sort_unstable_by_key(|(station, _)| station.along);

        let scale = perimeter.scale();
        let station_for = |point: Point, is_wanted: fn(Class) -> bool| {
            let along = perimeter.along(point)?;
            let ((before, area), (after, _), _) = perimeter.between(&stretches, along, |(station, _)| station.along)?;
            let is_clear = [before, after]
                .iter()
                .all(|other| scale.distance(perimeter.point(other.along), point) > NODE_CLEARANCE);
            (is_clear && is_wanted(area.class)).then_some(Station {
                along,
                contact: before.onward,
                onward: before.onward,
                lift: 0.0,
            })
        };
        let fitted = layout
            .nodes
            .iter()
            .filter_map(|&node| station_for(node, |class| matches!(class, Class::Land | Class::Island | Class::Plain)));
        let lattice = perimeter
            .lattice()
            .filter_map(|point| station_for(point, |class| !matches!(class, Class::Hole | Class::Way)));
        let mut stations: Vec<_> = stretches.iter().map(|&(station, _)| station).chain(fitted).chain(lattice).collect();
        stations.sort_by_key(|station| station.along);
        stations.dedup_by_key(|station| station.along);
        Self { stations, profile: Profile::new(&perimeter, &layout.relief), lakes }
    }

    pub(super) fn stations(&self) -> impl Iterator<Item = Along> {
        self.stations.iter().map(|station| station.along)
    }

    pub(super) fn contact(&self, perimeter: &Perimeter, along: Along) -> Contact {
        let stretch = perimeter.between(&self.stations, along, |station| station.along);
        stretch.map_or(
            Contact::default(),
            |(before, ..)| if before.along == along { before.contact } else { before.onward },
        )
    }

    /// The ground, with roads levelled, if the tile has a grid.
    pub(super) fn ground(&self, perimeter: &Perimeter, along: Along) -> Option<Sample> {
        let [height, east, north] = self.profile.as_ref()?.at(perimeter, along);
        let (before, after, fraction) = perimeter.between(&self.stations, along, |station| station.along)?;
        let is_on_road = before.along == along || (before.lift != 0.0 && after.lift != 0.0);
        Some([height + if is_on_road { blend(before.lift, after.lift, fraction) } else { 0.0 }, east, north])
    }
}

/// How far levelling moves the vertices of roads and streams on the perimeter, were the tile alone.
fn road_lifts(perimeter: &Perimeter, layout: &Layout, mesh: &Mesh<Owner>) -> FxHashMap<Point, f64> {
    let scale = perimeter.scale();
    let is_near = |&point: &Point| scale.distance(point, perimeter.nearest(point)) < LEVELLING_DEPTH;
    let roads: Vec<usize> =
        triangles_of(mesh, Class::Way).filter(|&triangle| mesh.corners(triangle).iter().any(is_near)).collect();
    let vertices = || {
        roads
            .iter()
            .flat_map(|&triangle| mesh.triangles[triangle])
            .map(|vertex| (vertex as usize, mesh.points[vertex as usize]))
    };
    let mut heights = vec![0.0; mesh.points.len()];
    for (vertex, point) in vertices() {
        heights[vertex] = layout.relief.height(point);
    }
    levelling::level(mesh, &roads, scale, &mut heights, |_| true);
    let on_perimeter = vertices().filter(|&(_, point)| perimeter.along(point).is_some());
    on_perimeter.map(|(vertex, point)| (point, heights[vertex] - layout.relief.height(point))).collect()
}
