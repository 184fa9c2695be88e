//! All polygons in one triangulation, in which each triangle belongs to one owner.

mod arrangement;
mod border;
mod cdt;
mod faces;
mod groups;
mod hilbert;
mod outline;
mod snap;
#[cfg(test)]
mod tests;

pub use arrangement::Shapes;
pub use outline::{Edge, Outline};

use tg_core::lattice::Point;

use self::arrangement::Piece;
use self::border::{Border, Borders};
use self::cdt::{Cdt, EdgeIndex, SideEdges};
use self::faces::OUTSIDE;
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

/// The triangulation of a set of shapes.
pub struct Overlay<Owner> {
    /// The edges that the triangles were made to follow.
    pieces: Vec<Piece>,
    mesh: Mesh<Owner>,
    /// For each side of each triangle, the piece that lies there.
    side_edges: Vec<SideEdges>,
    outside: Owner,
}

impl<Owner: Copy + Eq> Overlay<Owner> {
    /// Splits the edges of `shapes` where they meet and triangulates them. No edge moves by a whole grid step.
    ///
    /// `owner` is given the indices, ascending, of the shapes that cover a face. What it gives for none is the
    /// *outside*, which the final mesh leaves out.
    pub fn new(shapes: &Shapes, owner: impl FnMut(&[usize]) -> Owner) -> Result<Self, MeshError> {
        Self::triangulate(Borders::new(shapes, owner, |_| true)?)
    }

    /// As [`Self::new`], but only along edges that have different owners on their two sides. That is much less work
    /// where shapes lie over each other.
    pub fn without_hidden_edges(shapes: &Shapes, owner: impl FnMut(&[usize]) -> Owner) -> Result<Self, MeshError> {
        Self::triangulate(Borders::new(shapes, owner, |[left, right]| left != right)?)
    }

    fn triangulate(Borders { points, borders, owners }: Borders<Owner>) -> Result<Self, MeshError> {
        let mut cdt = Cdt::new(&points, 0)?;
        cdt.constrain(borders.iter().map(|border| border.piece.ends))?;
        let outside = owners[OUTSIDE as usize];
        let left_of = |edge: EdgeIndex, start| owners[borders[edge.get()].starting_at(start).faces[0] as usize];
        let (mesh, side_edges) = cdt.into_mesh(left_of, outside);
        Ok(Self { pieces: borders.into_iter().map(|border| border.piece).collect(), mesh, side_edges, outside })
    }

    /// The triangles, which fill the convex hull of the edges.
    pub fn mesh(&self) -> &Mesh<Owner> {
        &self.mesh
    }

    /// The owner of each triangle, which the caller may change.
    pub fn owners_mut(&mut self) -> &mut [Owner] {
        &mut self.mesh.owners
    }

    /// The edges that have different owners on their two sides.
    ///
    /// A shape's own vertices stay wherever its side shows, even on a straight line.
    pub fn outline(&self) -> Outline<Owner> {
        let Self { pieces, mesh, side_edges, outside } = self;
        let owner = |triangle: u32| mesh.owners.get(triangle as usize).copied().unwrap_or(*outside);
        let mut borders = Vec::with_capacity(pieces.len());
        for (triangle, neighbours) in (0..).zip(&mesh.neighbours) {
            for (side, &beyond) in neighbours.iter().enumerate() {
                if beyond > triangle && owner(beyond) != owner(triangle) {
                    let ends = mesh.side(triangle as usize, side);
                    let piece = match side_edges[triangle as usize][side] {
                        Some(edge) => pieces[edge.get()].starting_at(ends[0]),
                        None => Piece { ends, segment: 0, is_corner: [true; 2] },
                    };
                    borders.push(Border { piece, faces: [triangle, beyond] });
                }
            }
        }
        let (points, borders) = border::straighten(borders, mesh.points.len(), |vertex| mesh.points[vertex as usize]);
        Outline::along(points, &borders, owner, *outside)
    }
}

/// The least coordinates of `points`.
fn south_west(points: &[Point]) -> Point {
    let least = |axis: fn(&Point) -> i64| points.iter().map(axis).min().unwrap_or(0);
    Point::new(least(|point| point.x), least(|point| point.y))
}
