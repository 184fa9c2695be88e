//! A model, as triangles and lights in metres from the airport's centre.

use std::path::{Path, PathBuf};

use tg_core::bucket::Bucket;
use tg_core::geodesy::{Position, Vector};
use tg_mesh::btg::{self, Model};
use tg_mesh::check::{self, Rim};

use super::field::{Field, Xy, area};

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub(super) at: Xy,
    pub(super) height: f64,
    pub(super) uv: [f64; 2],
    /// East, north and up.
    pub(super) normal: [f64; 3],
}

#[derive(Clone, Debug)]
pub(super) struct Triangle {
    pub(super) material: String,
    pub(super) corners: [Corner; 3],
}

impl Triangle {
    pub(super) fn area(&self) -> f64 {
        area(&self.corners.map(|corner| corner.at))
    }

    pub(super) fn is_paint(&self) -> bool {
        self.material.starts_with("lf_")
    }

    /// The mix of the corners that lies at `at`, if that is inside.
    pub(super) fn sample(&self, at: Xy) -> Option<Corner> {
        let [a, b, c] = self.corners.map(|corner| corner.at);
        let weights = [area(&[at, b, c]), area(&[a, at, c]), area(&[a, b, at])].map(|part| part / self.area());
        weights.iter().all(|&weight| weight >= -1e-9).then(|| self.mix(weights))
    }

    pub(super) fn mix(&self, weights: [f64; 3]) -> Corner {
        let mix = |value: &dyn Fn(&Corner) -> f64| {
            self.corners.iter().zip(weights).map(|(corner, weight)| value(corner) * weight).sum()
        };
        Corner {
            at: [0, 1].map(|axis| mix(&|corner| corner.at[axis])),
            height: mix(&|corner| corner.height),
            uv: [0, 1].map(|axis| mix(&|corner| corner.uv[axis])),
            ..self.corners[0]
        }
    }
}

/// Expects these airports and tiles to make a surface without a crack.
#[track_caller]
pub(super) fn assert_no_crack(paths: &[PathBuf]) {
    let rims: Vec<_> = paths.iter().map(|path| Rim::of(&Model::read(path).unwrap())).collect();
    let models: Vec<_> = paths.iter().map(|path| Bucket::of_file(path)).zip(&rims).collect();
    assert_eq!(check::cracks(&models).concat(), [], "in {paths:?}");
}

pub(super) struct Built {
    pub(super) triangles: Vec<Triangle>,
    groups: Vec<(String, Vec<Corner>)>,
}

impl Built {
    /// Expects no faulty triangle.
    #[track_caller]
    pub(super) fn read(path: &Path, field: Field) -> Self {
        let (model, plane) = (Model::read(path).unwrap(), field.plane());
        assert_eq!(check::faults(&model), []);
        let axes = [Vector::new(1.0, 0.0, 0.0), Vector::new(0.0, 1.0, 0.0), Vector::new(0.0, 0.0, 1.0)];
        let corner = |stored: &btg::Corner| {
            let Position { place, height } = Position::from_ecef(model.position(stored.vertex).unwrap());
            let normal = model.normal(stored.normal).unwrap();
            Corner {
                at: plane.project(place.at_height(0.0).to_ecef()),
                height,
                uv: stored.tex_coord.map_or([0.0; 2], |index| model.tex_coords[index as usize].map(f64::from)),
                normal: axes.map(|Vector { x, y, z }| normal.dot(plane.direction(x, y, z))),
            }
        };
        let mut triangles = Vec::new();
        for btg::Surface { material, triangles: stored } in &model.surfaces {
            triangles.extend(
                stored
                    .iter()
                    .map(|three| Triangle { material: material.clone(), corners: three.each_ref().map(corner) }),
            );
        }
        let group = |lights: &btg::Lights| (lights.material.clone(), lights.points.iter().map(corner).collect());
        Self { triangles, groups: model.lights.iter().map(group).collect() }
    }

    /// The triangles of several airports and tiles.
    #[track_caller]
    pub(super) fn read_all(paths: &[PathBuf], field: Field) -> Self {
        Self {
            triangles: paths.iter().flat_map(|path| Self::read(path, field).triangles).collect(),
            groups: Vec::new(),
        }
    }

    pub(super) fn of(&self, material: &str) -> impl Iterator<Item = &Triangle> {
        self.triangles.iter().filter(move |triangle| triangle.material == material)
    }

    pub(super) fn area(&self, material: &str) -> f64 {
        self.of(material).map(Triangle::area).sum()
    }

    fn sample(&self, at: Xy, is_paint: bool) -> Option<(&str, Corner)> {
        let mut layer = self.triangles.iter().filter(|triangle| triangle.is_paint() == is_paint);
        layer.find_map(|triangle| Some((&*triangle.material, triangle.sample(at)?)))
    }

    #[track_caller]
    pub(super) fn ground(&self, at: Xy) -> (&str, Corner) {
        self.sample(at, false).unwrap_or_else(|| panic!("no ground at {at:?}"))
    }

    pub(super) fn has_ground(&self, at: Xy) -> bool {
        self.sample(at, false).is_some()
    }

    pub(super) fn paint(&self, at: Xy) -> Option<(&str, Corner)> {
        self.sample(at, true)
    }

    /// Expects this ground at `at`, with these texture coordinates.
    #[track_caller]
    pub(super) fn assert_ground(&self, at: Xy, material: &str, uv: [f64; 2]) {
        let (found, corner) = self.ground(at);
        let is_right = (0..2).all(|axis| (corner.uv[axis] - uv[axis]).abs() < 0.003);
        assert!(found == material && is_right, "at {at:?} is {found} {:?}, not {material} {uv:?}", corner.uv);
    }

    /// The groups of `RWY_<name>_LIGHTS`.
    pub(super) fn groups(&self, name: &str) -> Vec<&[Corner]> {
        let material = format!("RWY_{name}_LIGHTS");
        self.groups.iter().filter(|(found, _)| *found == material).map(|(_, lights)| &lights[..]).collect()
    }

    pub(super) fn lights(&self, name: &str) -> Vec<Corner> {
        self.groups(name).concat()
    }

    pub(super) fn all_lights(&self) -> impl Iterator<Item = &Corner> {
        self.groups.iter().flat_map(|(_, lights)| lights)
    }
}
