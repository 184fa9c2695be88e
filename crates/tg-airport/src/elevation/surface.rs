//! The smooth surface on which an airport lies: a polynomial, cubic in x and in y, fitted to the terrain.

mod grade;
mod samples;

use geo::Vector2DOps;
use tg_core::FileError;

use self::samples::Samples;
use super::dem::Dem;
use crate::geometry::{Projection, Xy, bounds};

/// A value for each product of a term in x and a term in y. The first is the constant.
type Terms = [f64; 16];

fn dot(one: &Terms, other: &Terms) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// Evenly spaced stations along x or y, and the four polynomials that are orthonormal over them.
///
/// In these terms a least-squares fit is a sum, and the surface nearest to another has the nearest coefficients.
struct Stations {
    middle: f64,
    half_span: f64,
    cells: usize,
    /// What is taken off t² and off t³ / t.
    shifts: [f64; 2],
    scales: [f64; 4],
}

impl Stations {
    /// Stations over the span, and 1% more at each end, at most 300 m apart.
    fn new(low: f64, high: f64) -> Self {
        let span = (high - low).max(1.0) * 1.02;
        let cells = ((span / 300.0) as usize + 1).max(8);
        let moment = |power: i32| (0..=cells).map(|index| libm::pow(share(index, cells), power.into())).sum::<f64>();
        let [m0, m2, m4, m6] = [0, 2, 4, 6].map(moment);
        let scales = [m0, m2, m4 - m2 * m2 / m0, m6 - m4 * m4 / m2].map(|square| 1.0 / square.sqrt());
        Self { middle: (low + high) / 2.0, half_span: span / 2.0, cells, shifts: [m2 / m0, m4 / m2], scales }
    }

    fn at(&self, index: usize) -> f64 {
        self.middle + self.half_span * share(index, self.cells)
    }

    fn spacing(&self) -> f64 {
        2.0 * self.half_span / self.cells as f64
    }

    /// The terms are constant beyond the last station, since a cubic extrapolates badly.
    fn terms(&self, coordinate: f64) -> [f64; 4] {
        let t = ((coordinate - self.middle) / self.half_span).clamp(-1.0, 1.0);
        let plain = [1.0, t, t * t - self.shifts[0], t * (t * t - self.shifts[1])];
        std::array::from_fn(|power| plain[power] * self.scales[power])
    }
}

/// From -1 at the first station to 1 at the last.
fn share(index: usize, cells: usize) -> f64 {
    2.0 * index as f64 / cells as f64 - 1.0
}

pub(crate) struct Surface {
    stations: [Stations; 2],
    coefficients: Terms,
    /// The gradient of the plane that the polynomial is added to. Only an altiport has one.
    pub(super) tilt: Xy,
    /// The height of that plane at the origin.
    datum: f64,
}

impl Surface {
    pub(super) fn level(datum: f64) -> Self {
        Self { stations: [(); 2].map(|()| Stations::new(0.0, 0.0)), coefficients: [0.0; 16], tilt: Xy::zero(), datum }
    }

    /// Fits the box around `vertices` and `others` to the terrain, once that has been smoothed and its slopes limited.
    ///
    /// The level of the airport is taken from `vertices`, of which there is at least one. Slopes are measured
    /// from a plane with the gradient `tilt`.
    pub(super) fn fit(
        vertices: &[Xy],
        others: impl Iterator<Item = Xy>,
        tilt: Xy,
        projection: &Projection,
        dem: &mut Dem,
        max_slope: f64,
    ) -> Result<Self, FileError> {
        let [low, high] = bounds(vertices.iter().copied().chain(others));
        let stations = [Stations::new(low.x, high.x), Stations::new(low.y, high.y)];
        let mut surface = Self { stations, coefficients: [0.0; 16], tilt, datum: 0.0 };
        let heights = vertices.iter().map(|&at| Ok(dem.height(projection.place(at))? - tilt.dot_product(at)));
        let level = heights.sum::<Result<f64, FileError>>()? / vertices.len() as f64;
        let mut samples = Samples::take(&surface.stations, level, tilt, projection, dem)?;
        samples.limit_slopes(max_slope);
        for (at, height) in samples.into_points() {
            let terms = surface.terms(at);
            surface.coefficients.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * height);
        }
        Ok(surface)
    }

    pub(super) fn raise(&mut self, metres: f64) {
        self.datum += metres;
    }

    pub(crate) fn height(&self, at: Xy) -> f64 {
        self.datum + self.tilt.dot_product(at) + dot(&self.coefficients, &self.terms(at))
    }

    fn terms(&self, at: Xy) -> Terms {
        let (in_x, in_y) = (self.stations[0].terms(at.x), self.stations[1].terms(at.y));
        std::array::from_fn(|index| in_x[index % 4] * in_y[index / 4])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_terms_are_orthonormal_over_the_stations() {
        for stations in [Stations::new(-20.0, 30.0), Stations::new(-4000.0, 2500.0)] {
            for (one, other) in (0..4).flat_map(|one| (0..4).map(move |other| (one, other))) {
                let terms = (0..=stations.cells).map(|index| stations.terms(stations.at(index)));
                let product: f64 = terms.map(|terms| terms[one] * terms[other]).sum();
                assert!((product - f64::from(one == other)).abs() < 1e-12, "{one} {other} {product}");
            }
        }
    }
}
