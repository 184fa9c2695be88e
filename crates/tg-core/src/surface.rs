//! Procedural surfaces: waves, fractals and fixed points. Each is a function of its settings and a seed.
//!
//! A surface has two axes, H and V, and lengths in any one unit. Heights are stored column by column from the lowest
//! H, each from the lowest V.

mod fix;
mod fractal;
mod random;
mod wave;

pub use fix::Fix;
use random::Random;
pub use wave::Wave;

/// Equal cells along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// The coordinate of the first vertex.
    pub min: f64,
    /// The coordinate of the last vertex, above `min`.
    pub max: f64,
    /// The number of cells, at least 1.
    pub cells: usize,
}

impl Span {
    /// The distance from the first vertex to the last.
    pub fn length(self) -> f64 {
        self.max - self.min
    }

    /// The distance from the first vertex to vertex `index`.
    pub fn offset(self, index: usize) -> f64 {
        self.length() * index as f64 / self.cells as f64
    }

    /// The coordinate of vertex `index`.
    pub fn at(self, index: usize) -> f64 {
        self.min + self.offset(index)
    }
}

/// Where the vertices of a surface lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The columns.
    pub h: Span,
    /// The rows.
    pub v: Span,
}

impl Layout {
    /// The number of vertices.
    pub fn vertex_count(self) -> usize {
        (self.h.cells + 1) * (self.v.cells + 1)
    }

    /// The column and row of each vertex, in the order of the heights.
    pub fn vertices(self) -> impl Iterator<Item = (usize, usize)> {
        (0..=self.h.cells).flat_map(move |i| (0..=self.v.cells).map(move |j| (i, j)))
    }

    fn index(self, (i, j): (usize, usize)) -> usize {
        i * (self.v.cells + 1) + j
    }

    fn is_edge(self, (i, j): (usize, usize)) -> bool {
        i == 0 || i == self.h.cells || j == 0 || j == self.v.cells
    }

    fn is_corner(self, (i, j): (usize, usize)) -> bool {
        (i == 0 || i == self.h.cells) && (j == 0 || j == self.v.cells)
    }
}

/// The form of a surface before fixed points and roughness.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// A sine wave over the bilinear blend of the corner heights.
    Wave {
        /// The axes that it runs along.
        wave: Wave,
        /// Its height above and below the blend.
        amplitude: f64,
        /// Its length, not 0.
        wavelength: f64,
    },
    /// Random midpoint displacement between the corners.
    Fractal,
    /// A height for each vertex, which replaces the corner heights.
    Given(Vec<f64>),
}

/// The settings of a surface, other than its shape.
///
/// ```
/// use tg_core::surface::{Layout, Recipe, Shape, Span};
///
/// let span = Span { min: 0.0, max: 64.0, cells: 2 };
/// let mut recipe = Recipe::new(Layout { h: span, v: span });
/// recipe.corners = [0.0, 0.0, 8.0, 8.0];
/// assert_eq!(recipe.heights(Shape::Fractal)?, [0.0, 0.0, 0.0, 4.0, 4.0, 4.0, 8.0, 8.0, 8.0]);
/// # Ok::<(), tg_core::surface::ReachError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// Where the vertices lie.
    pub layout: Layout,
    /// The heights at lower left, upper left, lower right and upper right.
    pub corners: [f64; 4],
    /// Keeps the edges of hills and fractals straight, and every edge clear of the falloff of fixed points.
    pub linear_borders: bool,
    /// The width of the noise on each vertex; for a fractal, that width for each cell of distance.
    pub roughness: f64,
    /// The seed of the random numbers. Its top bit is ignored.
    pub seed: u32,
    /// Vertices with a given height. Those outside the layout are ignored; of two at one vertex, the later counts.
    pub fixes: Vec<Fix>,
}

/// Fixed points whose ranges would take minutes to work through.
#[derive(Debug, thiserror::Error)]
#[error("the ranges of the fixed points cover {0} vertices in all; the limit is {limit}", limit = fix::MAX_REACH)]
pub struct ReachError(usize);

impl Recipe {
    /// A smooth, level surface with nothing fixed.
    pub fn new(layout: Layout) -> Self {
        Self { layout, corners: [0.0; 4], linear_borders: false, roughness: 0.0, seed: 1, fixes: Vec::new() }
    }

    /// The height of each vertex.
    ///
    /// # Panics
    ///
    /// If [`Shape::Given`] has too few heights for the layout.
    pub fn heights(&self, shape: Shape) -> Result<Vec<f64>, ReachError> {
        let layout = self.layout;
        let is_fractal = matches!(shape, Shape::Fractal);
        let locks_edges =
            self.linear_borders && matches!(shape, Shape::Fractal | Shape::Wave { wave: Wave::Hills, .. });
        let mut heights = match shape {
            Shape::Wave { wave, amplitude, wavelength } => {
                let unit = wave.over(layout, wavelength, locks_edges);
                layout.vertices().map(|vertex| self.base(vertex) + amplitude * unit(vertex)).collect()
            }
            Shape::Fractal => layout.vertices().map(|vertex| self.base(vertex)).collect(),
            Shape::Given(heights) => heights,
        };

        let fixes = fix::in_order(&self.fixes, layout);
        let mut locked = fix::pin(&fixes, layout, &mut heights);
        if !is_fractal {
            fix::apply_falloff(&fixes, layout, self.linear_borders, &locked, &mut heights)?;
        }
        for (vertex, locked) in layout.vertices().zip(&mut locked) {
            *locked |= layout.is_corner(vertex) || (locks_edges && layout.is_edge(vertex));
        }

        if is_fractal {
            fractal::displace(layout, self.roughness, Random::new(self.seed), locked, &mut heights);
        } else if self.roughness > 0.0 {
            self.roughen(&locked, &mut heights);
        }
        Ok(heights)
    }

    fn base(&self, (i, j): (usize, usize)) -> f64 {
        let [lower_left, upper_left, lower_right, upper_right] = self.corners;
        let Layout { h, v } = self.layout;
        lerp(lerp(lower_left, upper_left, j, v.cells), lerp(lower_right, upper_right, j, v.cells), i, h.cells)
    }

    fn roughen(&self, locked: &[bool], heights: &mut [f64]) {
        let mut random = Random::new(self.seed);
        for (height, &locked) in heights.iter_mut().zip(locked) {
            // A locked vertex takes a random number too, so fixing one point leaves the others as they were.
            let noise = self.roughness * random.centred();
            if !locked {
                *height += noise;
            }
        }
    }
}

/// Linear interpolation: `step` of `steps` from `start` to `end`.
fn lerp(start: f64, end: f64, step: usize, steps: usize) -> f64 {
    start + (end - start) * step as f64 / steps as f64
}
