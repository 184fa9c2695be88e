//! The triangles of a grid, a fit and a tile of World Scenery 3.0.

use std::collections::BTreeMap;

use spade::{DelaunayTriangulation, HasPosition, Point2, Triangulation};
use tg_core::geodesy::{Position, Vector};
use tg_core::grid::{Grid, is_void};
use tg_core::lattice::Point;
use tg_mesh::btg::{Corner, Surface};
use tg_vpb::{LandClass, Tile};

use super::Model;
use crate::cell::{class_shown, place_on};
use crate::grid::samples;

/// The name of the one surface of a grid or a fit.
const MATERIAL: &str = "Elevation";

struct Node {
    at: Point,
    index: u32,
}

impl HasPosition for Node {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.at.x as f64, self.at.y as f64)
    }
}

impl Model {
    /// Each cell is cut from south-west to north-east, as the tools cut it. Voids leave holes.
    pub(crate) fn of_grid(grid: &Grid) -> Self {
        let rows = grid.rows().count;
        let cells = (1..grid.columns().count).flat_map(|column| (1..rows).map(move |row| column * rows + row));
        let triangles = cells
            .flat_map(|far| [[far - rows - 1, far - 1, far], [far - rows - 1, far, far - rows]])
            .filter(|triangle| !triangle.iter().any(|&sample| is_void(grid.heights()[sample as usize])));
        Self::of_terrain(samples(grid).collect(), triangles.collect())
    }

    /// The Delaunay triangles of `nodes`, in plain longitude and latitude.
    pub(crate) fn of_nodes(nodes: Vec<Position>) -> Self {
        let on_lattice = (0..).zip(&nodes).map(|(index, node)| Node { at: Point::nearest(node.place), index });
        // Bulk loading fails only for coordinates far outside the range of the lattice.
        let mesh = DelaunayTriangulation::<Node>::bulk_load_stable(on_lattice.collect()).unwrap_or_default();
        let triangles = mesh.inner_faces().map(|face| face.vertices().map(|vertex| vertex.data().index));
        Self::of_terrain(nodes, triangles.collect())
    }

    /// `steps` squares along each side, each of the class at its middle.
    pub(crate) fn of_tile(tile: &Tile, steps: u32) -> Self {
        let side = steps + 1;
        let place = |vertex: u32, inset: f64| {
            [vertex % side, vertex / side].map(|count| (f64::from(count) + inset) / f64::from(steps))
        };
        let position = |vertex| place_on(tile, place(vertex, 0.0)).at_height(tile.height_at(place(vertex, 0.0)));
        let squares = (0..steps).flat_map(|row| row * side..row * side + steps);
        let triangles =
            squares.flat_map(|near| [[near, near + 1, near + side + 1], [near, near + side + 1, near + side]]);
        let whole = Self::of_terrain((0..side * side).map(position).collect(), triangles.collect());
        let mut by_class: BTreeMap<LandClass, Vec<[Corner; 3]>> = BTreeMap::new();
        for &triangle in whole.surfaces.iter().flat_map(|surface| &surface.triangles) {
            by_class.entry(class_shown(tile, place(triangle[0].vertex, 0.5))).or_default().push(triangle);
        }
        let surfaces =
            by_class.into_iter().map(|(class, triangles)| Surface { material: class.to_string(), triangles });
        Self { surfaces: surfaces.collect(), is_bare: false, ..whole }
    }

    fn of_terrain(positions: Vec<Position>, triangles: Vec<[u32; 3]>) -> Self {
        let points: Vec<Vector> = positions.iter().map(|position| position.to_ecef()).collect();
        let mut normals = vec![Vector::default(); points.len()];
        for triangle in &triangles {
            let [a, b, c] = triangle.map(|vertex| points[vertex as usize]);
            triangle.iter().for_each(|&vertex| normals[vertex as usize] += (b - a).cross(c - a));
        }
        let corner = |vertex| Corner { vertex, normal: vertex, tex_coord: None };
        let triangles = triangles.into_iter().map(|triangle| triangle.map(corner)).collect();
        Self {
            positions,
            normals: normals.into_iter().map(Vector::unit).collect(),
            surfaces: vec![Surface { material: MATERIAL.to_owned(), triangles }],
            is_bare: true,
            ..Self::default()
        }
    }
}
