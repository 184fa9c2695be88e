//! Drawing a cell of World Scenery 3.0 on the map, from its finest tiles.

use tg_core::bucket::Bounds;
use tg_core::geodesy::{LonLat, Vector, metres_per_degree};
use tg_vpb::{StoredCell, Tile};

use super::Painter;
use crate::cell::class_shown;
use crate::extent::centre_of;
use crate::palette::{Look, look_of};

impl Painter {
    pub(super) fn draw_cell(&mut self, stored: &StoredCell) {
        let view = self.view.near(centre_of(stored.cell.bounds()).lon);
        for line in &stored.lines {
            let (colour, width) = (look_of(&line.material).colour, line.width / view.metres_per_pixel());
            for ends in line.places.windows(2) {
                self.canvas.line(view.pixel(ends[0]), view.pixel(ends[1]), width);
            }
            self.canvas.fill_beneath(|_| colour);
        }
        let looks = (0..=u8::MAX).map(|class| look_of(tg_vpb::LandClass(class).material().unwrap_or("unknown")));
        let looks: Vec<Look> = looks.collect();
        for tile in stored.leaves().filter(|tile| view.shows(tile.bounds)) {
            let Bounds { west, south, east, north } = tile.bounds;
            let outline = [(west, south), (east, south), (east, north), (west, north)];
            let outline = outline.map(|(lon, lat)| view.pixel(LonLat::new(lon, lat)));
            let metres = metres_per_degree(centre_of(tile.bounds).lat).map(|metres| metres * (north - south));
            self.canvas.ring(&outline, false);
            self.canvas.fill_beneath(|pixel| {
                let LonLat { lon, lat } = view.place(pixel);
                let place = [(lon - west) / (east - west), (lat - south) / (north - south)];
                looks[usize::from(class_shown(tile, place).0)].lit(normal(tile, place, metres))
            });
            self.draw_wire(&outline);
        }
    }
}

/// East, north and up, at a place on a tile whose sides are `metres` long.
fn normal(tile: &Tile, place: [f64; 2], metres: [f64; 2]) -> [f64; 3] {
    let reach = 0.5 / (tile.heights.width() - 1) as f64;
    let slope = |axis: usize| {
        let [before, after] = [-reach, reach].map(|step| {
            let mut beside = place;
            beside[axis] = (place[axis].clamp(0.0, 1.0) + step).clamp(0.0, 1.0);
            beside
        });
        (tile.height_at(after) - tile.height_at(before)) / ((after[axis] - before[axis]) * metres[axis])
    };
    let Vector { x, y, z } = Vector::new(-slope(0), -slope(1), 1.0).unit();
    [x, y, z]
}
