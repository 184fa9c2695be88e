//! Step 2: the height field, a grid of vertices with even whole coordinates.

pub(crate) mod export;
mod formula;
mod height_map;
pub(crate) mod layers;

use rayon::prelude::*;
use tg_core::fit::Sample;
use tg_core::report::Reporter;
use tg_core::surface::{Recipe, Shape, Span, Wave};

use crate::Error;
use crate::geometry::{Bounds, MAX_COORDINATE, Point};
use crate::settings::{SettingError, Settings, Waveform};
use height_map::{HeightMap, Purpose};

/// The back of the brushes and the front of the hints are multiples of this.
const DEPTH_STEP: i32 = 32;

/// The vertices of a surface.
#[derive(Clone, Debug)]
pub(crate) struct HeightField {
    /// H of each column, rising.
    pub(crate) columns: Vec<i32>,
    /// V of each row, rising.
    pub(crate) rows: Vec<i32>,
    /// Column by column, measured along the direction that the surface faces.
    pub(crate) heights: Vec<i32>,
}

pub(crate) fn vertex(i: usize, j: usize) -> Sample {
    Sample::new(i as u16, j as u16)
}

impl HeightField {
    pub(crate) fn new(settings: &Settings, reporter: &dyn Reporter) -> Result<Self, Error> {
        let given = given_heights(settings, reporter)?;
        let field = Self::of(settings, given.clone())?;
        // Too much decides whether these count, such as where the vertices fall on a wave. So each is tried without.
        let has_no_effect = |(_, without): &(&str, Settings)| {
            let is_drawn_anew = settings.waveform == Waveform::Formula && without.seed != settings.seed;
            let given = if is_drawn_anew { formula::heights(without) } else { Ok(given.clone()) };
            given.and_then(|given| Self::of(without, given)).is_ok_and(|other| other.heights == field.heights)
        };
        let unused: Vec<_> = settings.without_each_height_setting().into_par_iter().filter(has_no_effect).collect();
        for (flag, _) in unused {
            reporter.warn(&format_args!("ignoring {flag}: it changes no height of this surface"));
        }
        Ok(field)
    }

    /// `given` holds the height at each vertex, if a height map or a formula gives it.
    fn of(settings: &Settings, given: Vec<f64>) -> Result<Self, Error> {
        let layout = settings.layout();
        let (columns, rows) = (grid_lines(layout.h, 'H')?, grid_lines(layout.v, 'V')?);
        let mut recipe = Recipe::new(layout);
        recipe.corners = settings.corners;
        recipe.linear_borders = settings.linear_borders;
        recipe.roughness = settings.roughness;
        recipe.seed = settings.seed;
        recipe.fixes = settings.fixed_points().collect();
        let heights = recipe.heights(shape(settings, given)?).map_err(Error::settings)?;

        let rounded = |((i, j), height): ((usize, usize), f64)| {
            if height.abs() <= MAX_COORDINATE.into() {
                Ok(settings.plane.sign() * even(snapped(even(height).into(), settings.snap)))
            } else {
                Err(Error::TooHigh { h: layout.h.at(i), v: layout.v.at(j), height })
            }
        };
        Ok(Self { columns, rows, heights: layout.vertices().zip(heights).map(rounded).collect::<Result<_, _>>()? })
    }

    /// The number of cells along H and along V.
    pub(crate) fn cells(&self) -> [usize; 2] {
        [self.columns.len() - 1, self.rows.len() - 1]
    }

    pub(crate) fn point(&self, vertex: Sample) -> Point {
        let (i, j) = (vertex.column(), vertex.row());
        [self.columns[i], self.rows[j], self.heights[i * self.rows.len() + j]]
    }

    pub(crate) fn is_on_border(&self, a: Sample, b: Sample) -> bool {
        let [across, up] = self.cells();
        (a.column() == b.column() && a.column().is_multiple_of(across))
            || (a.row() == b.row() && a.row().is_multiple_of(up))
    }

    /// The lowest and the highest vertex.
    pub(crate) fn range(&self) -> [i32; 2] {
        self.heights.iter().fold([i32::MAX, i32::MIN], |[low, high], &at| [low.min(at), high.max(at)])
    }

    /// The extents, from the back plane to a plane strictly in front of every vertex.
    pub(crate) fn bounds(&self) -> Bounds {
        let [low, high] = self.range();
        let step_from = |height: i32, steps: i32| (height.div_euclid(DEPTH_STEP) + steps) * DEPTH_STEP;
        let [across, up] = self.cells();
        Bounds {
            min: [self.columns[0], self.rows[0], step_from(low, -1)],
            max: [self.columns[across], self.rows[up], step_from(high, 1)],
        }
    }
}

/// What the height map or the formula gives at each vertex. Empty for any other wave.
fn given_heights(settings: &Settings, reporter: &dyn Reporter) -> Result<Vec<f64>, Error> {
    match settings.waveform {
        Waveform::Formula => formula::heights(settings),
        Waveform::Bitmap => {
            let path = settings.bitmap.as_ref().ok_or(SettingError::MissingSource("bitmap"))?;
            let map = HeightMap::read(path, Purpose::Heights(settings.encoding), settings.raw_size, reporter)?;
            Ok(map.heights(settings, reporter))
        }
        _ => Ok(Vec::new()),
    }
}

fn shape(settings: &Settings, given: Vec<f64>) -> Result<Shape, Error> {
    let Settings { amplitude, wavelength, .. } = *settings;
    let wave = |wave| match wavelength {
        0.0 => Err(SettingError::ZeroWavelength.into()),
        _ => Ok(Shape::Wave { wave, amplitude: amplitude * f64::from(settings.plane.sign()), wavelength }),
    };
    match settings.waveform {
        Waveform::Hills => wave(Wave::Hills),
        Waveform::CylinderH => wave(Wave::CylinderH),
        Waveform::CylinderV => wave(Wave::CylinderV),
        Waveform::Fractal => Ok(Shape::Fractal),
        Waveform::Formula => Ok(Shape::Given(given)),
        Waveform::Bitmap => Ok(Shape::Given(given.into_iter().map(|height| snapped(height, settings.snap)).collect())),
    }
}

pub(crate) fn grid_lines(span: Span, axis: char) -> Result<Vec<i32>, SettingError> {
    let lines: Vec<i32> = (0..=span.cells).map(|index| even(span.at(index))).collect();
    if lines.is_sorted_by(|a, b| a < b) {
        Ok(lines)
    } else {
        Err(SettingError::CellsTooSmall { cells: span.cells, length: span.length(), axis })
    }
}

/// The nearest multiple of `step`, with ties going up. A step of 0 changes nothing.
fn snapped(value: f64, step: u32) -> f64 {
    if step == 0 { value } else { (value / f64::from(step) + 0.5).floor() * f64::from(step) }
}

pub(crate) fn even(value: f64) -> i32 {
    snapped(value, 2) as i32
}
