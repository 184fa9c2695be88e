//! The walls and the ceiling that turn a ground into a canyon or a cave.
//!
//! Each spans the whole box of the level and has its back on one side of that box. So each passes through all its
//! neighbours, and no gap can open where they meet, whatever their heights are.

use tg_core::surface::{Layout, Recipe, Shape, Span};

use super::surface::SurfaceMesh;
use super::triangle::regular;
use crate::Error;
use crate::geometry::Bounds;
use crate::heights::{HeightField, even, grid_lines};
use crate::settings::game::GameProfile;
use crate::settings::{Level, Plane, SettingError, Settings};

/// The least thickness of a wall.
const THICKNESS: i32 = 32;

/// The least space between opposite walls.
const LEAST_WIDTH: i32 = 128;

/// The least that cliffs rise above the highest ground, unless the settings say otherwise.
const CLIFF_HEIGHT: i32 = 256;

/// The space over a player's head on the highest ground of a cave.
const CAVE_HEADROOM: i32 = 104;

/// Walls and ceiling have cells like the ground's, but no more than this each way, to spare the compiler's tables.
const MAX_CELLS: usize = 16;

/// The shares of the overall shape, the fractal and the noise on each vertex in the relief of a wall.
const RELIEF_SHARES: [f64; 3] = [1.0, 0.55, 0.25];

pub(super) fn enclosure(
    ground: &SurfaceMesh,
    settings: &Settings,
    profile: &GameProfile,
) -> Result<Vec<SurfaceMesh>, Error> {
    let Some(level) = settings.level else { return Ok(Vec::new()) };
    let mut outline = ground.bounds;
    let sides = [0, 1].map(|axis| outline.max[axis] - outline.min[axis]);
    let narrowest = sides[0].min(sides[1]);
    let usual_height = if level == Level::Cave {
        profile.player.max[2] - profile.player.min[2] + CAVE_HEADROOM
    } else {
        CLIFF_HEIGHT.max(narrowest / 6)
    };
    let height = settings.wall_height.map_or(usual_height, |height| height as i32);
    let depth = settings.wall_depth.map_or((narrowest / 5).min(2 * height), |depth| depth as i32);
    let least = 2 * (THICKNESS + depth) + LEAST_WIDTH;
    if narrowest < least {
        return Err(SettingError::LevelTooNarrow { depth, least }.into());
    }
    let ceiling = if level == Level::Cave { depth + THICKNESS } else { 0 };
    outline.max[2] = even((ground.heights.range()[1] + height + ceiling).into());

    let [along_x, along_y] = settings.divisions.map(|cells| cells.clamp(4, MAX_CELLS));
    let cell = (sides[0] / along_x as i32).min(sides[1] / along_y as i32);
    let up = (((outline.max[2] - outline.min[2]) / cell) as usize).clamp(4, MAX_CELLS);
    let planes = Plane::ALL
        .into_iter()
        .filter(|&plane| plane.heading().is_some() || (plane, level) == (Plane::Ceiling, Level::Cave));
    let surface = |plane: Plane| {
        let cells = match plane {
            Plane::Ground | Plane::Ceiling => [along_x, along_y],
            Plane::Wall0 | Plane::Wall180 => [along_y, up],
            Plane::Wall90 | Plane::Wall270 => [along_x, up],
        };
        // Neighbouring seeds start with nearly the same numbers.
        let seed = settings.seed.wrapping_mul(8).wrapping_add(plane as u32).wrapping_mul(0x9E37_79B1);
        rock_face(plane, outline, cells, depth, &relief(level, plane, cells, seed)?)
    };
    planes.map(surface).collect()
}

/// How far each vertex juts out, from 0 to 1. A cliff leans back, the wall of a cave is hollow, and a ceiling is a dome.
fn relief(level: Level, plane: Plane, cells: [usize; 2], seed: u32) -> Result<Vec<f64>, Error> {
    let [h, v] = cells.map(|cells| Span { min: -1.0, max: 1.0, cells });
    let shape = |(i, j)| match (level, plane, h.at(i), v.at(j)) {
        (_, Plane::Ceiling, h, v) => (h * h + v * v) / 2.0,
        (Level::Cave, _, _, v) => v * v,
        (Level::Canyon, _, _, v) => (1.0 - v) / 2.0,
    };
    let mut recipe = Recipe::new(Layout { h, v });
    (recipe.seed, recipe.roughness) = (seed, 1.0);
    let fractal = normalised(recipe.heights(Shape::Fractal).map_err(Error::settings)?);
    let [of_shape, of_fractal, of_noise] = RELIEF_SHARES;
    let sum = recipe.layout.vertices().zip(fractal).map(|(at, fractal)| of_shape * shape(at) + of_fractal * fractal);
    recipe.roughness = of_noise;
    Ok(normalised(recipe.heights(Shape::Given(sum.collect())).map_err(Error::settings)?))
}

fn normalised(values: Vec<f64>) -> Vec<f64> {
    let (low, high) = values.iter().fold((f64::MAX, f64::MIN), |(low, high), &at| (low.min(at), high.max(at)));
    values.into_iter().map(|value| (value - low) / (high - low).max(f64::EPSILON)).collect()
}

/// The surface on the side of `outline` that lies behind `plane`.
fn rock_face(
    plane: Plane,
    outline: Bounds,
    cells: [usize; 2],
    depth: i32,
    relief: &[f64],
) -> Result<SurfaceMesh, Error> {
    let mut bounds = plane.bounds_to_surface(outline);
    let span = |axis: usize| Span { min: bounds.min[axis].into(), max: bounds.max[axis].into(), cells: cells[axis] };
    let base = bounds.min[2] + THICKNESS;
    let heights = HeightField {
        columns: grid_lines(span(0), 'H')?,
        rows: grid_lines(span(1), 'V')?,
        heights: relief.iter().map(|share| base + even(share * f64::from(depth))).collect(),
    };
    bounds.max[2] = heights.range()[1];
    Ok(SurfaceMesh { plane, heights, triangles: regular(cells), bounds })
}
