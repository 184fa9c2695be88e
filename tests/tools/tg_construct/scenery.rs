//! Finished scenery as plain triangles, with a check for cracks that shares nothing with the programs'.

use std::collections::HashSet;
use std::path::Path;

use tg_core::bucket::Bucket;
use tg_core::geodesy::{LonLat, Position, Vector};
use tg_mesh::btg::Model;

/// Metres. The file rounds vertices to about a millimetre.
const SAME_POINT: f64 = 0.005;

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub(super) point: Vector,
    pub(super) position: Position,
    pub(super) normal: Vector,
    pub(super) tex_coord: [f32; 2],
}

#[derive(Default)]
pub(crate) struct Scenery {
    pub(super) tiles: Vec<Bucket>,
    triangles: Vec<(String, [Corner; 3])>,
    /// The sides that their own file does not close.
    open_sides: Vec<[Corner; 2]>,
}

fn plan_area([a, b, c]: &[Corner; 3]) -> f64 {
    let [a, b, c] = [a, b, c].map(|corner| corner.position.place.at_height(0.0).to_ecef());
    (b - a).cross(c - a).dot(a.unit()) / 2.0
}

impl Scenery {
    pub(crate) fn read(folder: &Path) -> Self {
        let mut scenery = Self::default();
        for path in
            tg_core::files::walk(folder).unwrap().iter().filter(|path| path.extension().is_some_and(|end| end == "gz"))
        {
            scenery.tiles.extend(Bucket::of_file(path));
            scenery.add(&Model::read(path).unwrap());
        }
        scenery.tiles.sort();
        scenery
    }

    fn add(&mut self, model: &Model) {
        let ground = || model.surfaces.iter().filter(|surface| !surface.material.starts_with("lf_"));
        let sides = ground().flat_map(|surface| &surface.triangles).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
        let known: HashSet<_> = sides.clone().map(|[from, to]| (from.vertex, to.vertex)).collect();
        let corner = |stored: &tg_mesh::btg::Corner| {
            let (point, normal) = (model.position(stored.vertex).unwrap(), model.normal(stored.normal).unwrap());
            Corner {
                point,
                position: Position::from_ecef(point),
                normal,
                tex_coord: model.tex_coords[stored.tex_coord.unwrap() as usize],
            }
        };
        self.open_sides
            .extend(sides.filter(|[from, to]| !known.contains(&(to.vertex, from.vertex))).map(|side| side.map(corner)));
        for surface in ground() {
            self.triangles.extend(
                surface.triangles.iter().map(|corners| (surface.material.clone(), corners.each_ref().map(corner))),
            );
        }
    }

    pub(super) fn triangles(&self, material: &str) -> impl Iterator<Item = &[Corner; 3]> {
        self.triangles.iter().filter(move |(name, _)| name == material).map(|(_, corners)| corners)
    }

    /// Square metres at sea level.
    pub(crate) fn area(&self, material: &str) -> f64 {
        self.triangles(material).map(plan_area).sum()
    }

    /// The least and the greatest height of a material.
    pub(crate) fn heights(&self, material: &str) -> (f64, f64) {
        let heights = || self.triangles(material).flatten().map(|corner| corner.position.height);
        (heights().reduce(f64::min).unwrap(), heights().reduce(f64::max).unwrap())
    }

    /// The height of the ground at a place, whatever its material.
    #[track_caller]
    pub(crate) fn height_at(&self, lon: f64, lat: f64) -> f64 {
        let within = |(_, corners): &(String, [Corner; 3])| {
            let [a, b, c] = corners.map(|corner| (corner.position.place.lon - lon, corner.position.place.lat - lat));
            let shares = [(b, c), (c, a), (a, b)].map(|(from, to)| from.0 * to.1 - from.1 * to.0);
            let whole: f64 = shares.iter().sum();
            let height = shares.iter().zip(corners).map(|(share, corner)| share * corner.position.height).sum::<f64>();
            shares.iter().all(|share| share / whole >= -1e-4).then_some(height / whole)
        };
        self.triangles.iter().find_map(within).expect("there is ground")
    }

    pub(super) fn corners(&self) -> impl Iterator<Item = &Corner> {
        self.triangles.iter().flat_map(|(_, corners)| corners)
    }

    /// The pairs of corners where two files meet.
    pub(super) fn joints(&self) -> impl Iterator<Item = [Corner; 2]> {
        self.open_sides.iter().filter_map(|side| Some([side[0], self.opposite(side)?[1]]))
    }

    fn opposite(&self, [from, to]: &[Corner; 2]) -> Option<&[Corner; 2]> {
        let meet = |one: &Corner, other: &Corner| (one.point - other.point).length() < SAME_POINT;
        self.open_sides.iter().find(|[start, end]| meet(from, end) && meet(to, start))
    }

    /// No triangle faces down, and every side meets another or borders on a tile that was not built.
    #[track_caller]
    pub(crate) fn assert_watertight(&self) {
        for (material, corners @ [a, b, c]) in &self.triangles {
            let rounding = SAME_POINT * ((b.point - a.point).length() + (c.point - a.point).length());
            // Close to a pole a straight side strays far from its parallel, and a thin triangle may face either way.
            assert!(
                plan_area(corners) > -rounding || a.position.place.lat.abs() > 89.0,
                "{material} faces down at {:?}",
                a.position
            );
        }
        for side in self.open_sides.iter().filter(|side| self.opposite(side).is_none()) {
            let [from, to] = side.map(|corner| corner.position.place);
            let lon = from.lon + ((to.lon - from.lon + 540.0) % 360.0 - 180.0) / 2.0;
            let around = [(1e-4, 1e-6), (-1e-4, -1e-6)]
                .map(|(east, north)| Bucket::containing(LonLat::new(lon + east, (from.lat + to.lat) / 2.0 + north)));
            let is_at_pole = from.lat.abs().max(to.lat.abs()) > 89.999_999;
            assert!(
                is_at_pole || !around.iter().all(|bucket| self.tiles.contains(bucket)),
                "a crack from {from:?} to {to:?}"
            );
        }
    }
}
