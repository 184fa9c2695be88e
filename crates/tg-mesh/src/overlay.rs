//! All polygons in one triangulation, in which each triangle belongs to one owner.

mod arrangement;
mod cdt;
mod hilbert;
mod outline;
mod snap;
#[cfg(test)]
mod tests;
mod trace;

pub use arrangement::Shapes;
pub use outline::{Edge, Outline};

use tg_core::lattice::Point;

use self::arrangement::Arrangement;
use self::cdt::{Cdt, SideEdges};
use crate::Mesh;

/// Why shapes could not be meshed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// The exact arithmetic would overflow.
    #[error("the shapes lie more than 2^31 grid steps apart")]
    TooWide,
    /// The mesh would not fit in memory.
    #[error("the shapes' edges cross more than the limit of {} times", snap::MAX_CUTS / 2)]
    TooManyCrossings,
    /// Edges that were to be triangulated cross, or run through a vertex.
    #[error("the edges could not be triangulated")]
    Tangled,
}

/// The triangulation of a set of shapes, hidden edges and all.
pub struct Overlay<Owner> {
    arrangement: Arrangement,
    mesh: Mesh<Owner>,
    /// For each side of each triangle, the arrangement's edge that lies there.
    side_edges: Vec<SideEdges>,
    outside: Owner,
}

impl<Owner: Copy + Eq> Overlay<Owner> {
    /// Splits the edges of `shapes` where they meet and triangulates them. No edge moves by a whole grid step.
    ///
    /// `owner` is given the indices, ascending, of the shapes that cover a face. What it gives for none is the
    /// *outside*, which the final mesh leaves out.
    pub fn new(shapes: &Shapes, mut owner: impl FnMut(&[usize]) -> Owner) -> Result<Self, MeshError> {
        // The shapes' own vertices need not wait for the crossings.
        let corners = shapes.points();
        let (arranged, cdt) = rayon::join(|| Arrangement::new(shapes), || Cdt::new(corners, corners.len() / 2));
        let ((points, arrangement), mut cdt) = (arranged?, cdt?);
        cdt.insert(&points[corners.len()..]);
        cdt.constrain(arrangement.edges.iter().map(|edge| edge.ends))?;
        let outside = owner(&[]);
        let (mesh, side_edges) = cdt.into_mesh(outside);
        let mut overlay = Self { arrangement, mesh, side_edges, outside };
        overlay.assign_owners(owner);
        Ok(overlay)
    }

    /// The triangles, which fill the convex hull of the shapes.
    pub fn mesh(&self) -> &Mesh<Owner> {
        &self.mesh
    }

    /// The owner of each triangle, which the caller may change.
    pub fn owners_mut(&mut self) -> &mut [Owner] {
        &mut self.mesh.owners
    }

    /// A flood fill from the outside, face by face. Crossing a shape's edge enters that shape or leaves it.
    fn assign_owners(&mut self, mut owner: impl FnMut(&[usize]) -> Owner) {
        let Self { arrangement, mesh, side_edges, .. } = self;
        let mut sides = (0..mesh.triangles.len()).flat_map(|triangle| (0..3).map(move |side| (triangle, side)));
        let entrance = sides.find(|&(triangle, side)| mesh.neighbour(triangle, side).is_none());
        // Each entry is a triangle, the edge crossed to reach it, and the range of `covers` for the face behind.
        let mut entries: Vec<_> =
            entrance.map(|(triangle, side)| (triangle, side_edges[triangle][side], 0..0)).into_iter().collect();
        let (mut covers, mut cover, mut in_face) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_reached = vec![false; mesh.triangles.len()];
        while let Some((first, edge, behind)) = entries.pop() {
            if std::mem::replace(&mut is_reached[first], true) {
                continue;
            }
            // The walk is depth-first, so the faces that were entered since have no entries left.
            covers.truncate(behind.end);
            cover.clear();
            cover.extend_from_slice(&covers[behind]);
            for shape in edge.into_iter().flat_map(|edge| arrangement.shapes_along(edge.get())) {
                match cover.binary_search(&shape) {
                    Ok(place) => drop(cover.remove(place)),
                    Err(place) => cover.insert(place, shape),
                }
            }
            let (face_owner, range) = (owner(&cover), covers.len()..covers.len() + cover.len());
            covers.extend_from_slice(&cover);
            in_face.push(first);
            while let Some(triangle) = in_face.pop() {
                mesh.owners[triangle] = face_owner;
                for (side, &edge) in side_edges[triangle].iter().enumerate() {
                    match mesh.neighbour(triangle, side).filter(|&next| !is_reached[next]) {
                        Some(next) if edge.is_some() => entries.push((next, edge, range.clone())),
                        Some(next) => {
                            is_reached[next] = true;
                            in_face.push(next);
                        }
                        None => {}
                    }
                }
            }
        }
    }
}

/// The least coordinates of `points`.
fn south_west(points: &[Point]) -> Point {
    let least = |axis: fn(&Point) -> i64| points.iter().map(axis).min().unwrap_or(0);
    Point::new(least(|point| point.x), least(|point| point.y))
}
