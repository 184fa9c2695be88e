//! The BTG model of one airport: its surfaces, paint, grass and lights.

use tg_core::bucket::Bucket;
use tg_core::polygon::Texture;
use tg_mesh::btg::{Builder, Model, NormalIndex};
use tg_mesh::texture::Mapping;

use super::paint::Decal;
use crate::elevation::DrapedMesh;
use crate::geometry::convex;
use crate::layout::lights::{Group, Light};
use crate::layout::patches::Patch;

const BASE_MATERIAL: &str = "Grass";

/// The mesh, patches and paint that the airports of a site share.
pub(crate) struct Scene<'a> {
    pub(crate) draped: &'a DrapedMesh<'a>,
    pub(crate) patches: &'a [Patch],
    pub(crate) paint: &'a [Decal<'a>],
}

impl Scene<'_> {
    pub(crate) fn model(&self, airport: usize, home: Bucket, lights: &[Group]) -> Model {
        let mut builder = Builder::new(home.centre().at_height(0.0).to_ecef());
        let mut writer = ModelWriter { normal: builder.normal(self.draped.normal()), builder, draped: self.draped };

        let owners = &self.draped.plan.mesh.owners;
        let own = |triangle: usize| owners[triangle].filter(|owner| owner.airport == airport);
        let mut triangles: Vec<_> = (0..owners.len()).filter_map(|index| Some((own(index)?.patch, index))).collect();
        triangles.sort_unstable();
        for &(patch, triangle) in &triangles {
            patch.into_iter().for_each(|patch| writer.surface(triangle, &self.patches[patch]));
        }
        self.paint.iter().filter(|decal| decal.airport == airport).for_each(|decal| writer.paint(decal));
        let geographic = Mapping::new(&Texture::Geographic { centre_lat: home.centre().lat });
        for &(_, triangle) in triangles.iter().take_while(|(patch, _)| patch.is_none()) {
            writer.ground(triangle, BASE_MATERIAL, geographic.triangle(self.draped.corners(triangle)));
        }
        lights.iter().for_each(|group| writer.lights(group));
        writer.builder.finish()
    }
}

struct ModelWriter<'a> {
    builder: Builder,
    draped: &'a DrapedMesh<'a>,
    /// The graded ground is flat enough for all its triangles to share one normal.
    normal: NormalIndex,
}

impl ModelWriter<'_> {
    fn surface(&mut self, triangle: usize, patch: &Patch) {
        let texture = self.draped.plan.corners[triangle].map(|at| patch.mapping.at(at).map(|value| value as f32));
        self.ground(triangle, &patch.material, texture);
    }

    fn ground(&mut self, triangle: usize, material: &str, texture: [[f32; 2]; 3]) {
        let vertices = self.draped.corners(triangle).map(|corner| self.builder.vertex(corner.point()));
        let normals = self.draped.plan.mesh.triangles[triangle].map(|corner| {
            self.draped.bank_normals[corner as usize].map_or(self.normal, |normal| self.builder.normal(normal))
        });
        self.builder.triangle(material, vertices, normals, texture);
    }

    fn paint(&mut self, Decal { stripe, corners, .. }: &Decal) {
        // A cut can leave three corners in a row.
        let fan = corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]);
        for triangle in fan.filter(|triangle| convex::is_visible(&triangle.map(|corner| corner.at))) {
            let vertices = triangle.map(|corner| self.builder.vertex(corner.point));
            let texture = triangle.map(|corner| stripe.texture_at(corner.at).map(|value| value as f32));
            self.builder.triangle(stripe.material, vertices, [self.normal; 3], texture);
        }
    }

    fn lights(&mut self, group: &Group) {
        let mut points = Vec::with_capacity(group.lights.len());
        // The two faces of a two-way light follow each other.
        for faces in group.lights.chunk_by(|one, next| one.at == next.at) {
            let vertex = self.builder.vertex(self.draped.point(faces[0].at, faces[0].is_on_mast));
            let normal = |Light { facing, .. }: &Light| self.draped.projection.direction(facing.level, facing.up);
            points.extend(faces.iter().map(|light| (vertex, self.builder.normal(normal(light)))));
        }
        self.builder.lights(group.material, points);
    }
}
