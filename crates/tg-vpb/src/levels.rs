//! The heights and land classes of a whole cell, at each level of detail.

use std::collections::BTreeMap;

use crate::airports::AirportFloors;
use crate::cell::{CLASS_PIXELS, Cell, FINEST, FINEST_TILES, HEIGHT_STEPS, TileId};
use crate::class::{LandClass, commonest};
use crate::raster::Raster;
use crate::sample::{Patch, rounded};
use crate::tile::Tile;
use crate::water::WaterMask;

pub(crate) struct Levels {
    /// Of the whole cell, by level.
    heights: Vec<Raster<f32>>,
    /// Of the tiles that are not open sea.
    classes: BTreeMap<TileId, Raster<LandClass>>,
    water: BTreeMap<TileId, WaterMask>,
}

impl Levels {
    /// What no patch covers is open sea.
    pub(crate) fn new(patches: Vec<Patch>, airports: &AirportFloors) -> Self {
        let mut finest = Raster::filled([FINEST_TILES * HEIGHT_STEPS + 1; 2], 0.0);
        let mut levels = Self { heights: Vec::new(), classes: BTreeMap::new(), water: BTreeMap::new() };
        for Patch { first, heights, covers, .. } in patches {
            finest.paste([first.x * HEIGHT_STEPS, first.y * HEIGHT_STEPS], &heights);
            for (id, classes, water) in covers {
                levels.classes.insert(id, classes);
                levels.water.extend(water.map(|water| (id, water)));
            }
        }
        levels.merge_classes(TileId::ROOT);
        airports.fit(FINEST, &mut finest);
        let mut heights = vec![finest];
        for level in (0..FINEST).rev() {
            let mut coarser = averaged(&heights[0], |x, y| levels.is_water([x, y].map(|at| at << (FINEST - level))));
            airports.fit(level, &mut coarser);
            heights.insert(0, coarser);
        }
        Self { heights, ..levels }
    }

    /// Gives a tile, and all below it, the commonest classes of their children.
    fn merge_classes(&mut self, id: TileId) {
        if id.level == FINEST {
            return;
        }
        let children = id.children();
        children.iter().for_each(|&child| self.merge_classes(child));
        for child in children {
            let Some(halved) = self.classes.get(&child).map(|classes| classes.halved(commonest)) else { continue };
            let start = [child.x % 2, child.y % 2].map(|half| half * halved.width());
            self.classes.entry(id).or_insert_with(|| open_sea(id)).paste(start, &halved);
        }
    }

    /// At a height of the finest level.
    fn is_water(&self, sample: [usize; 2]) -> bool {
        let [x, y] = sample.map(|steps| steps / HEIGHT_STEPS);
        let [column, row] = sample.map(|steps| steps % HEIGHT_STEPS * (CLASS_PIXELS / HEIGHT_STEPS));
        self.classes.get(&TileId { level: FINEST, x, y }).is_none_or(|classes| classes.row(row)[column].is_water())
    }

    /// The tree ends early in open sea. The two levels that cover the cell are always branches.
    pub(crate) fn has_children(&self, id: TileId) -> bool {
        id.level <= 1 || (id.level < FINEST && self.classes.contains_key(&id))
    }

    pub(crate) fn tile(&self, cell: Cell, id: TileId) -> Tile {
        let heights = &self.heights[usize::from(id.level)];
        let steps = (heights.width() - 1) / id.across();
        Tile {
            id,
            bounds: id.bounds(cell),
            heights: heights.square([id.x * steps, id.y * steps], steps + 1),
            classes: self.classes.get(&id).cloned().unwrap_or_else(|| open_sea(id)),
            water: self.water.get(&id).cloned(),
            has_children: self.has_children(id),
        }
    }
}

/// Level 0 covers the same ground as level 1, with half the samples.
fn open_sea(id: TileId) -> Raster<LandClass> {
    Raster::filled([if id == TileId::ROOT { CLASS_PIXELS / 2 } else { CLASS_PIXELS }; 2], LandClass::OCEAN)
}

/// Every other height, as the weighted mean of those around it. Water keeps its level.
///
/// On a side of the cell only the heights along that side count, which the next cell has too.
fn averaged(fine: &Raster<f32>, is_water: impl Fn(usize, usize) -> bool) -> Raster<f32> {
    let last = fine.width() / 2;
    let is_inner = |at: usize| at != 0 && at != last;
    let mean = |at: usize, value: &dyn Fn(usize) -> f64| match is_inner(at) {
        true => (value(2 * at - 1) + 2.0 * value(2 * at) + value(2 * at + 1)) / 4.0,
        false => value(2 * at),
    };
    let height = |x: usize, y: usize| match is_inner(x) && is_inner(y) && is_water(x, y) {
        true => fine.row(2 * y)[2 * x],
        false => rounded(mean(y, &|row| mean(x, &|column| fine.row(row)[column].into()))),
    };
    Raster::new(last + 1, (0..=last).flat_map(|y| (0..=last).map(move |x| (x, y))).map(|(x, y)| height(x, y)).collect())
}
