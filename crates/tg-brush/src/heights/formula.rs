//! Evaluates a formula at every vertex.

use rayon::prelude::*;
use tg_core::surface::Layout;

use crate::Error;
use crate::settings::{Formula, SettingError, Settings};

/// The value at each vertex, or the error at the first that has none.
pub(super) fn heights(settings: &Settings) -> Result<Vec<f64>, Error> {
    let formula = settings.formula.as_ref().ok_or(SettingError::MissingSource("formula"))?;
    let (layout, seed) = (settings.layout(), settings.seed);
    let columns: Vec<_> = (0..layout.h.cells + 1).into_par_iter().map(|i| column(formula, layout, i, seed)).collect();
    Ok(columns.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
}

fn column(formula: &Formula, layout: Layout, i: usize, seed: u32) -> Result<Vec<f64>, Error> {
    // One generator for each column makes the result independent of the threads.
    let mut random = fastrand::Rng::with_seed(u64::from(seed) << 32 | i as u64);
    let (h, across) = (layout.h.at(i), layout.h.offset(i) - layout.h.length() / 2.0);
    let height = |j| {
        let (v, up) = (layout.v.at(j), layout.v.offset(j) - layout.v.length() / 2.0);
        formula.value([h, v, (across * across + up * up).sqrt()], &mut random)
    };
    (0..=layout.v.cells).map(height).collect()
}
