//! The heights that an airport's outline imposes on the terrain.

use rustc_hash::FxHashMap;
use tg_core::lattice::Point;
use tg_core::polygon::Ring;
use tg_mesh::Outline;

use crate::area::Owner;
use crate::geometry::{Scale, lerp};
use crate::input::Class;

/// Metres that snap rounding may leave between a vertex and the edge that it was put on.
pub(crate) const ON_EDGE: f64 = 0.003;

#[derive(Debug, Default)]
pub(crate) struct AirportHeights {
    vertices: FxHashMap<Point, f64>,
    edges: Vec<[(Point, f64); 2]>,
    t_junctions: FxHashMap<Point, f64>,
}

impl AirportHeights {
    pub(crate) fn add(&mut self, ring: &Ring) {
        let vertices = ring.points.iter().map(|point| (Point::nearest(point.place), point.height));
        self.edges.extend(vertices.clone().zip(vertices.clone().cycle().skip(1)).map(<[_; 2]>::from));
        for (point, height) in vertices {
            self.vertices.entry(point).or_insert(height);
        }
    }

    /// Finds the vertices that roads and land cover have put on the edges of holes. Each takes its edge's height.
    pub(crate) fn find_t_junctions(&mut self, outline: &Outline<Owner>, scale: Scale) {
        let is_hole = |owner: Owner| owner.is_some_and(|area| area.class == Class::Hole);
        for end in
            outline.edges().iter().filter(|edge| is_hole(edge.left) || is_hole(edge.right)).flat_map(|edge| edge.ends)
        {
            let point = outline.points()[end as usize];
            if self.height(point).is_some() {
                continue;
            }
            let on_edge = self.edges.iter().filter_map(|&[(start, from), (end, to)]| {
                let (along, aside) = scale.beside([start, end], point);
                ((0.0..=1.0).contains(&along) && aside.abs() <= ON_EDGE).then(|| lerp(from, to, along))
            });
            if let Some(height) = on_edge.min_by(f64::total_cmp) {
                self.t_junctions.insert(point, height);
            }
        }
    }

    pub(crate) fn height(&self, point: Point) -> Option<f64> {
        self.vertices.get(&point).or_else(|| self.t_junctions.get(&point)).copied()
    }

    /// Whether `point` lies on an edge of an airport that has no vertex there.
    pub(crate) fn is_t_junction(&self, point: Point) -> bool {
        self.t_junctions.contains_key(&point)
    }
}
