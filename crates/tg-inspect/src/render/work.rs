//! Drawing the work files of one bucket: polygons over the hillshade of its grid or its fit.

use tg_core::bucket::Bounds;
use tg_core::geodesy::{LonLat, metres_per_degree};
use tg_core::grid::{Grid, Ground, is_void};
use tg_core::polygon::{Polygon, Ring};

use super::Painter;
use super::coverage::Pixel;
use super::view::View;
use crate::content::Content;
use crate::extent::centre_of;
use crate::grid::{grid_bounds, samples};
use crate::model::Model;
use crate::palette::{Colour, look_at_height, look_of};

const VOID: Colour = Colour::hex(0xE63CC8);
const CLIFF: Colour = Colour::hex(0x78321E);
const LEVEL: [f64; 3] = [0.0, 0.0, 1.0];

impl Painter {
    pub(super) fn draw_work(&mut self, contents: Vec<Content>) {
        let Some(bounds) = contents.iter().find_map(Content::bounds) else { return };
        let view = self.view.near(centre_of(bounds).lon);
        let (mut grid, mut nodes, mut polygons, mut cliffs) = (None, None, Vec::new(), Vec::new());
        for content in contents {
            match content {
                Content::Grid(found, _) => grid = Some(found),
                Content::Fit(found) => nodes = Some(found),
                Content::Polygons(found) => polygons.extend(found),
                Content::Cliffs(found) => cliffs.extend(found),
                Content::Mesh(_) | Content::Objects(_) | Content::Cell(_) => {}
            }
        }
        let hillshade = grid.clone().and_then(Ground::new).map(|ground| Hillshade::new(ground, view));
        self.draw_polygons(&mut polygons, hillshade.as_ref(), &view);
        if let Some(grid) = &grid {
            self.draw_grid(grid, hillshade.as_ref(), &view);
        }
        if let Some(model) = nodes.filter(|_| grid.is_none() || self.wireframe).map(Model::of_nodes) {
            let pixels = self.pixels_of(&model);
            self.draw_ground(&model, &pixels);
            self.draw_edges(&model, &pixels);
        }
        for ring in polygons.iter().flat_map(|polygon| &polygon.rings) {
            self.draw_wire(&outline(ring, &view));
        }
        for ring in cliffs.iter().flat_map(|cliff| &cliff.rings) {
            outline(ring, &view).windows(2).for_each(|ends| self.canvas.line(ends[0], ends[1], 1.5));
        }
        self.canvas.fill_over(CLIFF, 1.0);
    }

    fn draw_polygons(&mut self, polygons: &mut [Polygon], hillshade: Option<&Hillshade>, view: &View) {
        polygons.sort_by(|a, b| a.area_type.cmp(&b.area_type));
        let by_type = polygons.chunk_by(|a, b| a.area_type == b.area_type);
        let mut layers: Vec<_> = by_type.map(|alike| (look_of(&alike[0].area_type), alike)).collect();
        layers.sort_by_key(|(look, _)| look.layer);
        for (look, alike) in layers {
            for ring in alike.iter().flat_map(|polygon| &polygon.rings) {
                self.canvas.ring(&outline(ring, view), ring.is_hole);
            }
            self.canvas.fill_beneath(|pixel| {
                look.lit(hillshade.map_or(LEVEL, |hillshade| hillshade.normal(view.place(pixel))))
            });
        }
    }

    fn draw_grid(&mut self, grid: &Grid, hillshade: Option<&Hillshade>, view: &View) {
        let whole = grid_bounds(grid);
        let [half_width, half_height] = [grid.columns(), grid.rows()].map(|axis| f64::from(axis.step) / 7200.0);
        for void in samples(grid).filter(|sample| is_void(sample.height as i16)) {
            let LonLat { lon, lat } = void.place;
            let (west, east) = ((lon - half_width).max(whole.west), (lon + half_width).min(whole.east));
            let (south, north) = ((lat - half_height).max(whole.south), (lat + half_height).min(whole.north));
            self.canvas.ring(&rectangle(Bounds { west, south, east, north }, view), false);
        }
        self.canvas.fill_beneath(|_| VOID);
        if let Some(hillshade) = hillshade {
            self.canvas.ring(&rectangle(whole, view), false);
            self.canvas.fill_beneath(|pixel| {
                let place = view.place(pixel);
                look_at_height(hillshade.ground.height(place)).lit(hillshade.normal(place))
            });
        }
    }
}

fn outline(ring: &Ring, view: &View) -> Vec<Pixel> {
    ring.points.iter().map(|point| view.pixel(point.place)).collect()
}

fn rectangle(Bounds { west, south, east, north }: Bounds, view: &View) -> [Pixel; 4] {
    [(west, south), (east, south), (east, north), (west, north)].map(|(lon, lat)| view.pixel(LonLat::new(lon, lat)))
}

/// The slopes of a grid, taken over a cell or a pixel, whichever is larger.
struct Hillshade {
    ground: Ground,
    bounds: Bounds,
    /// Degrees to either side of a place.
    reach: [f64; 2],
    metres_per_degree: [f64; 2],
}

impl Hillshade {
    fn new(ground: Ground, view: View) -> Self {
        let (bounds, axes) = (grid_bounds(ground.grid()), [ground.grid().columns(), ground.grid().rows()]);
        let reach = [0, 1].map(|axis| (f64::from(axes[axis].step) / 3600.0).max(view.degrees_per_pixel()[axis]) / 2.0);
        Self { ground, bounds, reach, metres_per_degree: metres_per_degree(centre_of(bounds).lat) }
    }

    /// The unit normal, to the east, to the north and up.
    fn normal(&self, LonLat { lon, lat }: LonLat) -> [f64; 3] {
        // At a border the span moves inwards. Clamping it would flatten the slope, and draw a line along every tile.
        let span = |middle: f64, reach: f64, low: f64, high: f64| {
            let middle = middle.max(low + reach).min(high - reach);
            [middle - reach, middle + reach]
        };
        let Bounds { west, south, east, north } = self.bounds;
        let across = span(lon, self.reach[0], west, east).map(|lon| self.ground.height(LonLat::new(lon, lat)));
        let along = span(lat, self.reach[1], south, north).map(|lat| self.ground.height(LonLat::new(lon, lat)));
        let fall =
            |[from, to]: [f64; 2], axis: usize| (from - to) / (2.0 * self.reach[axis] * self.metres_per_degree[axis]);
        let (to_east, to_north) = (fall(across, 0), fall(along, 1));
        let length = (to_east * to_east + to_north * to_north + 1.0).sqrt();
        [to_east, to_north, 1.0].map(|part| part / length)
    }
}
