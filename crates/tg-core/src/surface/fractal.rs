//! Midpoint displacement on a grid of any size.

use super::random::Random;
use super::{Layout, lerp};

/// Sets the height of each vertex that is not yet `known`, from those around it and `roughness` for each cell between.
pub(super) fn displace(layout: Layout, roughness: f64, random: Random, known: Vec<bool>, heights: &mut [f64]) {
    Fractal { layout, roughness, random, known, heights }.divide([0, layout.h.cells], [0, layout.v.cells]);
}

struct Fractal<'a> {
    layout: Layout,
    roughness: f64,
    random: Random,
    known: Vec<bool>,
    heights: &'a mut [f64],
}

impl Fractal<'_> {
    /// Parts without width are visited too, and the order is GenSurf's: both decide which random number a vertex gets.
    fn divide(&mut self, [left, right]: [usize; 2], [bottom, top]: [usize; 2]) {
        let (is_wide, is_tall) = (right - left > 1, top - bottom > 1);
        if !is_wide && !is_tall {
            return;
        }
        let (i, j) = (left.midpoint(right), bottom.midpoint(top));
        let across = |this: &Self, row| lerp(this.at((left, row)), this.at((right, row)), i - left, right - left);
        let up =
            |this: &Self, column| lerp(this.at((column, bottom)), this.at((column, top)), j - bottom, top - bottom);
        if is_wide {
            for row in [bottom, top] {
                self.displace_vertex((i, row), across(self, row), i - left);
            }
        }
        if is_tall {
            for column in [left, right] {
                self.displace_vertex((column, j), up(self, column), j - bottom);
            }
        }
        if is_wide && is_tall {
            self.displace_vertex((i, j), (across(self, j) + up(self, i)) / 2.0, i - left);
        }
        for rows in [[bottom, j], [j, top]] {
            self.divide([left, i], rows);
            self.divide([i, right], rows);
        }
    }

    fn at(&self, vertex: (usize, usize)) -> f64 {
        self.heights[self.layout.index(vertex)]
    }

    /// A known vertex takes a random number too, so fixing one point does not reshuffle the whole surface.
    fn displace_vertex(&mut self, vertex: (usize, usize), smooth: f64, cells: usize) {
        let noise = cells as f64 * self.roughness * self.random.centred();
        let index = self.layout.index(vertex);
        if !self.known[index] {
            (self.heights[index], self.known[index]) = (smooth + noise, true);
        }
    }
}
