//! FlightGear's geometry file, `.btg.gz`.

mod builder;
mod read;
mod write;

pub use builder::{Builder, NormalIndex, VertexIndex};
use tg_core::geodesy::Vector;

const MAGIC: [u8; 2] = *b"GS";

/// The first version whose counts and indices are 32 bits wide.
const WIDE_VERSION: u16 = 10;

mod object {
    pub(super) const SPHERE: u8 = 0;
    pub(super) const VERTICES: u8 = 1;
    pub(super) const NORMALS: u8 = 2;
    pub(super) const TEX_COORDS: u8 = 3;
    pub(super) const COLOURS: u8 = 4;
    pub(super) const POINTS: u8 = 9;
    pub(super) const TRIANGLES: u8 = 10;
    pub(super) const STRIPS: u8 = 11;
    pub(super) const FANS: u8 = 12;
}

mod property {
    pub(super) const MATERIAL: u8 = 0;
    pub(super) const INDEX_MASK: u8 = 1;
    pub(super) const ATTRIBUTE_MASK: u8 = 2;
}

mod mask {
    pub(super) const VERTEX: u8 = 1;
    pub(super) const NORMAL: u8 = 2;
    pub(super) const TEX_COORD: u8 = 8;
}

/// A tile or an airport. The indices of a model that was read are as the file has them, in range or not.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// The ECEF point that vertices are measured from.
    pub centre: Vector,
    /// Metres from the centre, on ECEF axes.
    pub vertices: Vec<[f32; 3]>,
    /// On ECEF axes, each component `c` stored as (`c` + 1) × 127.5.
    pub normals: Vec<[u8; 3]>,
    /// u and v.
    pub tex_coords: Vec<[f32; 2]>,
    /// The triangles. A material may recur.
    pub surfaces: Vec<Surface>,
    /// The groups of lights.
    pub lights: Vec<Lights>,
}

/// Triangles of one material. Strips and fans are read as triangles.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// The name by which FlightGear finds the texture.
    pub material: String,
    /// Anticlockwise from above.
    pub triangles: Vec<[Corner; 3]>,
}

/// One group of lights, which FlightGear flashes or colours together.
#[derive(Clone, Debug, PartialEq)]
pub struct Lights {
    /// The name by which FlightGear chooses the behaviour.
    pub material: String,
    /// The lights; their normals point at the viewer.
    pub points: Vec<Corner>,
}

/// The indices of a triangle's corner or of a light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corner {
    /// Into [`Model::vertices`].
    pub vertex: u32,
    /// Into [`Model::normals`]. A file that gives none means the vertex's index.
    pub normal: u32,
    /// Into [`Model::tex_coords`].
    pub tex_coord: Option<u32>,
}

impl Model {
    /// The ECEF position of a vertex, if there is one with this index.
    pub fn position(&self, vertex: u32) -> Option<Vector> {
        self.vertices.get(vertex as usize).map(|&offset| self.centre + widen(offset))
    }

    /// The unit normal with this index, if there is one.
    pub fn normal(&self, normal: u32) -> Option<Vector> {
        let [x, y, z] = self.normals.get(normal as usize)?.map(|byte| f64::from(byte) / 127.5 - 1.0);
        Some(Vector::new(x, y, z).unit())
    }
}

fn widen([x, y, z]: [f32; 3]) -> Vector {
    Vector::new(x.into(), y.into(), z.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_model(random: &mut fastrand::Rng, vertex_count: u32) -> Model {
        let mut builder = Builder::new(Vector::new(6e6, 1.0, -2.0));
        let mut vector = || Vector::new(random.f64(), random.f64(), random.f64());
        let corners: Vec<_> =
            (0..vertex_count).map(|_| (builder.vertex(vector() * 1e4), builder.normal(vector()))).collect();
        for (index, three) in corners.as_chunks::<3>().0.iter().enumerate() {
            let material = ["Grass", "Lake"][index % 2];
            builder.triangle(
                material,
                three.map(|(vertex, _)| vertex),
                three.map(|(_, normal)| normal),
                [[0.5, index as f32]; 3],
            );
        }
        builder.lights("RWY_RED_LIGHTS", corners[..2].iter().copied());
        builder.lights("RWY_RED_LIGHTS", corners[2..6].iter().copied());
        builder.finish()
    }

    #[test]
    fn small_models_are_version_7_large_ones_version_10_and_both_survive() {
        let mut random = fastrand::Rng::with_seed(4);
        for (vertex_count, version) in [(30, 7), (66_000, 10)] {
            let model = random_model(&mut random, vertex_count);
            let bytes = write::encode(&model, 0).unwrap();
            assert_eq!(bytes[..4], [version, 0, b'G', b'S']);
            assert_eq!(read::decode(&bytes).unwrap(), model);
        }
    }

    #[test]
    fn damaged_files_never_panic_and_short_ones_are_refused() {
        let mut random = fastrand::Rng::with_seed(5);
        let bytes = write::encode(&random_model(&mut random, 12), 0).unwrap();
        assert!((0..bytes.len()).all(|length| read::decode(&bytes[..length]).is_err()));
        let mut refused = 0;
        for _ in 0..20_000 {
            let mut damaged = bytes.clone();
            for _ in 0..random.u8(1..4) {
                damaged[random.usize(..bytes.len())] = random.u8(..);
            }
            refused += usize::from(read::decode(&damaged).is_err());
        }
        assert!(refused > 1000, "{refused}");
    }
}
