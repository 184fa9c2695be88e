//! A bucket's land classes at the detail of the water rasters.

use std::collections::BTreeMap;

use geo::Coord;
use tg_construct::Ground;
use tg_core::geodesy::LonLat;
use tg_core::lattice::Point;

use super::window::{SampleGrid, Window};
use crate::cell::{CLASS_PIXELS, TileId};
use crate::class::{LandClass, commonest};
use crate::lines::Strip;
use crate::raster::Raster;
use crate::scan::{self, Corner};
use crate::table::ClassTable;
use crate::water::WaterMask;

/// Along a side of a tile.
const PIXELS: usize = 2 * CLASS_PIXELS;

/// Metres. Ground further from sea level gets no class that FlightGear would put at 0, which would dig a pit.
const TIDAL_RANGE: f64 = 10.0;

pub(super) struct FineCover {
    grid: SampleGrid,
    classes: Raster<LandClass>,
}

impl FineCover {
    pub(super) fn paint(window: &Window, ground: &Ground, table: &ClassTable) -> Self {
        let grid = window.pixels(PIXELS);
        let corners = grid.corners(ground);
        let corners_of = |triangle: [u32; 3]| triangle.map(|corner| corners[corner as usize]);
        let mut by_class: BTreeMap<LandClass, Vec<[u32; 3]>> = BTreeMap::new();
        for (area_type, triangles) in &ground.areas {
            let class = table.class(area_type).unwrap_or(table.fallback());
            let is_inland = |&triangle: &[u32; 3]| {
                class.is_at_sea_level() && corners_of(triangle).iter().all(|corner| corner.height.abs() > TIDAL_RANGE)
            };
            by_class.entry(class).or_default().extend(triangles.iter().filter(|triangle| !is_inland(triangle)));
            by_class.entry(class.inland()).or_default().extend(triangles.iter().filter(|triangle| is_inland(triangle)));
        }
        // The class of most triangles needs no painting.
        let most = by_class.iter().max_by_key(|(_, triangles)| triangles.len());
        let background = most.map_or(LandClass::OCEAN, |(&class, _)| class);
        let mut classes = Raster::filled(grid.size(), background);
        for (&class, triangles) in by_class.iter().filter(|(class, _)| **class != background) {
            for &triangle in triangles {
                scan::triangle(corners_of(triangle), &grid.ranges, |span| grid.part(&mut classes, &span).fill(class));
            }
        }
        Self { grid, classes }
    }

    fn corner(&self, place: Coord) -> Corner {
        self.grid.corner(Point::nearest(LonLat::new(place.x, place.y)), 0.0)
    }

    /// Gives the ground under lines the classes beside them. Narrower than a pixel, they would show as rows of blots.
    pub(super) fn erase(&mut self, strips: &[Strip]) {
        let mut erased = Vec::new();
        for strip in strips {
            let outline: Vec<Corner> = strip.outline.iter().map(|&place| self.corner(place)).collect();
            for far in outline[1..].windows(2) {
                scan::triangle([outline[0], far[0], far[1]], &self.grid.ranges, |span| {
                    for (class, column) in self.grid.part(&mut self.classes, &span).iter_mut().zip(span.columns) {
                        if *class != LandClass::UNKNOWN {
                            erased.push((self.grid.local([column, span.row]), *class));
                            *class = LandClass::UNKNOWN;
                        }
                    }
                });
            }
        }
        self.fill(erased);
    }

    /// Grows the classes into the `erased` pixels, a ring at a time. One that none reaches gets its own back.
    fn fill(&mut self, mut erased: Vec<([usize; 2], LandClass)>) {
        loop {
            let mut found = Vec::new();
            erased.retain(|&([x, y], _)| {
                let beside = [(x.saturating_sub(1), y), (x + 1, y), (x, y.saturating_sub(1)), (x, y + 1)];
                let mut known = beside.into_iter().map(|(x, y)| self.classes.nearest(x, y));
                let class = known.find(|&class| class != LandClass::UNKNOWN);
                found.extend(class.map(|class| ([x, y], class)));
                class.is_none()
            });
            let is_last = found.is_empty();
            for &([x, y], class) in if is_last { &erased } else { &found } {
                self.classes.row_mut(y)[x] = class;
            }
            if is_last {
                return;
            }
        }
    }

    pub(super) fn is_water(&self, place: Coord) -> bool {
        let Corner { x, y, .. } = self.corner(place);
        let [x, y] = self.grid.local([x, y].map(|steps| (steps + 0.5) as usize));
        self.classes.nearest(x, y).is_water()
    }

    fn start_of(&self, id: TileId) -> [usize; 2] {
        self.grid.local([id.x * PIXELS, id.y * PIXELS])
    }

    pub(super) fn is_open_sea(&self, id: TileId) -> bool {
        let [x, y] = self.start_of(id);
        (y..y + PIXELS).all(|y| self.classes.row(y)[x..x + PIXELS] == [LandClass::OCEAN; PIXELS])
    }

    /// A tile's classes, and its water if it has a shore.
    ///
    /// A water raster can only add water. So a pixel of the classes is land if any part of it is.
    pub(super) fn tile(&self, id: TileId) -> (Raster<LandClass>, Option<WaterMask>) {
        let fine = self.classes.square(self.start_of(id), PIXELS);
        let wet: u32 = fine.values.iter().map(|class| u32::from(class.is_water())).sum();
        if wet == 0 || wet as usize == fine.values.len() {
            return (fine.halved(commonest), None);
        }
        let classes = fine.halved(|four @ [a, b, c, d]| {
            let land = [c, b, a].into_iter().fold(d, |other, class| if class.is_water() { other } else { class });
            let class = commonest(four);
            if class.is_water() & !land.is_water() { land } else { class }
        });
        (classes, Some(WaterMask::of(&fine)))
    }
}
